/* The blanks in a plan's commands: a lower-case name in braces, such as {port}. Other braces, as in
 * JSON, are plain text, and {{name}} gives {name}. */
#ifndef BENCHDB_COLLECT_BLANKS_H
#define BENCHDB_COLLECT_BLANKS_H

#include "base/text.h"

/* Those from BLANK_X on belong to one run, so a server has none of them. */
enum blank {
    BLANK_PORT,
    BLANK_URL,
    BLANK_PROFILE,
    BLANK_SWEEP,
    BLANK_CONFIG,
    BLANK_X,
    BLANK_SEED,
    BLANK_OUT,
    BLANK_COUNT
};

struct blanks {
    const char *values[BLANK_COUNT]; /* NULL leaves that blank as it is */
};

/* Fails on a blank that isn't among the first `known`. Sets bit `blank` of `used` for each found.
 */
bool blanks_check(const char *word, enum blank known, unsigned *used, struct error *error);

/* The caller frees the result. */
struct strings blanks_fill(const struct strings *words, const struct blanks *blanks);

#endif
