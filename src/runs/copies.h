/* Files that are copies of one another. Their equal records are one run however few digits they
 * have, while an equal row in another table may be another set-up's. */
#ifndef BENCHDB_RUNS_COPIES_H
#define BENCHDB_RUNS_COPIES_H

#include "runs/overlaps.h"

/* Calls `found` for each record of a file that another file has whole, alone or at its start, with
 * the equal record there. */
void copies_find(struct record_list records, overlap_found *found, void *context);

#endif
