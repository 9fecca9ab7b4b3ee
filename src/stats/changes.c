/* Three steps. Values that stand far from their neighbours are set aside (Hampel's filter). The
 * rest is cut wherever some stretch of it differs on the two sides (seeded binary segmentation).
 * Then the weakest cut is undone, by Student's t, until every cut that is left is significant.
 * So is a cut beside a level that the other values visit so often that it may be a streak of luck.
 */
#include "stats/changes.h"

#include "base/mem.h"
#include "stats/summary.h"
#include "stats/welch.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { WINDOW = 2 * CHANGES_LEAST_RUN - 1, SHORTEST = 2 * CHANGES_LEAST_RUN };
#define OUTLYING 4.5 /* deviations from the neighbours' median */

/* The values that count, as running sums from their first. */
struct kept {
    size_t *places;
    double *sums;
    double *squares;
    size_t count;
    double noise;
};

/* From the steps between neighbours, so that a change of level hardly counts. */
static double robust_deviation(const double *values, size_t count) {
    double *steps = mem_zeroed(count, sizeof *steps);
    for (size_t i = 1; i < count; i++) {
        steps[i - 1] = fabs(values[i] - values[i - 1]);
    }
    double deviation = stats_median(steps, count - 1) / (0.6745 * M_SQRT2);
    free(steps);
    return deviation;
}

/* Whether most of its neighbours lie far to one side, which is to say that their median does. */
static bool is_outlier(const double *values, size_t count, size_t index, double distance) {
    size_t first = index < WINDOW / 2 ? 0 : index - WINDOW / 2;
    first = first + WINDOW > count ? count - WINDOW : first;
    size_t above = 0;
    size_t below = 0;
    for (size_t i = first; i < first + WINDOW; i++) {
        above += values[i] > values[index] + distance;
        below += values[i] < values[index] - distance;
    }
    return above > WINDOW / 2 || below > WINDOW / 2;
}

static struct kept keep_typical(const double *values, size_t count, double least_noise) {
    struct kept kept = {mem_zeroed(count, sizeof(size_t)), mem_zeroed(count + 1, sizeof(double)),
                        mem_zeroed(count + 1, sizeof(double)), 0,
                        fmax(robust_deviation(values, count), least_noise)};
    for (size_t i = 0; i < count; i++) {
        if (!is_outlier(values, count, i, OUTLYING * kept.noise)) {
            double value = values[i] - values[0];
            kept.sums[kept.count + 1] = kept.sums[kept.count] + value;
            kept.squares[kept.count + 1] = kept.squares[kept.count] + value * value;
            kept.places[kept.count++] = i;
        }
    }
    return kept;
}

/* The sum of the squared distances from the mean. */
static double scatter(const struct kept *kept, size_t first, size_t end) {
    double sum = kept->sums[end] - kept->sums[first];
    return fmax(kept->squares[end] - kept->squares[first] - sum * sum / (double)(end - first), 0);
}

/* How much of the scatter a cut explains. */
static double gain(const struct kept *kept, size_t first, size_t cut, size_t end) {
    double before = (double)(cut - first);
    double after = (double)(end - cut);
    double step = (kept->sums[end] - kept->sums[cut]) / after -
                  (kept->sums[cut] - kept->sums[first]) / before;
    return step * step * before * after / (before + after);
}

struct cut {
    size_t place;
    double gain;
};

static void improve(const struct kept *kept, size_t first, size_t end, struct cut *best) {
    for (size_t place = first + CHANGES_LEAST_RUN; place + CHANGES_LEAST_RUN <= end; place++) {
        double explained = gain(kept, first, place, end);
        *best = explained > best->gain ? (struct cut){place, explained} : *best;
    }
}

/* Shorter stretches are tried too, since a dip that ends again hardly shows in a long one. */
static void propose(const struct kept *kept, size_t first, size_t end, struct changes *cuts) {
    while (end - first >= SHORTEST) {
        struct cut best = {0, (2 * log((double)kept->count) + 2) * kept->noise * kept->noise};
        for (size_t length = end - first; length >= SHORTEST; length /= 2) {
            for (size_t start = first; start + length < end; start += length / 2) {
                improve(kept, start, start + length, &best);
            }
            improve(kept, end - length, end, &best);
        }
        if (!best.place) {
            return;
        }
        propose(kept, first, best.place, cuts);
        LIST_PUSH(cuts)->index = first = best.place;
    }
}

/* The start of level `index`; past the last, the end of that. */
static size_t edge(const struct kept *kept, const struct changes *cuts, size_t index) {
    return !index ? 0 : index <= cuts->count ? cuts->items[index - 1].index : kept->count;
}

/* Moves each cut to its best place between its neighbours, and returns the one with the least t.
 * Leaves the square of each t in its p_value. */
