/* GPU logs and the runs that they belong to. A log is known by its samples and its run together:
 * a copied tree adds nothing, but two runs may have logs that happen to be equal. */
#include "base/files.h"
#include "store/write/ledger.h"
#include "store/write/sources.h"

const char db_insert_log_sql[] =
    "INSERT OR FAIL INTO gpu_logs (log_key, source_id, run_id, gpu_name, started_at) VALUES (?, ?, ?, ?, ?)";
const char db_insert_sample_sql[] =
    "INSERT OR FAIL INTO gpu_samples (log_id, source_id, run_id, gpu, sampled_at, temperature_c, power_w, sm_mhz,"
    " utilization_pct, memory_mib, throttle_reasons, counted) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

/* Most warehouses have no GPU log, and so never need this index. */
static const char index_stems[] =
    "CREATE INDEX IF NOT EXISTS benchdb_sources_by_stem ON sources (folder, stem)";

#define HELD_RUNS                                                                                       \
    " FROM sources CROSS JOIN benchdb_records USING (source_id) CROSS JOIN benchdb_runs USING (run_id)" \
    " WHERE NOT merged AND held AND folder = ?"

int64_t store_find_log_run(struct store *store, const struct source *source,
                           const struct gpu_log *log, bool or_only_run) {
    char *folder = path_folder(source->path);
    char key[KEY_TEXT_SIZE];
    gpu_log_key(log, key);
    DB_RUN(store, index_stems);
    int64_t run_id =
        DB_INTEGER(store, "SELECT run_id" HELD_RUNS " AND stem = ? ORDER BY record_id DESC LIMIT 1",
                   {TEXT(folder), TEXT(source->stem)});
    if (source->force) {
        DB_RUN(store, "DELETE FROM benchdb_removed_logs WHERE log_key = ?", {TEXT(key)});
    } else if (DB_INTEGER(store, "SELECT 1 FROM benchdb_removed_logs WHERE log_key = ?",
                          {TEXT(key)})) {
        /* Unless the samples are also those of a run that has them in another file. */
        bool own =
            run_id && !DB_INTEGER(store,
                                  "SELECT 1 FROM sources WHERE path = ? AND NOT EXISTS"
                                  " (SELECT 1 FROM gpu_logs WHERE source_id = sources.source_id)",
                                  {TEXT(source->path)});
        run_id = own ? run_id : -1;
    }
    /* A result of that stem whose records have no run had its runs removed. */
    if (!run_id &&
        DB_INTEGER(store,
                   "SELECT 1 FROM sources CROSS JOIN benchdb_records USING (source_id)"
                   " WHERE folder = ? AND stem = ? AND NOT merged AND held AND run_id NOT NULL",
                   {TEXT(folder), TEXT(source->stem)})) {
        run_id = -1;
    }
    if (!run_id && or_only_run) {
        run_id =
            DB_INTEGER(store,
                       "SELECT iif(count(*) = 1, run_id, 0) FROM (SELECT DISTINCT run_id" HELD_RUNS
                       " LIMIT 2)",
                       {TEXT(folder)});
    }
    free(folder);
    return run_id;
}

void db_delete_log(struct store *store, int64_t log_id) {
    DB_RUN(
        store,
        "DELETE FROM gpu_samples WHERE log_id = ?1 AND run_id IS (SELECT run_id FROM gpu_logs WHERE log_id = ?1)",
        {INT(log_id)});
    DB_RUN(store, "DELETE FROM gpu_logs WHERE log_id = ?", {INT(log_id)});
}

/* Clears the way for a file's new reading. The same samples, or an earlier state of a log that has
 * grown, are replaced. Other samples that the file once held are kept, but not for the same run. */
static void retire_earlier(struct store *store, int64_t source_id, const char *key,
                           const char *started_at, int64_t run_id) {
    struct ids replaced = db_ids(
        store,
        DB_QUERY(
            store,
            "SELECT log_id FROM gpu_logs WHERE source_id = ?1 AND (log_key = ?2 OR started_at IS ?3 AND coalesce(run_id, ?4) IS ?4)"
            " UNION SELECT log_id FROM gpu_logs WHERE log_key = ?2 AND run_id IS NULL",
            {INT(source_id), TEXT(key), TEXT(started_at), ID(run_id)}));
    for (size_t i = 0; i < replaced.count; i++) {
        db_delete_log(store, replaced.items[i]);
    }
    free(replaced.items);
    if (DB_RUN(store, "UPDATE gpu_logs SET run_id = NULL WHERE source_id = ? AND run_id = ?",
               {INT(source_id), INT(run_id)})) {
        DB_RUN(store, "UPDATE gpu_samples SET run_id = NULL WHERE source_id = ? AND run_id = ?",
               {INT(source_id), INT(run_id)});
    }
}

static void insert_samples(struct store *store, const struct gpu_log *log, int64_t source_id,
                           int64_t run_id) {
    int64_t log_id = sqlite3_last_insert_rowid(store->db);
    for (size_t i = 0; i < log->count; i++) {
        const double *values = log->items[i].values;
        char time[TIMESTAMP_TEXT_SIZE];
        DB_RUN(store, db_insert_sample_sql,
               {INT(log_id), INT(source_id), ID(run_id), REAL(values[GPU_INDEX]),
                TEXT(timestamp_format(log->items[i].time, time)), REAL(values[GPU_TEMPERATURE_C]),
                REAL(values[GPU_POWER_W]), REAL(values[GPU_SM_MHZ]),
                REAL(values[GPU_UTILIZATION_PCT]), REAL(values[GPU_MEMORY_MIB]),
                REAL(values[GPU_THROTTLE_REASONS]), INT(log->items[i].counted)});
    }
}

bool store_put_gpu_log(struct store *store, struct source *source, struct gpu_log *log,
                       int64_t run_id) {
    store_open_source(store, source);
    db_note_file(store, source, (struct file_history){.turn = source->id});
    if (run_id < 0) {
        return false;
    }
    char key[KEY_TEXT_SIZE];
    gpu_log_key(log, key);
    /* A stray copy of a log that is stored adds nothing either. */
    int64_t known =
        run_id
            ? DB_INTEGER(store, "SELECT source_id FROM gpu_logs WHERE log_key = ? AND run_id = ?",
                         {TEXT(key), INT(run_id)})
            : DB_INTEGER(
                  store,
                  "SELECT source_id FROM gpu_logs WHERE log_key = ? AND (run_id IS NULL OR source_id != ?)",
                  {TEXT(key), INT(source->id)});
    if (known && !(source->reread && known == source->id)) {
        return false;
    }
    double window[2] = {NAN, NAN};
    sqlite3_stmt *row = DB_QUERY(
        store, "SELECT window_start_s, window_end_s FROM runs WHERE run_id = ?", {INT(run_id)});
    while (db_step(store, row)) {
        window[0] = db_column_number(row, 0);
        window[1] = db_column_number(row, 1);
    }
    gpu_log_mark(log, window[0], window[1]);
    char time[TIMESTAMP_TEXT_SIZE];
    const char *started_at = timestamp_format(log->items[0].time, time);
    const char *gpu_name = log->names.count == 1 ? log->names.items[0] : NULL;
    db_pause_inserts(store, "gpu_samples");
    retire_earlier(store, source->id, key, started_at, run_id);
    DB_RUN(store, db_insert_log_sql,
           {TEXT(key), INT(source->id), ID(run_id), TEXT(gpu_name), TEXT(started_at)});
    insert_samples(store, log, source->id, run_id);
    ledger_of(store)->changed |= run_id && gpu_name;
    return !known;
}
