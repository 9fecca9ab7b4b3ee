#include "stats/quantile_test.h"

#include "base/mem.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

static double log_choices(size_t count, size_t chosen) {
    return lgamma((double)count + 1) - lgamma((double)chosen + 1) -
           lgamma((double)(count - chosen) + 1);
}

/* Twice the smaller tail of the hypergeometric distribution. */
static double fisher(size_t a_over, size_t a_count, size_t over, size_t count) {
    double tails[2] = {0, 0};
    for (size_t k = over > count - a_count ? over - (count - a_count) : 0;
         k <= over && k <= a_count; k++) {
        double chance = exp(log_choices(a_count, k) + log_choices(count - a_count, over - k) -
                            log_choices(count, over));
        tails[0] += k <= a_over ? chance : 0;
        tails[1] += k >= a_over ? chance : 0;
    }
    return fmin(2 * fmin(tails[0], tails[1]), 1);
}

static size_t count_over(const double *values, size_t count, double limit) {
    size_t over = 0;
    for (size_t i = 0; i < count; i++) {
        over += values[i] > limit;
    }
    return over;
}

double quantile_test(const double *a, size_t a_count, const double *b, size_t b_count, double q) {
    if (!a_count || !b_count) {
        return NAN;
    }
    size_t count = a_count + b_count;
    double *all = mem_zeroed(count, sizeof *all);
    memcpy(all, a, a_count * sizeof *a);
    memcpy(all + a_count, b, b_count * sizeof *b);
    double limit = stats_quantile(all, count, q);
    /* Where the largest values are all the same, they are the ones over it. */
    limit = count_over(all, count, limit) ? limit : nextafter(limit, -INFINITY);
    double p = fisher(count_over(a, a_count, limit), a_count, count_over(all, count, limit), count);
    free(all);
    return p;
}
