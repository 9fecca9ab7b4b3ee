#include "stats/summary.h"

#include "base/mem.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { BUCKET_BITS = 12, BUCKETS = 1 << BUCKET_BITS, FEW = 256 };

/* Four running sums, so that the additions don't wait for each other. */
static double sum_powers(const double *values, size_t count, double centre, bool squared) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            double term = values[i + lane] - centre;
            sums[lane] += squared ? term * term : term;
        }
    }
    for (; i < count; i++) {
        sums[0] += squared ? (values[i] - centre) * (values[i] - centre) : values[i] - centre;
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double stats_mean(const double *values, size_t count) {
    return count ? sum_powers(values, count, 0, false) / (double)count : NAN;
}

double stats_deviation(const double *values, size_t count) {
    return count ? sqrt(sum_powers(values, count, stats_mean(values, count), true) / (double)count)
                 : NAN;
}

/* An integer that sorts as the double does. */
static inline uint64_t sort_key(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ ((0 - (bits >> 63)) | (uint64_t)1 << 63);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void stats_sort(double *values, size_t count) {
    qsort(values, count, sizeof(double), compare);
}

/* The values at the given ranks, without sorting them all: counts them into buckets by their
 * leading bits, and looks further only in the buckets that hold a wanted rank. */
static void select_ranks(const double *values, size_t count, const size_t *ranks, size_t wanted,
                         double *found) {
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = sort_key(values[i]);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    if (count <= FEW || low == high) {
        size_t kept = low == high ? 1 : count;
        double sorted[FEW];
        memcpy(sorted, values, kept * sizeof(double));
        stats_sort(sorted, kept);
        for (size_t i = 0; i < wanted; i++) {
            found[i] = sorted[kept == 1 ? 0 : ranks[i]];
        }
        return;
    }
    int span = 64 - __builtin_clzll(high - low);
    int shift = span > BUCKET_BITS ? span - BUCKET_BITS : 0;
    size_t *sizes = mem_zeroed(BUCKETS, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        sizes[(sort_key(values[i]) - low) >> shift]++;
    }
    struct part {
        double *members;
        size_t count;
        size_t first; /* of its ranks */
    } parts[2 * STAT_COUNT + 1] = {{0}};
    unsigned char part_of[BUCKETS] = {0}; /* from 1 */
    size_t inner[2 * STAT_COUNT];
    size_t used = 0;
    for (size_t i = 0, bucket = 0, before = 0; i < wanted; i++) {
        while (before + sizes[bucket] <= ranks[i]) {
            before += sizes[bucket++];
        }
        if (!part_of[bucket]) {
            parts[used++] = (struct part){mem_zeroed(sizes[bucket], sizeof(double)), 0, i};
            part_of[bucket] = (unsigned char)used;
        }
        inner[i] = ranks[i] - before;
    }
    parts[used].first = wanted;
    for (size_t i = 0; i < count; i++) {
        size_t number = part_of[(sort_key(values[i]) - low) >> shift];
        if (number) {
            parts[number - 1].members[parts[number - 1].count++] = values[i];
        }
    }
    for (struct part *part = parts; part < parts + used; part++) {
        select_ranks(part->members, part->count, inner + part->first, part[1].first - part->first,
                     found + part->first);
        free(part->members);
    }
    free(sizes);
}

/* `levels` ascend, and there are at most STAT_COUNT. */
static void quantiles(const double *values, size_t count, const double *levels, size_t wanted,
                      double *results) {
    size_t ranks[2 * STAT_COUNT] = {0};
    size_t places[STAT_COUNT];
    size_t distinct = 0;
    for (size_t i = 0; i < wanted; i++) {
        size_t below = (size_t)(levels[i] * (double)(count - 1));
        for (size_t rank = below; rank <= below + 1 && rank < count; rank++) {
            if (!distinct || rank > ranks[distinct - 1]) {
                ranks[distinct++] = rank;
            }
        }
        places[i] = distinct - 1 - (below + 1 < count);
    }
    double found[2 * STAT_COUNT] = {0};
    select_ranks(values, count, ranks, distinct, found);
    for (size_t i = 0; i < wanted; i++) {
        double share = fmod(levels[i] * (double)(count - 1), 1);
        double lower = found[places[i]];
        results[i] = share > 0 ? lower + (found[places[i] + 1] - lower) * share : lower;
    }
}

double stats_ranked(const double *values, size_t count, size_t rank) {
    double found = NAN;
    select_ranks(values, count, &rank, 1, &found);
    return found;
}

double stats_quantile(const double *values, size_t count, double q) {
    double result = NAN;
    if (count) {
        quantiles(values, count, &q, 1, &result);
    }
    return result;
}

double stats_median(double *values, size_t count) {
    enum { A_HANDFUL = 16 };
    if (count > A_HANDFUL) {
        double middle[2];
        select_ranks(values, count, (size_t[]){(count - 1) / 2, count / 2}, 2, middle);
        return (middle[0] + middle[1]) / 2;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j && values[j - 1] > values[j]; j--) {
            double larger = values[j - 1];
            values[j - 1] = values[j];
            values[j] = larger;
        }
    }
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

void stats_fill(const double *values, size_t count, double statistics[STAT_COUNT]) {
    static const double level_of[STAT_COUNT] = {
        [STAT_MEDIAN] = 0.5, [STAT_P90] = 0.9, [STAT_P95] = 0.95, [STAT_P99] = 0.99};
    if (!count) {
        return;
    }
    double levels[STAT_COUNT];
    size_t wanted = 0;
    for (size_t i = 0; i < STAT_COUNT; i++) {
        if (level_of[i] > 0 && isnan(statistics[i])) {
            levels[wanted++] = level_of[i];
        }
    }
    double results[STAT_COUNT] = {0};
    if (wanted) {
        quantiles(values, count, levels, wanted, results);
    }
    for (size_t i = 0, next = 0; i < STAT_COUNT; i++) {
        if (isnan(statistics[i])) {
            statistics[i] = level_of[i] > 0  ? results[next++]
                            : i == STAT_MEAN ? stats_mean(values, count)
                                             : stats_deviation(values, count);
        }
    }
}
