/* Files: which were seen, which runs each holds, and what is superseded. */
#include "base/files.h"
#include "store/write/import.h"
#include "store/write/run_rows.h"

bool store_find_file(struct store *store, const char *path, struct seen_file *seen) {
    bool found = false;
    sqlite3_stmt *row =
        DB_QUERY(store,
                 "SELECT stamp, version, source_id, coalesce(format, '') FROM seen_files AS f"
                 " LEFT JOIN sources USING (source_id) WHERE f.path = ?",
                 {TEXT(path)});
    while (db_step(store, row)) {
        *seen = (struct seen_file){sqlite3_column_int64(row, 0), sqlite3_column_int(row, 1),
                                   sqlite3_column_int64(row, 2), ""};
        snprintf(seen->format, sizeof seen->format, "%s", db_column_text(store, row, 3));
        found = true;
    }
    return found;
}

void store_note_file(struct store *store, const char *path, const struct seen_file *seen) {
    if (seen) {
        DB_RUN(store,
               "REPLACE INTO seen_files (path, stamp, version, source_id) VALUES (?, ?, ?, ?)",
               {TEXT(path), INT(seen->stamp), INT(seen->version), ID(seen->source_id)});
    } else {
        DB_RUN(store, "DELETE FROM seen_files WHERE path = ?", {TEXT(path)});
    }
}

static int64_t find_source(struct store *store, const char *path, bool merged) {
    return DB_INTEGER(store, "SELECT source_id FROM sources WHERE path = ? AND merged = ?",
                      {TEXT(path), INT(merged)});
}

int64_t store_find_source(struct store *store, const char *path) {
    return find_source(store, path, false);
}

void store_open_source(struct store *store, struct source *source) {
    source->id = find_source(store, source->path, source->merged);
    source->is_new = !source->id;
    if (source->id) {
        DB_RUN(
            store,
            "UPDATE sources SET format = ?, imported_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now') WHERE source_id = ?",
            {TEXT(source->format), INT(source->id)});
        return;
    }
    char *folder = path_folder(source->path);
    if (DB_RUN(store,
               "INSERT OR FAIL INTO sources (path, format, imported_at, merged, folder, stem)"
               " VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), ?, ?, ?)",
               {TEXT(source->path), TEXT(source->format), INT(source->merged), TEXT(folder),
                TEXT(source->stem)})) {
        source->id = sqlite3_last_insert_rowid(store->db);
    }
    free(folder);
}

/* While a known file is being read again, store_put_run() marks what it finds with held = 2. */
size_t store_close_source(struct store *store, int64_t source_id, bool whole) {
    DB_RUN(store, "UPDATE holdings SET held = held > ?2 WHERE source_id = ?1",
           {INT(source_id), INT(whole)});
    /* A run that this file has lost, but another still holds, is now that one's. */
    DB_RUN(
        store,
        "UPDATE runs SET (source_id, record) ="
        " (SELECT source_id, record FROM holdings WHERE run_id = runs.run_id AND held ORDER BY source_id LIMIT 1)"
        " WHERE run_id IN (SELECT run_id FROM holdings WHERE source_id = ?1 AND NOT held) AND source_id = ?1"
        " AND EXISTS (SELECT 1 FROM holdings WHERE run_id = runs.run_id AND held)",
        {INT(source_id)});
    return (size_t)DB_RUN(
        store,
        "UPDATE runs SET superseded = 1 WHERE NOT superseded"
        " AND run_id IN (SELECT run_id FROM holdings WHERE source_id = ? AND NOT held)"
        " AND NOT EXISTS (SELECT 1 FROM holdings WHERE run_id = runs.run_id AND held)",
        {INT(source_id)});
}

size_t store_revisit_source(struct store *store, int64_t source_id,
                            const struct evidence *evidence) {
    struct ids runs =
        db_ids(store, DB_QUERY(store, "SELECT run_id FROM holdings WHERE source_id = ? AND held",
                               {INT(source_id)}));
    for (size_t i = 0; i < runs.count; i++) {
        bool changed = false;
        for (size_t j = 0; j < evidence->count; j++) {
            changed |= db_put_claim(store, runs.items[i], &evidence->items[j], true);
        }
        if (changed) {
            db_relabel(store, runs.items[i]);
        }
    }
    free(runs.items);
    return runs.count;
}

char *store_run_path(struct store *store, int64_t run_id) {
    return DB_TEXT(store, "SELECT path FROM runs JOIN sources USING (source_id) WHERE run_id = ?",
                   {INT(run_id)});
}

void store_put_environment(struct store *store, int64_t run_id, const char *profile,
                           const char *document) {
    DB_RUN(store,
           "INSERT OR FAIL INTO environments (profile, document)"
           " VALUES (coalesce((SELECT profile FROM runs WHERE run_id = ?1), ?2), ?3)"
           " ON CONFLICT (profile) DO UPDATE SET document = ?3 WHERE document != ?3",
           {INT(run_id), TEXT(profile), TEXT(document)});
}
