#include "base/redact.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { ERROR_BYTES = 200, RANDOM_LOOKING = 32 };

static bool names_credential(const char *key) {
    static const char *const anywhere[] = {"secret",     "password",      "passwd",
                                           "credential", "authorization", "apikey",
                                           "api_key",    "api-key",       "cookie"};
    static const char *const at_end[] = {
        "_key",         "-key",       "_auth",     "hf_token",      "-token",       "api_token",
        "access_token", "auth_token", "hub_token", "session_token", "bearer_token", "github_token"};
    for (size_t i = 0; i < COUNT(anywhere); i++) {
        if (strcasestr(key, anywhere[i])) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT(at_end); i++) {
        if (text_ends_with(key, at_end[i])) {
            return true;
        }
    }
    return text_in(key, "key token auth bearer sig signature");
}

bool redact_is_private(const char *key) {
    return names_credential(key) || strcasestr(key, "header") || strcasestr(key, "command") ||
           text_ends_with(key, "cmd") || text_ends_with(key, "args") ||
           text_ends_with(key, "arguments") ||
           text_in(key, "argv cmdline env environ prompt prompts system_prompt messages text");
}

static bool in_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

static bool looks_like_key(const char *word) {
    static const char *const prefixes[] = {"sk-",  "sk_",  "hf_",  "nvapi-",
                                           "ghp_", "gsk_", "AKIA", "eyJ"};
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
    size_t gap = strspn(after, " \t\"'\\:=");
    if (text_in(word, "bearer basic") || (text_starts_with(word, "--") && names_credential(word))) {
        return gap;
    }
    bool assigns = memchr(after, ':', gap) || memchr(after, '=', gap);
    return assigns && (names_credential(word) || text_in(word, "provided")) ? gap : 0;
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
        if (gap && text[gap] && strncasecmp(text + gap, "bearer ", 7) != 0 &&
            strncasecmp(text + gap, "basic ", 6) != 0) {
            text_append(&out, text, gap);
            text_add(&out, "[redacted]");
            text += gap + strcspn(text + gap, " \t\r\n\"'\\,;&})");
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

char *redact_error(const char *text) {
    /* A server that refuses a request often quotes it. */
    static const char *const echoes[] = {"\"prompt\":", "'prompt':", "\"messages\":", "'messages':",
                                         "\"input\":",  "'input':",  "\"content\":",  "'content':"};
    char *line = telling_line(text);
    for (size_t i = 0; i < COUNT(echoes); i++) {
        char *echo = strstr(line, echoes[i]);
        if (echo) {
            *echo = '\0';
        }
    }
    char *safe = redact_secrets(text_trim(line));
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
