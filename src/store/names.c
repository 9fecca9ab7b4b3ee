/* Keeps the table benchdb_names, whose rows come from src/labels and not from a view. */
#include "labels/series.h"
#include "store/managed.h"
#include "store/query/query.h"

bool db_names_are_current(struct store *store) {
    return DB_INTEGER(store, "SELECT count(*) FROM main.benchdb_named");
}

void db_store_names(struct store *store) {
    char *sql = template_expand(embedded_text("sql/queries/series_labels.sql"), SQL_NATIVE);
    struct rows labels = {0};
    struct cursor *cursor = store_open_sql(store, sql, &(struct error){0});
    if (cursor) {
        cursor_fetch(cursor, &labels, SIZE_MAX);
    }
    cursor_close(cursor);
    free(sql);
    size_t count = rows_count(&labels);
    struct series_name *names = series_name_all(&labels);
    db_exec(store, "DELETE FROM benchdb_names");
    for (size_t i = 0; i < count; i++) {
        DB_RUN(store, "INSERT INTO benchdb_names VALUES (?, ?, ?, ?)",
               {INT(rows_number(&labels, names[i].row, "series_id")), TEXT(names[i].model),
                TEXT(names[i].workload), TEXT(names[i].setup.data)});
    }
    series_free_names(names, count);
    rows_free(&labels);
}
