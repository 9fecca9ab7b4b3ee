/* What a league's winner goes by, where no set-up wins throughout. */
#ifndef BENCHDB_ANALYSIS_SPLIT_H
#define BENCHDB_ANALYSIS_SPLIT_H

#include "analysis/leagues.h"

/* The bouts, in groups that share a model or a workload, or lie on one side of a length. */
struct split {
    const char *column; /* of the ranking; NULL if none tells the winners apart */
    const char *noun;   /* that column, for people */
    double cut;         /* for a length, the last of the lower group; else NaN */
    size_t *favourites; /* for each bout, who wins most in its group; NOBODY if all are ties */
};

/* The caller frees `favourites`. */
struct split split_find(const struct league *league);

#endif
