#include "store/query/request_counts.h"

#include "store/managed.h"

bool store_count_requests(struct store *store, struct error *error) {
    if (DB_INTEGER(store, "SELECT 1 FROM request_totals LIMIT ?", {INT(1)})) {
        db_create_temp_views_of(store, "benchdb_request_counts");
        db_exec(store,
                "PRAGMA query_only = 0;"
                "CREATE TEMP TABLE benchdb_counted AS SELECT * FROM benchdb_request_counts;"
                "CREATE UNIQUE INDEX temp.benchdb_counted_by_run ON benchdb_counted (run_id);"
                "DROP VIEW temp.benchdb_request_counts;"
                "CREATE TEMP VIEW benchdb_request_counts AS SELECT * FROM benchdb_counted;"
                "PRAGMA query_only = 1");
    }
    return store_ok(store, error);
}
