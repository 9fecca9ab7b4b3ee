/* The design of the experiments: which runs lie on one curve, and which are repeats of one point.
 */
#ifndef BENCHDB_RUNS_DESIGN_H
#define BENCHDB_RUNS_DESIGN_H

#include "model/run.h"

/* What the design says beyond each run's labels. Starts as {0}. */
struct design {
    size_t runs;
};

/* Sets each run's labels and its `grouping`. The outcome doesn't depend on the order of the runs,
 * or on an earlier call. */
bool design_runs(struct run **runs, size_t count, struct design *design, struct error *error);

void design_free(struct design *design);

#endif
