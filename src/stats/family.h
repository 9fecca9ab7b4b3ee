/* Many tests at once: which of them hold, so that noise alone seldom gives even one. */
#ifndef BENCHDB_STATS_FAMILY_H
#define BENCHDB_STATS_FAMILY_H

#include "stats/welch.h"

#include <stdbool.h>

struct family {
    struct family_test {
        size_t kind;                  /* tests of one kind are of one quantity, with like noise */
        struct difference difference; /* NaN if the p-value has another source */
        double p_value;               /* its own, two-sided; NaN if there was no test */
        bool is_loss;
        bool holds; /* the result */
    } * items;
    size_t count;
    size_t capacity;
};

/* A test holds if its own p-value is under `alpha`, and it passes Benjamini and Hochberg's
 * procedure. Gains and losses go through that apart, so true gains let no false loss in. */
void family_decide(struct family *family, size_t kinds, double alpha);

#endif
