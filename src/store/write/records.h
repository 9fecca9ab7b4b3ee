/* What importing and merging share: which run a record belongs to, and how logs are written. */
#ifndef BENCHDB_STORE_WRITE_RECORDS_H
#define BENCHDB_STORE_WRITE_RECORDS_H

#include "store/write/import.h"
#include "store/write/run_rows.h"

enum { RECORD_UNKNOWN = 0, RECORD_REMOVED = -1 };

/* A run's id, or one of the above: by the record's key, and by its twin of another grade. */
int64_t db_find_record(struct store *store, const struct identity *identity);
int64_t db_find_twin(struct store *store, const struct identity *identity);

/* With a `run_id` of 0, it notes the record as removed. */
void db_put_record(struct store *store, const struct identity *identity, int64_t run_id);

/* Adds what `run` tells to a stored run. */
void db_join_run(struct store *store, int64_t run_id, const struct source *source,
                 const struct run *run, bool is_new_record);

extern const char db_insert_log_sql[];
extern const char db_insert_sample_sql[];
void db_delete_log(struct store *store, int64_t log_id);

#endif
