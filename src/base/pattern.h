/* Regular expressions, through PCRE2. Safe on any thread. */
#ifndef BENCHDB_BASE_PATTERN_H
#define BENCHDB_BASE_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

/* A static one starts as {.source = "..."}, and is compiled when it is first used. In it, ^ and $
 * match at every line. */
struct pattern {
    const char *source;
    _Atomic(void *) code;
};

enum { MOST_GROUPS = 20 };

struct match {
    struct span {
        const char *start; /* NULL for a group that took no part */
        size_t length;
    } groups[MOST_GROUPS]; /* the first is the whole match */
};

/* The first match in `length` bytes. `match` may be NULL. */
bool pattern_search(struct pattern *pattern, const char *bytes, size_t length, struct match *match);

/* The same in a string. */
bool pattern_find(struct pattern *pattern, const char *string, struct match *match);

/* "" for a group that took no part. The caller frees it. */
char *match_text(const struct match *match, size_t group);

/* For a pattern that is not static. */
void pattern_free(struct pattern *pattern);

#endif
