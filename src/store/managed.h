/* What benchdb keeps in a warehouse beside the tables of schema/: the views of sql/views, and the
 * tables, views and triggers of sql/internal, which store figures ahead. All of it can be made
 * again from the runs, so it is replaced whenever its text changes, and needs no migration.
 *
 * A stored table benchdb_X has a view benchdb_live_X, which works out the rows that the table
 * lacks. Triggers delete rows that go out of date, and a writer puts the live rows into the table.
 */
#ifndef BENCHDB_STORE_MANAGED_H
#define BENCHDB_STORE_MANAGED_H

#include "store/db.h"

/* For a reader: whether the name stands for one of benchdb's views, and not for the user's. */
bool db_has_own_view(struct store *store, const char *name);

/* Whether the warehouse has each of the objects as it is built in, or the user has taken its name.
 */
bool db_managed_are_current(struct store *store);

/* Replaces the outdated objects, inside the caller's transaction. The stored tables start empty. */
void db_renew_managed(struct store *store);

/* Makes only the stored tables and the indexes, for a scratch warehouse. */
void db_create_managed_tables(struct store *store);

/* Makes the objects of this type, or the one of this name, again as TEMP ones, in benchdb's own
 * dialect, unless they are. A view comes with those that it rests on. */
void db_create_temp_managed(struct store *store, const char *kind);

/* Likewise for the views whose names stand in `sql`, if the store has TEMP views. Most commands
 * need few, and making all would take longer than a small report. No cursor may be open. */
void db_create_temp_views_of(struct store *store, const char *sql);

/* They leave out what is empty now, so they must not outlast a change of the warehouse. */
void db_drop_temp_views(struct store *store);

/* Whether all the "figures" are stored. */
bool db_is_current(struct store *store, const char *kind);

/* For a reader that sees only stored figures: spares it the live views, which are slow to prepare.
 */
void db_create_empty_live_views(struct store *store);

/* Stores the figures that are missing, inside the caller's transaction. */
void db_store_figures(struct store *store);

#endif
