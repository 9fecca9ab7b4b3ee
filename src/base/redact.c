#include "base/redact.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum { ERROR_BYTES = 200, RANDOM_LOOKING = 32, LONGEST_SETTING = 200, WORDS_OF_PROSE = 8 };

/* Where a word of a name starts, in snake_case, kebab-case or camelCase. */
#define WORD "(?:^|[-_. ]|(?-i:(?<=[a-z0-9])(?=[A-Z])))"

static bool names_credential(const char *key) {
    static struct pattern credential = {
        .source =
            "(?i)secret|passw(or)?d|passphrase|credential|authorization|api[-_]?key|cookie|" WORD
            "(key|token|auth|bearer|sig|signature|jwt|pat|pwd|dsn)([-_]?(id|value|[0-9]+))?$"};
    /* A model's token is no credential. */
    static struct pattern measure = {
        .source =
            "(?i)" WORD "(first|second|next|last|per|inter|input|output|prompt|new|gen|generated|"
            "decode|prefill|total|max|min|num|n|eos|bos|pad|stop|multi|ms|s|j)[-_ ]?token$"};
    return pattern_find(&credential, key, NULL) && !pattern_find(&measure, key, NULL);
}

static bool names_command(const char *key) {
    static struct pattern command = {
        .source = "(?i)header|command|(cmd|args|arguments)$|^(argv|cmdline|env|environ)$"};
    return pattern_find(&command, key, NULL);
}

bool redact_is_private(const char *key) {
    return text_in(key, "prompt prompts system_prompt messages text") || names_credential(key) ||
           names_command(key);
}

char *redact_digest(const char *text) {
    return text_format("#%08x", (unsigned)XXH32(text, strlen(text), 0));
}

char *redact_text(const char *key, const char *text) {
    static struct pattern reply = {
        .source = "(?i)" WORD "((generated|output|response|reply|completion)[-_]?texts?|"
                  "responses?|reply|replies|completions?|answers?|generations?)$"};
    static struct pattern prompt = {
        .source =
            "(?i)" WORD "(prompts?|texts?|messages?|content|instructions?|questions?|query)$"};
    if (redact_is_private(key)) {
        return NULL;
    }
    if (!text[strspn(text, "0123456789.-")]) {
        return mem_strdup(text);
    }
    if (pattern_find(&reply, key, NULL)) {
        return NULL;
    }
    return pattern_find(&prompt, key, NULL) ? redact_digest(text) : redact_secrets(text);
}

/* Many services' keys are plain hex. So are commits, which only a name tells from them. */
static struct pattern hex_key = {.source = "(?<![[:alnum:]])[[:xdigit:]]{32,}(?![[:alnum:]])"};

char *redact_setting(const char *key, const char *text) {
    static struct pattern names_version = {
        .source = "(?i)commit|sha|hash|digest|rev|version|image|model|build"};
    bool may_be_key =
        pattern_find(&hex_key, text, NULL) && !pattern_find(&names_version, key, NULL);
    size_t words = 1;
    for (const char *at = text; *at; at++) {
        words += *at == ' ' && isalpha((unsigned char)at[1]);
    }
    char *safe = redact_text(key, text);
    if (safe && (may_be_key || words >= WORDS_OF_PROSE || strlen(text) > LONGEST_SETTING ||
                 strchr(text, '\n'))) {
        free(safe);
        return redact_digest(text);
    }
    return safe;
}

