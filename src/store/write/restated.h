/* One run that is saved, printed and tabulated: finding it by its rounded figures, and joining its
 * records so that the outcome doesn't depend on their order. */
#ifndef BENCHDB_STORE_WRITE_RESTATED_H
#define BENCHDB_STORE_WRITE_RESTATED_H

#include "store/write/import.h"
#include "store/write/run_rows.h"

/* The run that this record restates, or that restates it; else 0. If it is the fuller record of
 * several, which had too little in common to meet before, they become one. */
int64_t db_find_restated(struct store *store, const struct source *source, const struct run *run);

/* Makes `from` a part of `into`. Its row stays, as superseded. */
void db_absorb_run(struct store *store, int64_t from, int64_t into);

/* Adds the figures of the run's records, those of the fullest first. With a `key`, only that
 * record's, or with `others` only the rest. */
void db_load_figures(struct store *store, int64_t run_id, const char *key, bool others,
                     struct figures *figures);

/* In place of any that the record had. */
void db_put_figures(struct store *store, const char *key, const struct figures *figures);

/* The highest grade among the run's records other than `key`; INT_MIN if it has none. */
int db_best_grade(struct store *store, int64_t run_id, const char *key);

/* As db_join_run(), where the record or the stored run only restates. A tool's own record takes
 * nothing from those but the user's labels. Among themselves they fill each other's gaps. */
void db_join_restated(struct store *store, int64_t run_id, const struct source *source,
                      const struct run *run);

#endif
