/* The one resolver: from a run's evidence to its labels, its curve and its point. */
#ifndef BENCHDB_LABELS_RESOLVE_H
#define BENCHDB_LABELS_RESOLVE_H

#include "model/run.h"

struct grouping {
    char curve[KEY_TEXT_SIZE];
    char point[KEY_TEXT_SIZE];
};

/* Rewrites every resolved column of `run` from its evidence, tool and kind alone. */
struct grouping resolve_labels(struct run *run);

#endif
