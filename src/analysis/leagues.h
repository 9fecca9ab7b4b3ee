/* Who wins how often, and by how much. */
#ifndef BENCHDB_ANALYSIS_LEAGUES_H
#define BENCHDB_ANALYSIS_LEAGUES_H

#include "analysis/contest.h"

#include <stdint.h>

#define NOBODY SIZE_MAX

/* A contest in which the leader had a rival. */
struct bout {
    struct contest contest;
    size_t winner; /* its place among the scores; NOBODY for a tie */
};

/* One set-up's results. */
struct score {
    const char *name;
    size_t wins;
    size_t ties;
    size_t entered;
    size_t placed;
    double share; /* the geometric mean of its ratio to the winner, where it has a place */
};

/* Set-ups that have met one another, directly or through a third, in two contests or more. Wins say
 * nothing across leagues, and a side experiment is in none. */
struct league {
    struct bout *bouts;
    size_t bout_count;
    struct score *scores; /* the most wins first */
    size_t score_count;
};

struct leagues {
    struct league *items; /* the one with the most bouts first */
    size_t count;
    size_t capacity;
};

struct leagues leagues_find(const struct ranking *ranking);
void leagues_free(struct leagues *leagues);

/* For the first `most` set-ups that won, tied or came twice: set-up, wins, ties, entered, placed
 * and share. The caller frees them. */
struct rows leagues_tally(const struct leagues *leagues, size_t most);

#endif