char *redact_title(const char *text) {
    char *safe = redact_secrets(text);
    if (text_equal(safe, text) && !pattern_find(&hex_key, text, NULL)) {
        return safe;
    }
    free(safe);
    return redact_digest(text);
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

static bool looks_like_key(const char *word) {
    static const char *const prefixes[] = {"sk-",  "sk_",         "hf_",    "nvapi-", "ghp_",
                                           "gho_", "github_pat_", "glpat-", "gsk_",   "xoxb-",
                                           "AKIA", "AIza",        "eyJ"};
    size_t length = strlen(word);
    for (size_t i = 0; i < COUNT(prefixes); i++) {
        if (text_starts_with(word, prefixes[i]) && length >= (i ? 20U : 6U)) {
            return true;
        }
    }
    /* Mixed case and digits in one long run; a commit or a digest is lower-case hex. */
    return length >= RANDOM_LOOKING && !strpbrk(word, "_-") && strpbrk(word, "0123456789") &&
           strpbrk(word, "GHIJKLMNOPQRSTUVWXYZ");
}

/* How far it is from the end of `word` to the value that it introduces; 0 if it introduces none. */
static size_t gap_to_value(const char *word, const char *after) {
    if (text_starts_with(word, "--") && names_credential(word)) {
        return strspn(after, " \t\"'\\:=,"); /* also as the next item of a list */
    }
    size_t gap = strspn(after, " \t\"'\\:=");
    if (text_in(word, "-u --user") && after[gap + strcspn(after + gap, " :")] == ':') {
        return gap; /* curl's user:password */
    }
    bool assigns = memchr(after, ':', gap) || memchr(after, '=', gap);
    return text_in(word, "bearer basic") ||
                   (assigns && (names_credential(word) || text_in(word, "provided")))
               ? gap
               : 0;
}

/* These headers hold a scheme or several pairs, so a space doesn't end their value. */
static size_t value_length(const char *word, const char *value) {
    bool spaced = strcasestr(word, "authorization") || strcasestr(word, "cookie");
    return strcspn(value, spaced ? "\r\n\"'\\})" : " \t\r\n\"'\\,;&})");
}

char *redact_secrets(const char *text) {
    struct text out = {0};
    while (*text) {
        size_t length = 0;
        while (in_word(text[length])) {
            length++;
        }
        if (!length) {
            size_t user = text_starts_with(text, "://") ? strcspn(text + 3, "@/ ") : 0;
            bool has_user = user && text[3 + user] == '@';
            text_append(&out, has_user ? "://[redacted]" : text, has_user ? 13 : 1);
            text += has_user ? 3 + user : 1;
            continue;
        }
        char *word = mem_strndup(text, length);
        text_add(&out, looks_like_key(word) ? "[redacted]" : word);
        text += length;
        size_t gap = gap_to_value(word, text);
        if (gap && text[gap]) {
            text_append(&out, text, gap);
            text_add(&out, "[redacted]");
            text += gap;
            text += strncasecmp(text, "bearer ", 7) == 0 ? 7 : 0;
            text += value_length(word, text);
        }
        free(word);
    }
    return text_take(&out);
}

static char *telling_line(const char *text) {
    const char *title = strcasestr(text, "<title>");
    if (title) {
        return mem_strndup(title + 7, strcspn(title + 7, "<\r\n"));
    }
    text += strspn(text, " \t\r\n");
    if (strstr(text, "Traceback (most recent call last)")) {
        const char *exception = text;
        for (const char *at = text; (at = strchr(at, '\n')); at++) {
            exception = isalpha((unsigned char)at[1]) ? at + 1 : exception;
        }
        text = exception;
    }
    return mem_strndup(text, strcspn(text, "\r\n"));
}

/* Of a body in JSON or as Python prints it, only the message is kept, after what leads to it. */
static char *with_message_only(char *line) {
    static struct pattern message = {
        .source =
            "^([^{]*)\\{.*?(?<!\\\\)[\"'](?:message|detail|error|msg)[\"']: ?([\"'])((?:\\\\.|(?!\\2).)*+)"};
    struct match match;
    if (!pattern_find(&message, line, &match)) {
        return line;
    }
    char *shorter = text_format("%.*s%.*s", (int)match.groups[1].length, match.groups[1].start,
                                (int)match.groups[3].length, match.groups[3].start);
    free(line);
    return shorter;
}

/* A server that refuses a request often quotes it. Only quoted names and addresses are harmless. */
static void cut_at_data(char *line) {
    static struct pattern data = {
        .source =
            "\\{|\\[[\"'\\[\\\\]|(?i:\\b(?:prompts?|messages|text|content|query)\\\\*[\"']?\\s*[:=]|"
            "\\b(?:input\\w*|body|payload|data)\\\\*(?:[\"']\\s*:|=))|"
            "(?<![\\w\\\\])\\\\*([\"'`])(?:(?:[a-z_.]{1,24}|--[a-z-]{1,40}|[0-9.:]+|[\\w.-]*/[\\w./-]+)\\\\*\\1(*SKIP)(*FAIL))?"};
    struct match match;
    if (pattern_find(&data, line, &match)) {
        line[match.groups[0].start - line] = '\0';
    }
}

char *redact_error(const char *text) {
    char *line = with_message_only(telling_line(text));
    cut_at_data(line);
    char *safe = redact_secrets(text_trim(line));
    for (struct match match; pattern_find(&hex_key, safe, &match);) {
        const struct span *key = &match.groups[0];
        char *shorter = text_format("%.*s[redacted]%s", (int)(key->start - safe), safe,
                                    key->start + key->length);
        free(safe);
        safe = shorter;
    }
    struct text out = {0};
    text_add_utf8(&out, *safe ? safe : "error");
    free(safe);
    free(line);
    if (out.length > ERROR_BYTES) {
        size_t end = ERROR_BYTES - 3;
        while ((out.data[end] & 0xC0) == 0x80) {
            end--;
        }
        text_truncate(&out, end);
        text_add(&out, "...");
    }
    return text_take(&out);
}
