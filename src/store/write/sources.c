/* Files and folders: which were seen, and how they stood. */
#include "store/write/sources.h"

#include "base/files.h"
#include "read/timestamp.h"
#include "store/write/ledger.h"

#include <time.h>

bool store_has_sources(struct store *store) {
    return DB_INTEGER(store, "SELECT 1 FROM sources");
}

bool store_find_file(struct store *store, const char *path, struct seen_file *seen) {
    *seen = (struct seen_file){0};
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT stamp, own_stamp, version, source_id, format, length(CAST(study AS BLOB)) FROM sources"
        " LEFT JOIN benchdb_files USING (source_id) WHERE path = ? AND merged = 0",
        {TEXT(path)});
    while (db_step(store, row)) {
        *seen =
            (struct seen_file){.state = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                         sqlite3_column_int(row, 2)},
                               .source_id = sqlite3_column_int64(row, 3),
                               .study_length = (size_t)sqlite3_column_int64(row, 5)};
        sqlite3_snprintf(sizeof seen->format, seen->format, "%s", db_column_text(store, row, 4));
    }
    row = seen->state.stamp
              ? NULL
              : DB_QUERY(store, "SELECT stamp, version FROM benchdb_skipped WHERE path = ?",
                         {TEXT(path)});
    while (db_step(store, row)) {
        seen->state.stamp = sqlite3_column_int64(row, 0);
        seen->state.version = sqlite3_column_int(row, 1);
        seen->skipped = true;
    }
    return seen->source_id || seen->skipped;
}

bool store_has_folder(struct store *store, const char *folder) {
    return DB_INTEGER(store, "SELECT 1 FROM benchdb_folders WHERE path = ?", {TEXT(folder)});
}

void store_note_folder(struct store *store, const char *folder) {
    DB_RUN(store, "INSERT OR IGNORE INTO benchdb_folders VALUES (?)", {TEXT(folder)});
}

int64_t db_find_source(struct store *store, const char *path, bool merged) {
    return DB_INTEGER(store, "SELECT source_id FROM sources WHERE path = ? AND merged = ?",
                      {TEXT(path), INT(merged)});
}

void store_note_skipped(struct store *store, const char *path, struct file_state state,
                        bool emptied) {
    int64_t source_id = db_find_source(store, path, false);
    if (source_id) {
        DB_RUN(
            store,
            "UPDATE benchdb_files SET stamp = NULL, content = iif(?2, NULL, content) WHERE source_id = ?1",
            {INT(source_id), INT(emptied)});
    }
    if (source_id && emptied &&
        DB_RUN(store, "UPDATE benchdb_records SET held = 0 WHERE source_id = ? AND held",
               {INT(source_id)})) {
        ledger_of(store)->changed = true;
    }
    if (state.stamp) {
        DB_RUN(store, "REPLACE INTO benchdb_skipped VALUES (?, ?, ?)",
               {TEXT(path), INT(state.stamp), INT(state.version)});
    } else {
        DB_RUN(store, "DELETE FROM benchdb_skipped WHERE path = ?", {TEXT(path)});
    }
}

bool store_open_source(struct store *store, struct source *source) {
    char now[TIMESTAMP_TEXT_SIZE];
    timestamp_format((struct timestamp){(double)time(NULL), true}, now);
    source->id = source->id || !source->may_be_known
                     ? source->id
                     : db_find_source(store, source->path, source->merged);
    if (source->id) {
        DB_RUN(store, "UPDATE sources SET format = ?, imported_at = ? WHERE source_id = ?",
               {TEXT(source->format), TEXT(now), INT(source->id)});
        return true;
    }
    char *folder = path_folder(source->path);
    if (DB_RUN(
            store,
            "INSERT OR FAIL INTO sources (path, format, imported_at, merged, folder, stem) VALUES (?, ?, ?, ?, ?, ?)",
            {TEXT(source->path), TEXT(source->format), TEXT(now), INT(source->merged), TEXT(folder),
             TEXT(source->stem)})) {
        source->id = sqlite3_last_insert_rowid(store->db);
    }
    free(folder);
    return false;
}

struct file_history db_file_history(struct store *store, int64_t source_id) {
    struct file_history history = {0};
    sqlite3_stmt *row =
        DB_QUERY(store, "SELECT content, turn, place FROM benchdb_files WHERE source_id = ?",
                 {INT(source_id)});
    while (db_step(store, row)) {
        history = (struct file_history){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                        mem_strdup(db_column_text(store, row, 2))};
    }
    return history;
}

void db_note_file(struct store *store, const struct source *source, struct file_history history) {
    DB_RUN(store, "REPLACE INTO benchdb_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           {INT(source->id), ID(source->state.stamp), ID(source->state.own_stamp),
            INT(source->state.version), ID(history.content), INT(history.turn), TEXT(source->study),
            TEXT(history.place)});
    if (source->may_be_known && !source->merged) {
        DB_RUN(store, "DELETE FROM benchdb_skipped WHERE path = ?", {TEXT(source->path)});
    }
}

int64_t store_first_turn(struct store *store, size_t count) {
    return DB_INTEGER(store, "SELECT min(min(turn), 0) FROM benchdb_files") - (int64_t)count;
}

size_t store_revisit_source(struct store *store, int64_t source_id, const struct evidence *flags) {
    if (flags->count) {
        struct ledger *ledger = ledger_of(store);
        *map_at(&ledger->flagged_files, (uint64_t)source_id) = 1;
        ledger->flags = flags;
        ledger->changed = true;
    }
    return (size_t)DB_INTEGER(
        store,
        "SELECT count(DISTINCT r.run_id) FROM benchdb_records AS r CROSS JOIN benchdb_runs USING (run_id)"
        " WHERE source_id = ? AND held",
        {INT(source_id)});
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
