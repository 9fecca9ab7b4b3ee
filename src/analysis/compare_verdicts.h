/* Whether each change is more than noise, decided for all rows of a comparison together. */
#ifndef BENCHDB_ANALYSIS_COMPARE_VERDICTS_H
#define BENCHDB_ANALYSIS_COMPARE_VERDICTS_H

#include "analysis/compare.h"
#include "analysis/compare_sides.h"
#include "stats/family.h"

/* One metric at one matched point: a row of the result. */
struct pair {
    const struct side_point *base;
    size_t metric; /* its place in the request */
    char *findings;
    bool is_blind; /* a cache may have served a side's prompts, and the metric would show that */
    /* verdicts_add() fills in the rest. */
    double medians[2];
    size_t counts[2];
    bool within_spread; /* of single runs, by what the tool says of its own repetitions */
};

struct verdicts {
    const struct compare_request *request;
    struct comparison *result;
    struct {
        struct pair *items;
        size_t count;
        size_t capacity;
    } pairs;
    struct family tests;           /* one for each pair, whose kind is its metric */
    size_t compared[MOST_COLUMNS]; /* for each metric, at how many points */
    double log_sums[MOST_COLUMNS];
    size_t log_counts[MOST_COLUMNS];
    size_t zero_counts[MOST_COLUMNS]; /* points that a geometric mean has to leave out */
    /* How many rows each note speaks of. */
    size_t blind;
    size_t untested;
    size_t by_requests;
    size_t by_size;
    size_t unsure_and_large;
};

/* Takes over the pair's findings. `requests` are each side's, where one has a single run. */
void verdicts_add(struct verdicts *verdicts, struct pair pair, const struct sample samples[2],
                  const struct rows requests[2]);

/* Writes the result's rows, means and notes, and frees the pairs. */
void verdicts_conclude(struct verdicts *verdicts);

#endif
