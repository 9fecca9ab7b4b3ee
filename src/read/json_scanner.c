#include "read/json_scanner.h"

#include "base/mem.h"

#include <ctype.h>
#include <math.h>

enum { LONGEST_WORD = 12 };

static const char *end_of(const struct scanner *s) {
    return s->input->data + s->input->end;
}

static void note_window(struct scanner *s) {
    const struct input *input = s->input;
    size_t margin = input->end < SCANNER_LOOKAHEAD ? input->end : SCANNER_LOOKAHEAD;
    s->refill_at = input->finished ? end_of(s) + 1 : end_of(s) - margin;
}

struct scanner scanner_start(struct json_parser *parser, struct input *input, struct error *error) {
    struct scanner s = {.parser = parser,
                        .input = input,
                        .at = input->data + input->start,
                        .budget = input->limit,
                        .error = error};
    note_window(&s);
    return s;
}

size_t scanner_position(const struct scanner *s) {
    return s->dropped + (size_t)(s->at - s->input->data) - s->input->start;
}

bool scanner_over_limit(struct scanner *s) {
    s->parser->too_large = true;
    return FAIL(s->error, "the record is too large");
}

bool scanner_refill(struct scanner *s) {
    struct input *input = s->input;
    size_t position = scanner_position(s);
    if (input->finished) {
        return false;
    }
    /* One byte stays, for messages that look back. */
    size_t kept = position < s->keep_until ? s->keep_from : position - (position > s->dropped);
    input->start += kept - s->dropped;
    s->dropped = kept;
    input_note_record_size(input, position + (input->limit - s->budget));
    bool more = position < input->limit && input_more(input);
    s->at = input->data + input->start + (position - kept);
    note_window(s);
    return more || scanner_over_limit(s);
}

void scanner_skip_much_space(struct scanner *s) {
    do {
        while (*s->at == ' ' || *s->at == '\n' || *s->at == '\r' || *s->at == '\t') {
            s->lines += *s->at++ == '\n';
        }
    } while (s->at >= s->refill_at && scanner_refill(s));
}

static bool ends_early(struct scanner *s) {
    if (!s->key) {
        return FAIL(s->error, "the record ends early; was the run cut short?");
    }
    return FAIL(s->error, "the record ends inside \"%.80s\"; was the run cut short?", s->key);
}

bool scanner_expected(struct scanner *s, const char *what) {
    /* A word or a number that the end of the text has cut looks like a wrong one. */
    size_t left = (size_t)(end_of(s) - s->at);
    if (left <= LONGEST_WORD && strcspn(s->at, ",]}\"") >= left) {
        s->parser->cut = true;
        return ends_early(s);
    }
    if (!isgraph((unsigned char)*s->at)) {
        return FAIL(s->error, "not valid JSON: expected %s, found byte 0x%02X", what,
                    (unsigned char)*s->at);
    }
    return FAIL(s->error, "not valid JSON: expected %s, found '%c'", what, *s->at);
}

/* The code unit of a \uXXXX escape, or -1. */
static long unicode_escape(const char *at) {
    if (at[0] != '\\' || at[1] != 'u' ||
        strspn((char[]){at[2], at[3], at[4], at[5], 0}, "0123456789abcdefABCDEF") != 4) {
        return -1;
    }
    return strtol((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16);
}

/* Half a surrogate pair, \u0000 and \u0001 give U+FFFD. Runs' keys rest on that. */
static bool add_escape(struct scanner *s, struct text *out) {
    static const char escapes[] = "\"\\/bfnrt";
    const char *simple = s->at[1] ? strchr(escapes, s->at[1]) : NULL;
    if (simple) {
        text_add_char(out, "\"\\/\b\f\n\r\t"[simple - escapes]);
        s->at += 2;
        return true;
    }
    long code = unicode_escape(s->at);
    if (code < 0) {
        return scanner_expected(s, "an escape such as \\n or \\u00e9");
    }
    s->at += 6;
    if ((code & 0xFC00) == 0xD800 && (unicode_escape(s->at) & 0xFC00) == 0xDC00) {
        code = 0x10000 + ((code & 0x3FF) << 10) + (unicode_escape(s->at) & 0x3FF);
        s->at += 6;
    } else if ((code & 0xF800) == 0xD800 || code <= 1) {
        code = 0xFFFD;
    }
    char bytes[4];
    text_append(out, bytes, text_encode_utf8((unsigned)code, bytes));
    return true;
}

/* For a string with escapes, or one that goes on past the window. */
static bool gather_string(struct scanner *s, struct text *out) {
    for (;;) {
        const char *end = scanner_end_of_plain_text(s->at);
        text_append(out, s->at, (size_t)(end - s->at));
        s->at = end;
        if (2 * out->length > s->budget) {
            return scanner_over_limit(s);
        }
        if (s->at >= s->refill_at && scanner_refill(s)) {
            continue;
        }
        if (*s->at == '"') {
            return true;
        }
        if (*s->at == '\t') {
            text_add_char(out, *s->at++);
        } else if (*s->at != '\\') {
            return *s->at == '\n' || *s->at == '\r' ? ends_early(s)
                                                    : scanner_expected(s, "a closing quote");
        } else if (!add_escape(s, out)) {
            return false;
        }
    }
}

const char *scanner_gather_string(struct scanner *s, size_t *length) {
    struct text *gathered = &s->parser->scratch;
    text_truncate(gathered, 0);
    if (!gather_string(s, gathered)) {
        return NULL;
    }
    *length = gathered->length;
    text_append(gathered, (char[16]){0}, 16);
    return gathered->data;
}

bool scanner_skip_string(struct scanner *s) {
    s->at++;
    for (;;) {
        const char *quote = memchr(s->at, '"', (size_t)(end_of(s) - s->at));
        const char *stop = quote ? quote : end_of(s);
        const char *before = stop;
        while (before > s->at && before[-1] == '\\') {
            before--;
        }
        bool escaped = (stop - before) % 2;
        s->at = quote ? quote + 1 : stop - escaped;
        if (quote && !escaped) {
            return true;
        }
        if (!quote && !scanner_refill(s)) {
            s->at = end_of(s);
            return scanner_expected(s, "a closing quote");
        }
    }
}

const struct json_word *scanner_word(struct scanner *s) {
    static const struct json_word words[] = {
        {"null", cJSON_NULL, NULL, NAN},
        {"true", cJSON_True, NULL, 0},
        {"false", cJSON_False, NULL, 0},
        {"NaN", cJSON_NULL, NULL, NAN},
        {"Infinity", cJSON_String, "inf", INFINITY},
        {"-Infinity", cJSON_String, "-inf", -INFINITY},
    };
    for (size_t i = 0; i < COUNT(words); i++) {
        if (*s->at == *words[i].word && text_starts_with(s->at, words[i].word)) {
            s->at += strlen(words[i].word);
            return &words[i];
        }
    }
    return NULL;
}
