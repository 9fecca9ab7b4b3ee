#include "store/query/census.h"

#include "store/managed.h"

static const char create[] = "CREATE TEMP TABLE IF NOT EXISTS census (run_id INTEGER PRIMARY KEY)";

void census_add_run(struct store *store, int64_t run_id) {
    DB_RUN(store, create);
    DB_RUN(store, "INSERT OR IGNORE INTO temp.census VALUES (?)", {INT(run_id)});
}

void census_add_sources(struct store *store, const int64_t *source_ids, size_t count) {
    struct text list = {0};
    text_add(&list, "[");
    for (size_t i = 0; i < count; i++) {
        text_add(&list, i ? "," : "");
        text_add_integer(&list, source_ids[i]);
    }
    text_add(&list, "]");
    DB_RUN(store, create);
    DB_RUN(
        store,
        "INSERT OR IGNORE INTO temp.census"
        " SELECT run_id FROM json_each(?) CROSS JOIN benchdb_records ON source_id = value AND held",
        {TEXT(list.data)});
    text_free(&list);
}

bool census_is_scattered(const struct census *census) {
    return census->single > 2 && 2 * census->single > census->curves;
}

struct census census_take(struct store *store, bool with_list) {
    struct census census = {0};
    size_t *counts[] = {&census.runs, &census.curves, &census.single, &census.warnings,
                        &census.warned_runs};
    DB_RUN(store, create);
    sqlite3_stmt *row = DB_QUERY(store, embedded_text("sql/queries/census.sql"));
    while (db_step(store, row)) {
        for (int i = 0; i < (int)COUNT(counts); i++) {
            *counts[i] = (size_t)sqlite3_column_int64(row, i);
        }
    }
    if (with_list || census_is_scattered(&census)) {
        db_renew_names(store);
        db_read_query(store, "census_curves", &census.list);
    }
    return census;
}
