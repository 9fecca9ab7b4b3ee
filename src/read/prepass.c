#include "read/prepass.h"

#include "base/mem.h"
#include "read/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* What cJSON spends on one value, and the longest integer that a double surely holds. */
enum { NODE_BYTES = 128, EXACT_DIGITS = 15, LONGEST_NUMBER = 48, LONGEST_WORD = 12 };

enum treatment { KEEP, LIFT, DROP, DROP_IF_TEXT };

#define KEY(name, treatment)                                                                       \
    { "\"" name "\"", sizeof(name) + 1, treatment }
static const struct {
    const char *quoted;
    size_t length;
    enum treatment treatment;
} special_keys[] = {
    KEY("ttfts", LIFT),
    KEY("itls", LIFT),
    KEY("input_lens", LIFT),
    KEY("output_lens", LIFT),
    KEY("start_times", LIFT),
    KEY("latencies", LIFT),
    KEY("generated_texts", DROP),
    KEY("decoded_outputs", DROP),
    KEY("request_inputs", DROP),
    KEY("shape_and_decoded_outputs", DROP),
    KEY("response_outputs", DROP),
    KEY("prompt", DROP_IF_TEXT),
    KEY("output", DROP_IF_TEXT),
};

static const struct {
    const char *word;
    const char *json;
    double number; /* in a lifted array; 0 if it can't stand there */
} words[] = {
    {"null", "null", NAN}, {"NaN", "null", NAN},  {"Infinity", "\"inf\"", INFINITY},
    {"true", "true", 0},   {"false", "false", 0}, {"-Infinity", "\"-inf\"", -INFINITY},
};

struct scanner {
    struct prepass *pass;
    const char *at;
    const char *end;
    const char *copied; /* the skeleton is complete up to here */
    long lines;
    size_t budget; /* bytes that parsed values may still take */
    bool dropping;
    const char *key; /* of the outermost member being read, for messages */
    int key_length;
    struct error *error;
};

static inline void skip_space(struct scanner *s) {
    while (*s->at == ' ' || *s->at == '\n' || *s->at == '\r' || *s->at == '\t') {
        s->lines += *s->at++ == '\n';
    }
}

/* Puts `json` in the skeleton in place of the text from `start` to the scanner. */
static void replace(struct scanner *s, const char *start, const char *json) {
    if (!s->dropping) {
        text_append(&s->pass->skeleton, s->copied, (size_t)(start - s->copied));
        text_add(&s->pass->skeleton, json);
        s->copied = s->at;
    }
}

static bool ends_early(struct scanner *s) {
    if (!s->key) {
        return FAIL(s->error, "the record ends early; was the run cut short?");
    }
    return FAIL(s->error, "the record ends inside %.*s; was the run cut short?", s->key_length,
                s->key);
}

static bool expected(struct scanner *s, const char *what) {
    /* A word or a number that the end of the text has cut looks like a wrong one. */
    size_t left = (size_t)(s->end - s->at);
    if (left <= LONGEST_WORD && strcspn(s->at, ",]}\"") >= left) {
        s->pass->cut = true;
        return ends_early(s);
    }
    if (!isgraph((unsigned char)*s->at)) {
        return FAIL(s->error, "not valid JSON: expected %s, found byte 0x%02X", what,
                    (unsigned char)*s->at);
    }
    return FAIL(s->error, "not valid JSON: expected %s, found '%c'", what, *s->at);
}

static bool spend(struct scanner *s, size_t bytes) {
    if (bytes > s->budget) {
        s->pass->too_large = true;
        return FAIL(s->error, "the record holds too many values");
    }
    s->budget -= bytes;
    return true;
}

