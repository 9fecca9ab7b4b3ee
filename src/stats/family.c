#include "stats/family.h"

#include "base/mem.h"
#include "stats/summary.h"

#include <math.h>

struct noise {
    double variances; /* their sum */
    double freedom;
    double count;
};

/* Two or three repeats say so little about their noise that no change, however large, survives a
 * correction. The other tests of the kind say more, and the larger of the two variances counts. */
static double sharpened(const struct family_test *test, const struct noise *noise) {
    if (isnan(test->difference.freedom) || noise->count < 2) {
        return test->p_value;
    }
    return fmin(test->p_value, welch_p_value((struct difference){
                                   test->difference.size,
                                   fmax(test->difference.variance, noise->variances / noise->count),
                                   noise->freedom}));
}

/* The largest of the p-values that passes, of `tested` in all; -1 if none does. Sorts them. */
static double step_up(double *p_values, size_t count, double tested, double alpha) {
    stats_sort(p_values, count);
    while (count && p_values[count - 1] > alpha * (double)count / tested) {
        count--;
    }
    return count ? p_values[count - 1] : -1;
}

void family_decide(struct family *family, size_t kinds, double alpha) {
    struct noise *noises = mem_zeroed(kinds + 1, sizeof *noises);
    double tested = 0;
    for (size_t i = 0; i < family->count; i++) {
        const struct family_test *test = &family->items[i];
        tested += !isnan(test->p_value);
        if (!isnan(test->difference.freedom)) {
            noises[test->kind].variances += test->difference.variance;
            noises[test->kind].freedom += test->difference.freedom;
            noises[test->kind].count++;
        }
    }
    double *p_values = mem_zeroed(family->count + 1, sizeof *p_values);
    double *sorted = mem_zeroed(family->count + 1, sizeof *sorted);
    for (int is_loss = 0; is_loss < 2; is_loss++) {
        size_t count = 0;
        for (size_t i = 0; i < family->count; i++) {
            const struct family_test *test = &family->items[i];
            p_values[i] = NAN;
            if (test->is_loss == is_loss && test->p_value < alpha) {
                sorted[count++] = p_values[i] = sharpened(test, &noises[test->kind]);
            }
        }
        double largest = step_up(sorted, count, tested, alpha);
        for (size_t i = 0; i < family->count; i++) {
            family->items[i].holds |= p_values[i] <= largest;
        }
    }
    free(sorted);
    free(p_values);
    free(noises);
}
