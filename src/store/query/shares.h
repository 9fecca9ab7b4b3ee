/* The ranking on several threads. */
#ifndef BENCHDB_STORE_QUERY_SHARES_H
#define BENCHDB_STORE_QUERY_SHARES_H

#include "store/store.h"

/* In a large warehouse, puts a TEMP table in the place of the view benchdb_entries. Each of several
 * connections works out its share of the curves. Call it once, after store_ask_ranking(). */
void store_share_ranking(struct store *store);

#endif
