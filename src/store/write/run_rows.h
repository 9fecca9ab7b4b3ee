/* Between a `struct run` and its rows in runs, evidence, requests, request_totals and gap_blobs. */
#ifndef BENCHDB_STORE_WRITE_RUN_ROWS_H
#define BENCHDB_STORE_WRITE_RUN_ROWS_H

#include "model/run.h"
#include "store/db.h"

/* Resolves the run's labels, inserts its row and its evidence, and returns its id. */
int64_t db_insert_run(struct store *store, struct run *run, int64_t source_id);

/* The run's columns, `extra_text` and evidence. The caller frees it. */
struct run *db_load_run(struct store *store, int64_t run_id);

/* Resolves the labels of a loaded run again, and writes its columns back. */
void db_update_run(struct store *store, int64_t run_id, struct run *run);

/* Both of those: brings a run in step with its evidence. */
void db_relabel(struct store *store, int64_t run_id);

/* A whole number is bound as an integer. */
struct bind db_bind_of(const struct value *value);

/* Returns whether that changed anything. Without `replace`, evidence of that key and rank stays. */
bool db_put_claim(struct store *store, int64_t run_id, const struct claim *claim, bool replace);

void db_insert_requests(struct store *store, int64_t run_id, const struct run *run);
void db_load_requests(struct store *store, int64_t run_id, struct run *run);
void db_delete_requests(struct store *store, int64_t run_id);

#endif
