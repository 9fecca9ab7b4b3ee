/* The tokens of JSON, read through an input's window, which moves on as they are used up. Only
 * json_parser.c and json_arrays.c need this. */
#ifndef BENCHDB_READ_JSON_SCANNER_H
#define BENCHDB_READ_JSON_SCANNER_H

#include "read/json_parser.h"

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
static inline void scanner_skip_space(struct scanner *s) {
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

/* Reads the string that starts at the scanner, into the parser's arena. NULL on a fault. */
char *scanner_string(struct scanner *s, size_t *length);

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
