/* A growing string, a list of strings, and small questions about strings. */
#ifndef BENCHDB_BASE_TEXT_H
#define BENCHDB_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Starts as {0}. `data` is NULL until something is added, and NUL-terminated from then on. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char c);
void text_repeat(struct text *text, char c, size_t times);
PRINTF_LIKE(2, 3) void text_addf(struct text *text, const char *format, ...);

/* Adds `separator` first unless the text is empty. */
void text_join(struct text *text, const char *separator, const char *string);

/* The shortest digits that read back as exactly this finite number. */
void text_add_number(struct text *text, double number);
void text_add_integer(struct text *text, int64_t integer);

/* Adds `string`, with U+FFFD in place of each byte that is not valid UTF-8. */
void text_add_utf8(struct text *text, const char *string);

/* The same, as a copy for the caller to free. */
char *text_as_utf8(const char *string);

void text_truncate(struct text *text, size_t length);

/* Never NULL. */
const char *text_string(const struct text *text);

/* Hands the string to the caller, who frees it, and leaves the text empty. */
char *text_take(struct text *text);
void text_free(struct text *text);

/* The caller frees the result. */
PRINTF_LIKE(1, 2) char *text_format(const char *format, ...);

/* NULL equals only NULL. */
static inline bool text_equal(const char *a, const char *b) {
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

static inline bool text_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* In any letter case, as file suffixes are. */
bool text_ends_with(const char *string, const char *suffix);

/* Whether `word` is one of the space-separated `words`, in any letter case. */
bool text_in(const char *word, const char *words);
bool text_span_in(const char *word, size_t length, const char *words);

/* Cuts white space from both ends, in place. */
char *text_trim(char *string);
void text_lower(char *string);

/* Turns each no-break space into a plain one, in place. */
void text_plain_spaces(char *string);

/* "max_num_seqs" for "--max-num-seqs". The caller frees it. */
char *text_name_of_option(const char *option);

/* The length of the valid UTF-8 character at `string`, or 0. */
size_t text_decode_utf8(const char *string, unsigned *code_point);

/* Returns the length. */
size_t text_encode_utf8(unsigned code, char out[4]);

/* Owns its strings. Starts as {0}. */
struct strings {
    char **items;
    size_t count;
    size_t capacity;
};

void strings_add(struct strings *list, const char *string);

/* Takes over an allocated string. */
void strings_adopt(struct strings *list, char *string);
bool strings_contain(const struct strings *list, const char *string);

/* The trimmed pieces between separators, empty ones included. */
struct strings strings_split(const char *string, char separator);
void strings_free(struct strings *list);

#endif
