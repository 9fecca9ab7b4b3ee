/* The ranking in short: a line for each contest, and who wins how often. */
#ifndef BENCHDB_ANALYSIS_STANDINGS_H
#define BENCHDB_ANALYSIS_STANDINGS_H

#include "analysis/leagues.h"

struct standings {
    const struct ranking *ranking;
    size_t contests;
    bool has_workloads; /* not all contests are of one workload */
    bool has_models;    /* not all contests are of one model */
    const char *noun;   /* for a contest: "case" then, else "workload" */
    /* Of the contests with rivals: model, workload, winner, figure, load, lead, demand takes,
     * remark. */
    struct rows winners;
    size_t rival_models; /* how many models those have */
    /* Of the others, the fastest of each workload first, with set-up in place of winner. */
    struct rows solos;
    bool models_vary; /* those are not all of one model */
    struct leagues leagues;
};

/* Where nobody meets the SLO, the order without it counts. */
struct standings standings_make(const struct ranking *ranking);
void standings_free(struct standings *standings);

/* At most so many of the winners' or solos' lines, in their order: one for each winner, then for
 * each model, then evenly spread. The caller frees them. */
struct rows standings_pick(const struct rows *lines, size_t most);

/* " for MODEL on WORKLOAD" of that row, or as much of it as tells contests apart. */
void standings_add_contest(struct text *out, const struct standings *standings,
                           const struct rows *rows, size_t row);

/* "25%" for 1.25, and "2.5x" from twice on; nothing for NaN. */
void standings_add_lead(struct text *out, double lead);

/* Without its folder or its owner. */
const char *standings_short_model(const char *model);

#endif
