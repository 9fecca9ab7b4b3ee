/* The user's path patterns, such as "{framework}/run_*_TP{tp}.json". {key} matches within one part
 * of a path and gives that label, * skips within one part, and ** skips folders. */
#ifndef BENCHDB_LABELS_PATH_PATTERN_H
#define BENCHDB_LABELS_PATH_PATTERN_H

#include "base/pattern.h"
#include "base/text.h"
#include "model/evidence.h"

struct path_pattern {
    char *text;
    long line;           /* in its benchdb.yaml */
    struct strings keys; /* one for each {key} and *, in order; "" for a * */
    /* The first takes only numbers for a column of numbers, which settles where such a value ends.
     * The second takes anything, so that an impossible value can be named. */
    struct pattern expressions[2];
    size_t matched; /* files of results, in this import */
    size_t faults;  /* those of them in which a value doesn't suit its column */
    char *first_fault;
};

/* Starts as {0}. */
struct path_patterns {
    struct path_pattern *items;
    size_t count;
    size_t capacity;
};

bool path_patterns_add(struct path_patterns *patterns, const char *text, long line,
                       struct error *error);
void path_patterns_free(struct path_patterns *patterns);

/* `path` is relative to the pattern's folder. A compressed file also matches without its .gz. */
bool path_pattern_match(struct path_pattern *pattern, const char *path, struct match *match);

/* Adds the labels of a match. False if a value doesn't suit its column. */
bool path_pattern_labels(const struct path_pattern *pattern, const struct match *match,
                         enum rank rank, struct evidence *evidence, struct error *error);

/* `path` without what the pattern's keys and stars matched. That path must end in the matched one,
 * in the same memory, or lie within it. With `with_names`, letters that only name a matched number
 * go too, as TP does for TP{tp}. The caller frees the result. */
char *path_pattern_remainder(const struct path_pattern *pattern, const struct match *match,
                             const char *path, bool with_names);

#endif
