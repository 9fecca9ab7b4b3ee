/* Statistics against sorting and against tables, and gaps there and back. */
#include "unit.h"

#include "model/gaps.h"
#include "stats/summary.h"
#include "stats/welch.h"

#include <math.h>

static int ascending(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return difference < 0 ? -1 : difference > 0;
}

static void selection_gives_what_sorting_gives(void **state) {
    (void)state;
    static const double levels[STAT_COUNT] = {0, 0.5, 0, 0.9, 0.95, 0.99};
    for (int round = 0; round < 400; round++) {
        size_t count = 1 + random_below(round % 2 ? 12 : 20000);
        double *values = mem_zeroed(count, sizeof(double));
        for (size_t i = 0; i < count; i++) { /* with ties, with outliers, and on both sides of 0 */
            values[i] = round % 3 == 0   ? (double)random_below(5) - 2
                        : round % 3 == 1 ? 1 / (random_share() + 1e-9)
                                         : random_share() - 0.5;
        }
        double statistics[STAT_COUNT] = {7, NAN, 7, NAN, NAN, NAN};
        stats_fill(values, count, statistics);
        qsort(values, count, sizeof(double), ascending);
        for (size_t i = 0; i < STAT_COUNT; i++) {
            double place = levels[i] * (double)(count - 1);
            double below = values[(size_t)floor(place)];
            assert_true(statistics[i] == (levels[i] > 0
                                              ? below + (values[(size_t)ceil(place)] - below) *
                                                            (place - floor(place))
                                              : 7));
        }
        free(values);
    }
}

static void deviation_is_the_populations(void **state) {
    (void)state;
    static const double values[] = {2, 4, 4, 4, 5, 5, 7, 9, 5};
    assert_true(stats_mean(values, 9) == 5 && stats_deviation(values, 8) == 2 &&
                isnan(stats_quantile(values, 0, 0.5)));
}

static void welch_meets_the_t_table(void **state) {
    (void)state;
    /* Logarithms of -1, 0 and 1 on both sides give 4 degrees of freedom, and an error of sqrt(2/3).
     */
    static const double table[][2] = {{0.7407, 0.5}, {2.7764, 0.05}, {4.6041, 0.01}};
    const double base[] = {exp(-1), 1, exp(1)};
    for (size_t i = 0; i < COUNT(table); i++) {
        double shift = exp(table[i][0] * sqrt(2.0 / 3));
        const double shifted[] = {base[0] * shift, base[1] * shift, base[2] * shift};
        assert_true(fabs(welch_on_logarithms(base, 3, shifted, 3) / table[i][1] - 1) < 1e-3);
    }
    assert_true(isnan(welch_on_logarithms(base, 1, base, 3)) &&
                isnan(welch_on_logarithms((double[]){0, 1}, 2, base, 3)));
    assert_true(welch_on_logarithms((double[]){2, 2}, 2, (double[]){3, 3}, 2) == 0);
}

static void gaps_come_back_and_damage_is_seen(void **state) {
    (void)state;
    static const size_t counts[] = {2, 0, 1};
    struct blob blob = gaps_pack(counts, 3, (double[]){0.0004, 12.3456, 9e9});
    struct unpacked_gaps gaps;
    assert_true(gaps_unpack(blob.bytes, blob.length, &gaps));
    assert_int_equal(gaps.requests, 3);
    assert_memory_equal(gaps.counts, ((uint64_t[]){2, 0, 1}), 3 * sizeof(uint64_t));
    assert_memory_equal(gaps.microseconds, ((uint64_t[]){0, 12346, 9000000000000}),
                        3 * sizeof(uint64_t));
    free(gaps.storage);
    for (size_t length = 0; length < blob.length; length++) {
        assert_false(gaps_unpack(blob.bytes, length, &gaps));
    }
    free(blob.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selection_gives_what_sorting_gives),
        cmocka_unit_test(deviation_is_the_populations),
        cmocka_unit_test(welch_meets_the_t_table),
        cmocka_unit_test(gaps_come_back_and_damage_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
