/* The filters as SQL, for readers and for the commands that change selected runs. */
#ifndef BENCHDB_STORE_QUERY_SELECTION_H
#define BENCHDB_STORE_QUERY_SELECTION_H

#include "store/db.h"
#include "store/query/query.h"

/* Makes the selection's values available to SQL, and checks that its profile exists. */
void db_use_selection(struct store *store, const struct selection *selection);

/* Only registers the functions that the TEMP views of a selection call. */
void db_add_selected(struct store *store, const struct selection *selection);

/* Whether it may take some of a point's runs and leave others, not counting its `where`. */
bool selection_splits_points(const struct selection *selection);

/* Adds " AND ..." for one filter that is given. `prefix` stands before the column's name. */
void db_add_label_filter(struct text *sql, const struct selection *selection, enum filter filter,
                         const char *prefix);

/* Adds " AND ..." for each filter on the columns of runs. */
void db_add_run_filters(struct text *sql, const struct selection *selection, bool with_where);

/* Adds " AND (...)", such that a comment at its end can't swallow the bracket. */
void db_add_where(struct text *sql, const char *where);

/* Prepares exactly one statement that only reads, without caching it; or fails the store. */
sqlite3_stmt *db_prepare_reading(struct store *store, const char *sql);

/* Runs exactly one statement, which may hold a condition of the user's. */
void db_run_one(struct store *store, const char *sql);

#endif
