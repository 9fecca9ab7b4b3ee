/* The one merge: a run from its records.
 *
 * The leader gives the run its figures and its name, and the others fill its gaps. A tool's own
 * record takes nothing from a printed or tabulated one but the user's labels. */
#ifndef BENCHDB_RUNS_MERGE_H
#define BENCHDB_RUNS_MERGE_H

#include "runs/record.h"

/* Makes the leader's run the group's, and sets the group's `said` and `bulk`. */
void group_merge(struct group *group);

/* Makes the run's unknown figures those of `other`, and adds what it lacks of its extra, settings
 * and measures. */
void merge_fill(struct run *run, const struct run *other);

#endif
