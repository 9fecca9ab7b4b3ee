/* Repeats until a point's throughput is known well enough. */
#ifndef BENCHDB_COLLECT_SWEEP_STABLE_H
#define BENCHDB_COLLECT_SWEEP_STABLE_H

#include "collect/sweep/jobs.h"

/* Whether the 95% interval of the mean throughput of these finished repeats lies within the
 * sweep's percentage of it. */
bool stable_is_reached(const struct job *point, size_t count);

/* In the group that starts at `first`, spares the pending repeats of each point that is stable.
 * Configs that take turns stop together, after an even number of rounds. */
void stable_spare_repeats(struct jobs *jobs, size_t first);

#endif
