/* The one matcher: which records are one run. The outcome depends only on which records there are.
 *
 *   1. Equal records are one run if their files are copies, or if their digits are telling.
 *   2. A tool's own records are one run if they are twins: a result and its processed row, or
 *      a result that was saved again.
 *   3. A printed or tabulated record joins the run whose figures lie within its rounding, if
 *      chance can't explain that.
 *
 * Labels may forbid a join, as runs/agreement.h says. Two places of the runs/ layout are never one
 * run, and two records of one file are only if nothing tells them apart. */
#ifndef BENCHDB_RUNS_MATCH_H
#define BENCHDB_RUNS_MATCH_H

#include "runs/record.h"

/* Sets each record's `group`. Groups come in the order of their first records. A record that no
 * file holds is matched only if its run was removed, to keep that run away; the others are grouped
 * by the run that they belonged to. */
struct groups match_records(struct record *records, size_t count);

#endif
