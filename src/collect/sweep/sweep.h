/* Carries out a plan on this machine. */
#ifndef BENCHDB_COLLECT_SWEEP_SWEEP_H
#define BENCHDB_COLLECT_SWEEP_SWEEP_H

#include "collect/attempt.h"
#include "collect/sweep/jobs.h"

/* Runs the pending jobs, and those that a search adds. Stops at the first failure. */
bool sweep_run(struct jobs *jobs, struct shard shard, struct attempt *attempt, struct error *error);

/* What sweep_run() would do. */
void sweep_describe(struct text *out, const struct jobs *jobs);

#endif
