/* Carries out a plan on a Slurm cluster, as a job array with one task a shard. */
#ifndef BENCHDB_COLLECT_SWEEP_SLURM_H
#define BENCHDB_COLLECT_SWEEP_SLURM_H

#include "collect/attempt.h"
#include "collect/sweep/jobs.h"

/* Each task runs `words` (a program and its arguments) with `--shard I/N` added. Waits for them
 * all, cancels them if interrupted, and marks the jobs whose results are there by then. */
bool slurm_run(const struct sweep_plan *plan, struct jobs *jobs, const struct strings *words,
               struct attempt *attempt, struct error *error);

#endif
