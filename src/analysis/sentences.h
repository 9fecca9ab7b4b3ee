/* One contest, in sentences. */
#ifndef BENCHDB_ANALYSIS_SENTENCES_H
#define BENCHDB_ANALYSIS_SENTENCES_H

#include "analysis/contest.h"

enum telling {
    TELL_ALL,   /* the text stands by itself */
    TELL_RESULT /* without the SLO's limits and what to measure, which the brief says once */
};

/* Names the winner and its margin, or else what broke and who leads without the SLO; then what is
 * uncertain. The caller frees it. */
char *tell_contest(const struct contest *contest, enum telling how);

/* Its parts. The first two go on from "For MODEL on WORKLOAD, ". */
void tell_winner(struct text *out, const struct contest *contest, enum telling how);
void tell_no_winner(struct text *out, const struct contest *contest, enum telling how);
void tell_slo(struct text *out, const struct contest *contest, enum telling how);

/* Sentences, each after a space, on the measurement that could change the winner, with its command;
 * nothing if the estimates know of none. */
void tell_upset(struct text *out, const struct contest *contest);

#endif
