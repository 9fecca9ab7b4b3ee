/* Statistics as vLLM, SGLang and aiperf compute them: percentiles interpolate linearly at rank
 * q(n-1), and the deviation divides by n. Values must not be NaN. */
#ifndef BENCHDB_STATS_SUMMARY_H
#define BENCHDB_STATS_SUMMARY_H

#include <stddef.h>

/* In the order of the latency columns of `runs`. */
enum statistic { STAT_MEAN, STAT_MEDIAN, STAT_STD, STAT_P90, STAT_P95, STAT_P99, STAT_COUNT };

/* Fills each of `statistics` that is NaN, and computes no other. Without values they stay NaN. */
void stats_fill(const double *values, size_t count, double statistics[STAT_COUNT]);

/* These give NaN without values. `q` runs from 0 to 1. */
double stats_quantile(const double *values, size_t count, double q);
double stats_median(double *values, size_t count); /* (a + b) / 2, as the views have it; reorders */
double stats_mean(const double *values, size_t count);
double stats_deviation(const double *values, size_t count);

/* The value that would have this place, from 0, if they were sorted. */
double stats_ranked(const double *values, size_t count, size_t rank);

void stats_sort(double *values, size_t count);

#endif
