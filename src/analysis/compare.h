/* Two set-ups side by side: matched points, with the change in each metric and whether it is more
 * than the noise between repeats. */
#ifndef BENCHDB_ANALYSIS_COMPARE_H
#define BENCHDB_ANALYSIS_COMPARE_H

#include "analysis/choices.h"
#include "store/query/query.h"

#define LEAST_CHANGE_PCT 1.0

struct compare_request {
    const char *base;
    const char *candidate;
    const struct metrics *metrics;
    double fail_over_pct; /* NaN for no gate */
    bool for_people;      /* a point's findings stand only in its first row */
    bool require_all;     /* a point of the base without a match trips the gate */
    bool settings_only;
};

struct comparison {
    struct rows rows;
    struct rows settings; /* those of the servers that differ: name, base, candidate */
    struct strings means; /* a line for each metric, with its geometric mean change */
    struct strings notes;
    struct strings regressions; /* a line for each row that trips the gate */
};

/* Checks what can be checked without a warehouse. */
bool compare_check(const struct compare_request *request, struct error *error);

/* No matched point is an error; the notes then say why. The caller frees the result either way. */
bool compare_run(struct store *store, const struct compare_request *request,
                 struct comparison *result, struct error *error);
void comparison_free(struct comparison *result);

#endif
