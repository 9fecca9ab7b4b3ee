/* From all the records of a warehouse to its runs: every step of this folder, in its order. */
#ifndef BENCHDB_RUNS_WORK_OUT_H
#define BENCHDB_RUNS_WORK_OUT_H

#include "runs/design.h"
#include "runs/record.h"

/* Fills `groups`, whose runs then have their labels, curves and points. A new run gets an id that
 * was set aside for one of its records, or else the one after `*last_id`. False if the design
 * fails. The caller frees the groups and the design either way. */
bool runs_work_out(struct record *records, size_t count, int64_t *last_id, struct groups *groups,
                   struct design *design, struct error *error);

#endif
