#include "store/query/census.h"

#include "base/files.h"
#include "store/db.h"

static const char create[] = "CREATE TEMP TABLE IF NOT EXISTS census (run_id INTEGER PRIMARY KEY)";

void census_add_run(struct store *store, int64_t run_id) {
    DB_RUN(store, create);
    DB_RUN(store, "INSERT OR IGNORE INTO temp.census VALUES (?)", {INT(run_id)});
}

void census_add_sources(struct store *store, const int64_t *source_ids, size_t count) {
    DB_RUN(store, create);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && source_ids[end] == source_ids[end - 1] + 1) {
            end++;
        }
        DB_RUN(store,
               "INSERT OR IGNORE INTO temp.census SELECT run_id FROM benchdb_records"
               " WHERE source_id BETWEEN ? AND ? AND held AND run_id NOT NULL",
               {INT(source_ids[first]), INT(source_ids[end - 1])});
    }
}

void census_read_design(struct store *store, const char *study, struct census *census) {
    sqlite3_stmt *row =
        DB_QUERY(store, embedded_text("sql/queries/census_design.sql"), {TEXT(study)});
    for (size_t i = 0; db_step(store, row); i++) {
        if (!i) {
            strings_add(&census->studies, path_name(study));
            strings_add(&census->designs, db_column_text(store, row, 0));
        }
        if (db_column_text(store, row, 1)) {
            *LIST_PUSH(&census->doubts) = (struct doubt){mem_strdup(db_column_text(store, row, 1)),
                                                         mem_strdup(db_column_text(store, row, 2)),
                                                         mem_strdup(db_column_text(store, row, 3)),
                                                         mem_strdup(db_column_text(store, row, 4))};
        }
    }
}

void census_free(struct census *census) {
    for (size_t i = 0; i < census->doubts.count; i++) {
        const struct doubt *doubt = &census->doubts.items[i];
        free(doubt->factor);
        free(doubt->examples);
        free(doubt->reason);
        free(doubt->other_role);
    }
    free(census->doubts.items);
    strings_free(&census->studies);
    strings_free(&census->designs);
    rows_free(&census->list);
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
    if (with_list) {
        db_read_query(store, "census_curves", &census.list);
    }
    return census;
}
