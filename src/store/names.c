/* Keeps the table benchdb_names, whose rows come from src/labels and not from a view. */
#include "labels/curve.h"
#include "store/managed.h"

void db_store_names(struct store *store) {
    struct rows labels = {0};
    db_read_query(store, "series_labels", &labels);
    size_t count = rows_count(&labels);
    struct curve_name *names = curve_name_all(&labels);
    db_exec(store, "DELETE FROM benchdb_names");
    for (size_t i = 0; i < count; i++) {
        DB_RUN(store, "INSERT INTO benchdb_names VALUES (?, ?, ?, ?)",
               {INT(rows_number(&labels, names[i].row, "series_id")), TEXT(names[i].model),
                TEXT(names[i].workload), TEXT(names[i].setup.data)});
    }
    curve_free_names(names, count);
    rows_free(&labels);
}

void db_renew_names(struct store *store) {
    if (!db_is_current(store, "names")) {
        db_store_names(store);
        db_exec(store, "INSERT INTO benchdb_current VALUES ('names')");
    }
}
