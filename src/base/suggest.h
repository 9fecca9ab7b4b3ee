/* "Did you mean": finds the known name nearest to a misspelt one. */
#ifndef BENCHDB_BASE_SUGGEST_H
#define BENCHDB_BASE_SUGGEST_H

#include <stddef.h>

/* Start with {.typed = word}, then offer every known name. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing offered is near enough */
    size_t distance;  /* edits from `typed` to `best`; swapping two neighbours is one */
    char phrase[160];
};

/* `name` must outlive the suggestion. */
void suggest_offer(struct suggestion *suggestion, const char *name);

/* "; did you mean PREFIXNAME?", or "". */
const char *suggest_phrase(struct suggestion *suggestion, const char *prefix);

#endif