/* The code unit of a \uXXXX escape, or -1. */
static long unicode_escape(const char *at) {
    if (at[0] != '\\' || at[1] != 'u' ||
        strspn((char[]){at[2], at[3], at[4], at[5], 0}, "0123456789abcdefABCDEF") != 4) {
        return -1;
    }
    return strtol((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16);
}

static bool scan_escape(struct scanner *s) {
    const char *start = s->at;
    if (start[1] && strchr("\"\\/bfnrt", start[1])) {
        s->at += 2;
        return true;
    }
    long unit = unicode_escape(start);
    if (unit < 0) {
        return expected(s, "an escape such as \\n or \\u00e9");
    }
    s->at += 6;
    if ((unit & 0xFC00) == 0xD800 && (unicode_escape(s->at) & 0xFC00) == 0xDC00) {
        s->at += 6;
    } else if ((unit & 0xF800) == 0xD800 || unit <= PREPASS_MARK) {
        replace(s, start, "\\ufffd");
    }
    return true;
}

/* Text that nobody will read only has to end somewhere. */
static bool skip_string(struct scanner *s) {
    const char *quote = s->at;
    while ((quote = memchr(quote + 1, '"', (size_t)(s->end - quote - 1)))) {
        const char *before = quote;
        while (before[-1] == '\\') {
            before--;
        }
        if ((quote - before) % 2 == 0) {
            s->at = quote + 1;
            return true;
        }
    }
    s->at = s->end;
    return expected(s, "a closing quote");
}

static bool scan_string(struct scanner *s) {
    if (s->dropping) {
        return skip_string(s);
    }
    const char *start = s->at++;
    while (*s->at != '"') {
        if (*s->at == '\\') {
            if (!scan_escape(s)) {
                return false;
            }
        } else if ((unsigned char)*s->at >= ' ' || *s->at == '\t') {
            s->at++;
        } else {
            return *s->at == '\n' || *s->at == '\r' ? ends_early(s)
                                                    : expected(s, "a closing quote");
        }
    }
    s->at++;
    return spend(s, 2 * (size_t)(s->at - start));
}

static int scan_word(struct scanner *s) {
    for (size_t i = 0; i < COUNT(words); i++) {
        if (text_starts_with(s->at, words[i].word)) {
            s->at += strlen(words[i].word);
            return (int)i;
        }
    }
    return -1;
}

static bool scan_scalar(struct scanner *s) {
    const char *start = s->at;
    double number;
    const char *end = number_scan(start, &number);
    if (!end) {
        int word = scan_word(s);
        if (word < 0) {
            size_t run = strspn(s->at, "-0123456789.eE+"); /* the end may have cut a number */
            s->at += s->at + run == s->end ? run : strspn(s->at, "-0123456789");
            return expected(s, "a value");
        }
        replace(s, start, words[word].json);
        return true;
    }
    s->at = end;
    size_t length = (size_t)(end - start);
    bool long_integer = length > EXACT_DIGITS && strspn(start, "-0123456789") >= length;
    if (length > LONGEST_NUMBER || long_integer) { /* cJSON reads at most 63 characters */
        char *json = length > LONGEST_NUMBER
                         ? text_format(isinf(number) ? "1e999" : "%.17g", number)
                         : text_format("\"%.*s\"", (int)length, start);
        replace(s, start, json);
        free(json);
    }
    return true;
}

/* An element of a lifted array that is no plain number: null, NaN, or a number in quotes. */
static bool lift_odd_number(struct scanner *s, double *number) {
    if (*s->at == '"') {
        const char *end = number_scan(s->at + 1, number);
        if (!end || *end != '"') {
            return false;
        }
        s->at = end + 1;
        return true;
    }
    int word = scan_word(s);
    *number = word < 0 ? 0 : words[word].number;
    return *number != 0;
}

/* Nearly all the bytes of a detailed result pass through number_scan_list() here. */
static bool lift_row(struct scanner *s, struct numbers *list) {
    s->at++;
    skip_space(s);
    for (bool more = *s->at != ']'; more;) {
        if (list->count == list->capacity) {
            if (!spend(s, list->capacity * sizeof(double))) {
                return false;
            }
            list->values =
                mem_reserve(list->values, &list->capacity, list->count + 1, sizeof(double));
        }
        list->count +=
            number_scan_list(&s->at, list->values + list->count, list->capacity - list->count - 1);
        skip_space(s);
        double *number = &list->values[list->count++];
        const char *end = number_scan(s->at, number);
        s->at = end ? end : s->at;
        if (!end && !lift_odd_number(s, number)) {
            return false;
        }
        skip_space(s);
        more = *s->at == ',';
        s->at += more;
        skip_space(s);
    }
    return *s->at++ == ']';
}

static bool lift_rows(struct scanner *s, struct numbers *list) {
    do {
        s->at++;
        skip_space(s);
        if (text_starts_with(s->at, "null")) {
            s->at += 4;
        } else if (*s->at != '[' || !lift_row(s, list)) {
            return false;
        }
        if (!spend(s, 2 * sizeof(size_t))) {
            return false;
        }
        list->row_ends =
            mem_reserve(list->row_ends, &list->row_capacity, list->rows + 1, sizeof(size_t));
        list->row_ends[list->rows++] = list->count;
        skip_space(s);
    } while (*s->at == ',');
    return *s->at++ == ']';
}

static void numbers_free(struct numbers *list) {
    free(list->values);
    free(list->row_ends);
}

/* False, with the scanner back where it was, if the array holds anything but numbers. */
static bool lift(struct scanner *s) {
    const struct scanner before = *s;
    bool nested = s->at[1 + strspn(s->at + 1, " \t\r\n,nul")] == '[';
    struct numbers list = {0};
    if (!(nested ? lift_rows(s, &list) : lift_row(s, &list))) {
        numbers_free(&list);
        /* Without a brace still to come, the text ran out; scanning the array again would only
         * cost. */
        bool ran_out = s->at >= s->end || (s->at + LONGEST_WORD >= s->end && !strchr(s->at, '}'));
        if (!ran_out && !s->pass->too_large) {
            *s = before;
        } else if (!s->pass->too_large) {
            s->at = s->end;
            expected(s, "a number");
        }
        return false;
    }
    char *placeholder = text_format("\"\\u0001%zu\"", s->pass->lifted.count);
    replace(s, before.at, placeholder);
    free(placeholder);
    *LIST_PUSH(&s->pass->lifted) = list;
    return true;
}

static bool scan_value(struct scanner *s, int depth);

static enum treatment treatment_of(const char *key, size_t length) {
    for (size_t i = 0; i < COUNT(special_keys); i++) {
        if (length == special_keys[i].length && memcmp(key, special_keys[i].quoted, length) == 0) {
            return special_keys[i].treatment;
        }
    }
    return KEEP;
}

static bool scan_member(struct scanner *s, int depth) {
    const char *key = s->at;
    if (*key != '"') {
        return expected(s, "a key in double quotes");
    }
    if (!scan_string(s)) {
        return false;
    }
    size_t length = (size_t)(s->at - key);
    if (depth == 1) {
        s->key = key;
        s->key_length = length < 80 ? (int)length : 80;
    }
    skip_space(s);
    if (*s->at != ':') {
        return expected(s, "':'");
    }
    s->at++;
    skip_space(s);
    enum treatment treatment = s->dropping ? KEEP : treatment_of(key, length);
    if (treatment == LIFT && *s->at == '[') {
        if (lift(s) || error_is_set(s->error)) {
            return !error_is_set(s->error) && spend(s, NODE_BYTES);
        }
    } else if (treatment == DROP || (treatment == DROP_IF_TEXT && *s->at == '"')) {
        const char *start = s->at;
        s->dropping = true;
        bool ok = scan_value(s, depth);
        s->dropping = false;
        replace(s, start, "null");
        return ok && spend(s, NODE_BYTES);
    }
    return scan_value(s, depth);
}

static bool scan_container(struct scanner *s, int depth) {
    if (depth > PREPASS_MAX_DEPTH) {
        return FAIL(s->error, "nested deeper than the limit of %d levels", PREPASS_MAX_DEPTH);
    }
    bool object = *s->at++ == '{';
    char close = object ? '}' : ']';
    skip_space(s);
    for (bool more = *s->at != close; more;) {
        if (!(object ? scan_member(s, depth) : scan_value(s, depth))) {
            return false;
        }
        skip_space(s);
        more = *s->at == ',';
        if (!more && *s->at != close) {
            return expected(s, object ? "',' or '}'" : "',' or ']'");
        }
        s->at += more;
        skip_space(s);
    }
    s->at++;
    return true;
}

static bool scan_value(struct scanner *s, int depth) {
    if (!s->dropping && !spend(s, NODE_BYTES)) {
        return false;
    }
    if (*s->at == '{' || *s->at == '[') {
        return scan_container(s, depth + 1);
    }
    return *s->at == '"' ? scan_string(s) : scan_scalar(s);
}

static void clear_lifted(struct prepass *pass) {
    while (pass->lifted.count) {
        numbers_free(&pass->lifted.items[--pass->lifted.count]);
    }
}

bool prepass_run(struct prepass *pass, const char *text, const char *end, size_t limit,
                 struct error *error) {
    clear_lifted(pass);
    text_truncate(&pass->skeleton, 0);
    pass->cut = pass->too_large = false;
    struct scanner s = {
        .pass = pass, .at = text, .end = end, .copied = text, .budget = limit, .error = error};
    bool ok = scan_value(&s, 0);
    if (ok) {
        replace(&s, s.at, "");
    }
    pass->end = s.at;
    pass->lines = s.lines;
    return ok;
}

void prepass_free(struct prepass *pass) {
    clear_lifted(pass);
    free(pass->lifted.items);
    text_free(&pass->skeleton);
    *pass = (struct prepass){0};
}
