/* Carries out a plan on this machine. */
#ifndef BENCHDB_COLLECT_SWEEP_SWEEP_H
#define BENCHDB_COLLECT_SWEEP_SWEEP_H

#include "collect/attempt.h"
#include "collect/sweep/jobs.h"

/* Runs the jobs that aren't finished, and marks each as it ends. Stops at the first failure. A
 * result gets its name only once it is whole and its sidecars are in place. */
bool sweep_run(const struct sweep_plan *plan, struct jobs *jobs, struct shard shard,
               struct attempt *attempt, struct error *error);

/* What sweep_run() would do. */
void sweep_describe(struct text *out, const struct sweep_plan *plan, const struct jobs *jobs);

#endif
