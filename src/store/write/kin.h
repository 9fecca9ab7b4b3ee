/* Keeps the labels that follow from siblings in step with the stored runs. */
#ifndef BENCHDB_STORE_WRITE_KIN_H
#define BENCHDB_STORE_WRITE_KIN_H

#include "model/run.h"
#include "store/db.h"

/* Notes whose sibling a run is, whenever its row is written. */
void db_put_kin(struct store *store, int64_t run_id, const struct run *run, bool is_new);

/* Drops what siblings have decided about a run, when its names change. */
void db_forget_kin(struct store *store, int64_t run_id);

/* Relabels the runs whose siblings have changed, inside the caller's transaction. */
void db_settle_kin(struct store *store);

#endif
