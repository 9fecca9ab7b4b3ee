/* The filters as SQL, for readers and for the commands that change selected runs. */
#ifndef BENCHDB_STORE_QUERY_SELECTION_H
#define BENCHDB_STORE_QUERY_SELECTION_H

#include "store/db.h"
#include "store/query/query.h"

/* Makes the selection's values available to SQL, and checks that its profile exists. */
void db_use_selection(struct store *store, const struct selection *selection);

/* Adds " AND ..." for each filter on the columns of runs. */
void db_add_run_filters(struct text *sql, const struct selection *selection, bool with_where);

/* Adds " AND (...)", such that a comment at its end can't swallow the bracket. */
void db_add_where(struct text *sql, const char *where);

/* Prepares exactly one statement that only reads, without caching it; or fails the store. */
sqlite3_stmt *db_prepare_reading(struct store *store, const char *sql);

#endif
