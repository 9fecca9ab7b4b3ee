/* The tokens of JSON, read through an input's window, which moves on as they are used up. Only
 * json_parser.c and json_arrays.c need this. */
#ifndef BENCHDB_READ_JSON_SCANNER_H
#define BENCHDB_READ_JSON_SCANNER_H

#include "read/json_parser.h"

#include <endian.h>

/* No number or word is longer than this, so one never has to wait for more text. */
enum { SCANNER_LOOKAHEAD = 4096 };

struct scanner {
    struct json_parser *parser;
    struct input *input;
    const char *at;
    const char *refill_at; /* from here on, less than the lookahead is left */
    size_t dropped;        /* bytes of the value that have left the window */
    size_t keep_from;      /* a position that stays in the window, */
    size_t keep_until;     /* until the scanner has passed this one */
    long lines;
    size_t budget;   /* bytes that parsed values may still take */
    const char *key; /* of the outermost member being read, for messages */
    struct error *error;
};

struct scanner scanner_start(struct json_parser *parser, struct input *input, struct error *error);

/* Bytes since the start of the value. */
size_t scanner_position(const struct scanner *s);

/* Moves the window on. False if the text has ended, or the value is over the limit. */
bool scanner_refill(struct scanner *s);

void scanner_skip_much_space(struct scanner *s);

/* Afterwards the lookahead is in the window. */
static inline __attribute__((always_inline)) void scanner_skip_space(struct scanner *s) {
    if ((unsigned char)*s->at > ' ' && s->at < s->refill_at) {
        return;
    }
    s->at += *s->at == ' ';
    if ((unsigned char)*s->at <= ' ' || s->at >= s->refill_at) {
        scanner_skip_much_space(s);
    }
}

/* These two set the error, and return false. */
bool scanner_expected(struct scanner *s, const char *what);
bool scanner_over_limit(struct scanner *s);

static inline bool scanner_spend(struct scanner *s, size_t bytes) {
    if (bytes > s->budget) {
        return scanner_over_limit(s);
    }
    s->budget -= bytes;
    return true;
}

/* The first quote, backslash or control character, eight bytes at a time. */
static inline const char *scanner_end_of_plain_text(const char *at) {
    const uint64_t ones = 0x0101010101010101;
    for (;; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word);
        /* Flipping one bit puts the quote just above the control characters. */
        uint64_t low = (word ^ ones * 0x02) - ones * 0x21;
        uint64_t found = (low | ((word ^ ones * '\\') - ones)) & ~word & ones * 0x80;
        if (found) {
            return at + __builtin_ctzll(found) / 8;
        }
    }
}

/* The text of a string with escapes, or of one that goes on past the window. NULL on a fault. */
const char *scanner_gather_string(struct scanner *s, size_t *length);

/* Reads the string that starts at the scanner, into the parser's arena. NULL on a fault. */
static inline __attribute__((always_inline)) char *scanner_string(struct scanner *s,
                                                                  size_t *length) {
    const char *bytes = s->at + 1;
    const char *end = scanner_end_of_plain_text(bytes);
    size_t size = (size_t)(end - bytes);
    if (*end != '"') {
        s->at = bytes;
        if (!(bytes = scanner_gather_string(s, length))) {
            return NULL;
        }
        size = *length;
        end = s->at;
    }
    s->at = end + 1;
    *length = size;
    if (!scanner_spend(s, 2 * size)) {
        return NULL;
    }
    /* Most strings are short, and whole words are copied faster than a length that varies. */
    char *string = arena_take(&s->parser->arena, size + 1);
    for (size_t i = 0; i < size; i += 8) {
        memcpy(string + i, bytes + i, 8);
    }
    string[size] = '\0';
    return string;
}

/* Text that nobody will read only has to end somewhere. */
bool scanner_skip_string(struct scanner *s);

struct json_word {
    const char *word;
    int type;         /* of its node */
    const char *text; /* of its node */
    double number;    /* in a lifted array; 0 if it can't stand there */
};

/* Reads null, true, false, NaN or an Infinity. NULL if none is there. */
const struct json_word *scanner_word(struct scanner *s);

/* Reads the array that starts at the scanner, if it holds only numbers or only arrays of them. If
 * not, the scanner is back where it was, or the error is set. */
bool scanner_lift(struct scanner *s, struct numbers *list);

#endif
