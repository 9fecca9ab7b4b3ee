/* For a reader that goes through many views, each of which would count the requests again. */
#ifndef BENCHDB_STORE_QUERY_REQUEST_COUNTS_H
#define BENCHDB_STORE_QUERY_REQUEST_COUNTS_H

#include "store/query/query.h"

/* Counts the selected runs' requests against the SLO, once for all later reads. It comes after
 * store_select(). */
bool store_count_requests(struct store *store, struct error *error);

#endif
