/* The two sides of a comparison: which runs each selects, and which of their points go together. */
#ifndef BENCHDB_ANALYSIS_COMPARE_SIDES_H
#define BENCHDB_ANALYSIS_COMPARE_SIDES_H

#include "model/rows.h"

/* A side's runs of one point, as rows of the view `repeats`. */
struct side_point {
    const struct rows *repeats;
    size_t *items;
    size_t count;
    size_t capacity;
    const struct side_point *match; /* NULL without exactly one */
    bool ambiguous;                 /* it has several */
};

struct side {
    const char *text; /* KEY=VALUE[,KEY=VALUE] */
    struct strings keys;
    struct {
        struct side_point *items;
        size_t count;
        size_t capacity;
    } points;
};

/* Checks only the form of a side. */
bool side_check_syntax(const char *text, struct error *error);

/* `repeats` has the rows of each point together. A side that selects nothing is an error. */
bool side_select(struct side *side, const struct rows *repeats, struct error *error);

/* Pairs points on workload and load, and where that leaves a choice, on the labels that neither
 * side names. A label in which the sides share no value is one that they differ in, and is passed
 * over. */
void sides_match(struct side *base, struct side *candidate, const struct rows *repeats);
bool sides_share_runs(const struct side *base, const struct side *candidate, size_t rows);
void side_free(struct side *side);

/* A figure of those runs of a point that have it. */
struct sample {
    double *values;
    size_t count;
    double median;
};

/* The caller frees the values. */
struct sample side_sample(const struct side_point *point, const char *name);
double side_median(const struct side_point *point, const char *name);

/* "load/default 1024/128 c=8". The caller frees it. */
char *side_describe(const struct side_point *point);

#endif
