/* What carries over from the stored runs to those that are worked out anew: ids, what the user has
 * said, and removals. */
#ifndef BENCHDB_RUNS_LINEAGE_H
#define BENCHDB_RUNS_LINEAGE_H

#include "runs/overlaps.h"

/* For a file that is read again: finds the earlier record that each new one takes the place of.
 * That is an equal one, or else one with the same load and figures, as when a table has gained a
 * column. Returns it, or NULL, for each of `later`. The caller frees the list. */
struct record **lineage_predecessors(struct record_list earlier, struct record_list later);

/* Before matching: gives a new record the run of an equal one that its file has lost. */
void lineage_adopt(struct record *records, size_t count);

/* Sets each group's state. A run stays removed while any of its records is, unless another of them
 * belongs to a stored run: an import never deletes one. */
void lineage_set_states(struct groups *groups);

/* Gives each group its run's id. New ones are taken from `*last_id` on. Groups of lost records
 * whose run lives on are emptied. */
void lineage_set_ids(struct groups *groups, int64_t *last_id);

#endif
