#include "store/query/shares.h"

#include "base/parallel.h"
#include "store/managed.h"
#include "store/query/selection.h"

/* So many runs are worth a connection, and so many requests take as long as a run. */
enum { MANY_RUNS = 4096, REQUESTS_A_RUN = 4 };

struct stores {
    struct store **items;
    size_t count;
    size_t capacity;
};

/* Both have a TEMP table of that name. */
static void copy_rows(struct store *from, struct store *into, const char *table) {
    char *select = text_format("SELECT * FROM temp.%s", table);
    sqlite3_stmt *rows = DB_QUERY(from, db_keep_sql(from, select));
    struct text insert = {0};
    text_addf(&insert, "INSERT INTO temp.%s VALUES (?", table);
    for (int i = 1; i < sqlite3_column_count(rows); i++) {
        text_add(&insert, ", ?");
    }
    text_add(&insert, ")");
    db_copy_rows(from, rows, into, DB_QUERY(into, db_keep_sql(into, insert.data)));
}

/* The selection and the question stand in TEMP objects, so with those it answers as `store` does.
 */
static void copy_temp_objects(struct store *store, struct store *twin) {
    db_add_selected(twin, store->selection);
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT name, type = 'table', iif(type = 'index', replace(sql, 'INDEX ', 'INDEX temp.'),"
        " 'CREATE TEMP' || substr(sql, length('CREATE '))) FROM sqlite_temp_master WHERE sql NOT NULL");
    while (db_step(store, row)) {
        db_exec(twin, db_column_text(store, row, 2));
        if (sqlite3_column_int(row, 1) && !db_failed(store)) {
            copy_rows(store, twin, db_column_text(store, row, 0));
        }
    }
}

static void work_out_share(void *context, size_t index) {
    const struct stores *stores = context;
    struct store *store = stores->items[index];
    store->share = (struct share_of){index, stores->count};
    db_exec(store, "CREATE TEMP TABLE benchdb_shared AS SELECT * FROM benchdb_entries");
    store->share = (struct share_of){0};
}

void store_share_ranking(struct store *store) {
    size_t work = (size_t)DB_INTEGER(
        store,
        "SELECT (SELECT max(run_id) FROM main.runs) + (SELECT total(sent) FROM request_totals) / ?",
        {INT(REQUESTS_A_RUN)});
    struct stores stores = {0};
    *LIST_PUSH(&stores) = store;
    for (struct store *twin; stores.count < parallel_jobs() && stores.count * MANY_RUNS < work &&
                             (twin = db_open_twin(store));) {
        *LIST_PUSH(&stores) = twin;
    }
    if (stores.count > 1) {
        db_create_temp_views_of(store, "benchdb_entries");
        db_exec(store, "PRAGMA query_only = 0");
        for (size_t i = 1; i < stores.count; i++) {
            copy_temp_objects(store, stores.items[i]);
        }
        parallel_for(stores.count, 1, work_out_share, &stores);
        for (size_t i = 1; i < stores.count; i++) {
            copy_rows(stores.items[i], store, "benchdb_shared");
            (void)store_ok(stores.items[i], &store->error);
            store_close(stores.items[i]);
        }
        db_exec(
            store,
            "DROP VIEW temp.benchdb_entries; CREATE INDEX temp.benchdb_shared_in_order ON benchdb_shared (series_id);"
            "CREATE TEMP VIEW benchdb_entries AS SELECT * FROM benchdb_shared ORDER BY series_id;"
            "PRAGMA query_only = 1");
    }
    free(stores.items);
}
