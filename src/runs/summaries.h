/* Rows of a table that hold the mean or the median of a point's repeats, or of the rows of another
 * file that have its labels. Such a row restates those runs, and is no run beside them. */
#ifndef BENCHDB_RUNS_SUMMARIES_H
#define BENCHDB_RUNS_SUMMARIES_H

#include "runs/record.h"

/* Whether the groups have a row that might be one. */
bool summaries_are_possible(const struct groups *groups);

/* Marks such rows' groups as GROUP_SUMMARY. The runs of the current and the removed groups must
 * have their points. */
void summaries_mark(struct groups *groups);

#endif
