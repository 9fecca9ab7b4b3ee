/* Mood's test, for any quantile: whether two samples lie alike around their common one. */
#ifndef BENCHDB_STATS_QUANTILE_TEST_H
#define BENCHDB_STATS_QUANTILE_TEST_H

#include <stddef.h>

/* The two-sided p-value, by Fisher's exact test. `q` runs from 0 to 1. NaN if a sample is empty. */
double quantile_test(const double *a, size_t a_count, const double *b, size_t b_count, double q);

#endif
