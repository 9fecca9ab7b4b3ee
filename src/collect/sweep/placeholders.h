/* The placeholders in a plan's commands: a lower-case name in braces, such as {port}. Other braces,
 * as in JSON, are plain text, and {{name}} gives {name}. */
#ifndef BENCHDB_COLLECT_SWEEP_PLACEHOLDERS_H
#define BENCHDB_COLLECT_SWEEP_PLACEHOLDERS_H

#include "base/text.h"

/* Those from PLACEHOLDER_X on belong to one run, so a server has none of them. */
enum placeholder {
    PLACEHOLDER_PORT,
    PLACEHOLDER_URL,
    PLACEHOLDER_PROFILE,
    PLACEHOLDER_SWEEP,
    PLACEHOLDER_CONFIG,
    PLACEHOLDER_X,
    PLACEHOLDER_SEED,
    PLACEHOLDER_OUT,
    PLACEHOLDER_COUNT
};

struct placeholders {
    const char *values[PLACEHOLDER_COUNT]; /* NULL leaves that placeholder as it is */
};

/* Fails on a placeholder that isn't among the first `known`. */
bool placeholders_check(const char *word, enum placeholder known, struct error *error);

/* Whether any of the words holds it, whatever else they hold. */
bool placeholders_hold(const struct strings *words, enum placeholder placeholder);

/* The caller frees the result. */
struct strings placeholders_fill(const struct strings *words,
                                 const struct placeholders *placeholders);

#endif