static size_t weakest(const struct kept *kept, struct changes *cuts, double least_noise) {
    double residue = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        struct cut best = {cuts->items[i].index, 0};
        improve(kept, edge(kept, cuts, i), edge(kept, cuts, i + 2), &best);
        cuts->items[i].index = best.place;
    }
    for (size_t i = 0; i <= cuts->count; i++) {
        residue += scatter(kept, edge(kept, cuts, i), edge(kept, cuts, i + 1));
    }
    double variance =
        fmax(residue / (double)(kept->count - cuts->count - 1), least_noise * least_noise);
    size_t least = 0;
    for (size_t i = 0; i < cuts->count; i++) {
        size_t first = edge(kept, cuts, i);
        size_t cut = cuts->items[i].index;
        size_t end = edge(kept, cuts, i + 2);
        double nearby =
            (scatter(kept, first, cut) + scatter(kept, cut, end)) / (double)(end - first - 2);
        cuts->items[i].p_value = gain(kept, first, cut, end) / fmax(variance, nearby);
        least = cuts->items[i].p_value < cuts->items[least].p_value ? i : least;
    }
    return least;
}

static double p_value(const struct kept *kept, const struct changes *cuts, double t_squared) {
    return student_p_value(t_squared, (double)(kept->count - cuts->count - 1)) *
           (double)(kept->count - SHORTEST + 1);
}

/* The chance of at least `hits` in `tries`. */
static double binomial_tail(size_t hits, size_t tries, double chance) {
    double sum = 0;
    for (size_t k = hits; k <= tries; k++) {
        sum += exp(lgamma((double)tries + 1) - lgamma((double)k + 1) -
                   lgamma((double)(tries - k) + 1) + (double)k * log(chance) +
                   (double)(tries - k) * log1p(-chance));
    }
    return sum;
}

static double level_mean(const struct kept *kept, const struct changes *cuts, size_t index) {
    size_t first = edge(kept, cuts, index);
    size_t end = edge(kept, cuts, index + 1);
    return (kept->sums[end] - kept->sums[first]) / (double)(end - first);
}

/* How likely the shorter level beside a cut is to arise somewhere by chance, given how often the
 * values outside it, outliers too, go there. Noise that isn't normal does that: nights that land on
 * either of two machines, say. One other visit is no habit. */
static double chance_of_streak(const double *values, size_t count, const struct kept *kept,
                               const struct changes *cuts, size_t cut) {
    bool is_later =
        2 * edge(kept, cuts, cut + 1) >= edge(kept, cuts, cut) + edge(kept, cuts, cut + 2);
    size_t level = cut + is_later;
    size_t first = kept->places[edge(kept, cuts, level)];
    size_t last = kept->places[edge(kept, cuts, level + 1) - 1];
    double from = level_mean(kept, cuts, cut + !is_later);
    double step = level_mean(kept, cuts, level) - from;
    size_t hits = 0;
    double visits = 0;
    double away = 0;
    bool was_there = false;
    for (size_t i = 0; i < count; i++) {
        bool is_there = (values[i] - values[0] - from) / step > 0.75;
        if (i >= first && i <= last) {
            hits += is_there;
        } else {
            visits += is_there && !was_there;
            away += !is_there;
        }
        was_there = is_there;
    }
    return visits < 2
               ? 0
               : (double)count * binomial_tail(hits, last - first + 1, (visits + 1) / (away + 3));
}

/* The cut that is most likely to be luck; `cuts->count` if none reaches `alpha`. */
static size_t luckiest(const double *values, size_t count, const struct kept *kept,
                       const struct changes *cuts, double alpha) {
    size_t found = cuts->count;
    for (size_t i = 0; i < cuts->count; i++) {
        double chance = chance_of_streak(values, count, kept, cuts, i);
        found = chance >= alpha ? i : found;
        alpha = fmax(alpha, chance);
    }
    return found;
}

struct changes changes_find(const double *values, size_t count, double alpha, double least_noise) {
    struct changes cuts = {0};
    if (count < SHORTEST) {
        return cuts;
    }
    struct kept kept = keep_typical(values, count, least_noise);
    propose(&kept, 0, kept.count, &cuts);
    while (cuts.count) {
        size_t least = weakest(&kept, &cuts, least_noise);
        if (p_value(&kept, &cuts, cuts.items[least].p_value) < alpha) {
            least = luckiest(values, count, &kept, &cuts, alpha);
        }
        if (least == cuts.count) {
            break;
        }
        memmove(&cuts.items[least], &cuts.items[least + 1],
                (--cuts.count - least) * sizeof *cuts.items);
    }
    for (size_t i = 0; i < cuts.count; i++) {
        cuts.items[i] = (struct change){kept.places[cuts.items[i].index],
                                        p_value(&kept, &cuts, cuts.items[i].p_value)};
    }
    free(kept.places);
    free(kept.sums);
    free(kept.squares);
    return cuts;
}
