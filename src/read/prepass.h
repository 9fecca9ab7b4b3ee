/* The pass that runs over a JSON value before cJSON does. It checks the syntax, so that a fault has
 * a line, and writes a much smaller skeleton in which
 *   - the per-request number arrays are lifted out, and stand as placeholders,
 *   - prompts and generated text are null,
 *   - NaN is null, and Infinity is "inf",
 *   - integers too long for a double, such as nanosecond times, are strings,
 *   - half a surrogate pair is U+FFFD. */
#ifndef BENCHDB_READ_PREPASS_H
#define BENCHDB_READ_PREPASS_H

#include "base/text.h"

enum { PREPASS_MAX_DEPTH = 256 };

/* A placeholder is a string of this character and the array's index. */
#define PREPASS_MARK '\x01'

/* An array of numbers, or of arrays of numbers laid end to end. Null is NaN. */
struct numbers {
    double *values;
    size_t count;
    size_t capacity;
    size_t *row_ends; /* where each inner array ends in `values` */
    size_t rows;      /* 0 unless it is nested */
    size_t row_capacity;
};

struct prepass {
    struct text skeleton;
    struct {
        struct numbers *items;
        size_t count;
        size_t capacity;
    } lifted;
    const char *end; /* just past the value, or where the fault is */
    long lines;      /* line ends before `end` */
    bool too_large;  /* the fault is a limit, not the syntax */
    bool cut;        /* the text ran out; with more of it the value may be whole */
};

/* Scans the value at `text`. INPUT_PADDING zero bytes must follow `end`. `limit` bounds the memory
 * that the value may take once parsed. `pass` starts as {0} and can be used again. */
bool prepass_run(struct prepass *pass, const char *text, const char *end, size_t limit,
                 struct error *error);
void prepass_free(struct prepass *pass);

#endif
