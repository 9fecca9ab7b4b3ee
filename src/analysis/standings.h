/* The ranking in short: a line for each contest, and who wins how often. */
#ifndef BENCHDB_ANALYSIS_STANDINGS_H
#define BENCHDB_ANALYSIS_STANDINGS_H

#include "analysis/ranking.h"

struct standings {
    size_t contests;
    struct rows winners; /* of the contests with rivals: model, workload, winner, figure, load,
                            lead, remark */
    struct rows
        solos; /* of the others, the fastest of each workload first, with set-up and no lead */
    bool models_vary; /* those are not all of one model */
    /* For each set-up that met rivals more than once, the most wins first: set-up, wins, ties,
     * entered, placed, and share, which is the geometric mean of its ratio to the winner where it
     * has a place. */
    struct rows tally;
};

/* Where nobody meets the SLO, the order without it counts. */
struct standings standings_make(const struct ranking *ranking);
void standings_free(struct standings *standings);

/* Who wins most often and by how much, in a sentence or two; NULL with under two such contests. The
 * caller frees it. */
char *standings_tell(const struct standings *standings);

#endif
