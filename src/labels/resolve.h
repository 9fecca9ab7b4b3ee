/* The one resolver: from a run's evidence to its labels, its curve and its point. */
#ifndef BENCHDB_LABELS_RESOLVE_H
#define BENCHDB_LABELS_RESOLVE_H

#include "model/run.h"

/* Rewrites every resolved column of `run`, and its grouping, from its evidence, tool and kind
 * alone. */
void resolve_labels(struct run *run);

#endif
