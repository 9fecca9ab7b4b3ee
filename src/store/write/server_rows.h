/* What a run knows of its server: its rows in benchdb_settings and benchdb_server_samples. */
#ifndef BENCHDB_STORE_WRITE_SERVER_ROWS_H
#define BENCHDB_STORE_WRITE_SERVER_ROWS_H

#include "model/run.h"
#include "store/db.h"

/* Stores the run's settings and samples. Each replaces the stored ones, if the run has any. */
void db_put_server_rows(struct store *store, int64_t run_id, const struct run *run);
void db_load_server_rows(struct store *store, int64_t run_id, struct run *run);

#endif
