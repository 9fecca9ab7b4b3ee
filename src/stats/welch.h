/* Welch's t-test, which doesn't assume that two samples have the same variance. */
#ifndef BENCHDB_STATS_WELCH_H
#define BENCHDB_STATS_WELCH_H

#include <stddef.h>

/* The two-sided p-value for the logarithms of the two samples. NaN if either has fewer than two
 * values, or one that isn't positive. Without any spread it is 1 for equal means, and else 0. */
double welch_on_logarithms(const double *a, size_t a_count, const double *b, size_t b_count);

/* The two-sided p-value of Student's t, given its square. */
double student_p_value(double t_squared, double freedom);

/* The two steps of that test. */
struct difference {
    double size; /* of the logarithms' means, b less a */
    double variance;
    double freedom;
};

struct difference welch_difference(const double *a, size_t a_count, const double *b,
                                   size_t b_count);
double welch_p_value(struct difference difference);

#endif
