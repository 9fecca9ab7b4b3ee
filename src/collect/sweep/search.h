/* The search for the highest load that meets the SLO: double until a load fails, then bisect. Each
 * step follows from the results so far, so a search resumes by taking its steps again. */
#ifndef BENCHDB_COLLECT_SWEEP_SEARCH_H
#define BENCHDB_COLLECT_SWEEP_SEARCH_H

#include "collect/sweep/jobs.h"

/* `given` is the user's, or 0. */
double search_first_load(const struct workload *workload, double given);

/* A first rate that keeps a few requests in flight, on a server that takes so long for one. */
double search_guess_rate(const struct workload *workload, double lone_request_s);

/* The rates that a guess can be, from the lowest up; NaN past the last. */
double search_possible_guess(const struct workload *workload, size_t index);

/* These take the group that starts at `first`, which has no pending job. */

/* NaN once the search is over. */
double search_next_load(const struct jobs *jobs, size_t first);

/* What it found, as a sentence. The caller frees it. */
char *search_conclusion(const struct jobs *jobs, size_t first);

#endif
