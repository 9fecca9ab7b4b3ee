#include "store/query/files.h"

#include "store/db.h"

struct strings store_files_of_runs(struct store *store, struct run_ids runs) {
    struct text ids = {0};
    for (size_t i = 0; i < runs.count; i++) {
        text_add(&ids, i ? "," : "[");
        text_add_integer(&ids, runs.items[i]);
    }
    text_add(&ids, runs.count ? "]" : "[]");
    sqlite3_stmt *row = DB_QUERY(
        store,
        "WITH chosen AS (SELECT value FROM json_each(?))"
        " SELECT path FROM sources WHERE source_id IN (SELECT source_id FROM benchdb_records WHERE run_id IN chosen"
        " UNION SELECT source_id FROM runs WHERE run_id IN chosen"
        " UNION SELECT source_id FROM gpu_logs WHERE run_id IN chosen) ORDER BY path COLLATE naturally",
        {TEXT(ids.data)});
    struct strings paths = {0};
    while (db_step(store, row)) {
        strings_add(&paths, db_column_text(store, row, 0));
    }
    text_free(&ids);
    return paths;
}
