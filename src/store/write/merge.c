/* Merging: each run of the other warehouse takes the way that an imported record takes. Its files
 * become sources marked `merged`, so that a file of the same path here never supersedes its runs.
 */
#include "store/write/edit.h"
#include "store/write/records.h"
#include "store/write/restated.h"
#include "store/write/server_rows.h"

struct merge {
    struct store *into;
    struct store *from;
};

struct identities {
    struct identity *items;
    size_t count;
    size_t capacity;
};

static int64_t copy_source(const struct merge *merge, int64_t source_id) {
    struct source source = {.merged = true};
    sqlite3_stmt *row =
        DB_QUERY(merge->from, "SELECT path, stem, format FROM sources WHERE source_id = ?",
                 {INT(source_id)});
    while (db_step(merge->from, row)) {
        source.path = db_column_text(merge->from, row, 0);
        source.stem = db_column_text(merge->from, row, 1);
        source.format = db_column_text(merge->from, row, 2);
        store_open_source(merge->into, &source);
    }
    return source.id;
}

/* The leading record comes first. */
static struct identities load_records(struct store *from, int64_t run_id) {
    struct identities records = {0};
    sqlite3_stmt *row = DB_QUERY(
        from,
        "SELECT record_key, grade, family, tolerance, match_count, match_first, match_second"
        " FROM records WHERE run_id = ?1 ORDER BY grade DESC,"
        " record_key = (SELECT run_key FROM runs WHERE run_id = ?1) DESC",
        {INT(run_id)});
    while (db_step(from, row)) {
        struct identity *identity = LIST_PUSH(&records);
        *identity = (struct identity){"",
                                      sqlite3_column_int(row, 1),
                                      (enum family)sqlite3_column_int(row, 2),
                                      db_column_number(row, 3),
                                      db_column_number(row, 4),
                                      db_column_number(row, 5),
                                      db_column_number(row, 6)};
        sqlite3_snprintf(sizeof identity->key, identity->key, "%s", db_column_text(from, row, 0));
    }
    return records;
}

/* Where both warehouses say something about a label, this one's stays. */
static void drop_conflicts(struct store *into, int64_t run_id, struct evidence *evidence) {
    size_t kept = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        struct claim *claim = &evidence->items[i];
        if (!rank_is_paths(claim->rank) &&
            DB_INTEGER(into,
                       "SELECT 1 FROM evidence WHERE run_id = ? AND key = ? AND (rank = ? OR ?)",
                       {INT(run_id), TEXT(claim->key), INT(claim->rank),
                        INT(rank_is_users(claim->rank))}) &&
            claim->rank != RANK_RECORD) {
            free(claim->key);
            value_clear(&claim->value);
        } else {
            evidence->items[kept++] = *claim;
        }
    }
    evidence->count = kept;
}

static void copy_holdings(const struct merge *merge, int64_t their_id, int64_t run_id) {
    sqlite3_stmt *row = DB_QUERY(
        merge->from,
        "SELECT source_id, record, held, path FROM holdings JOIN sources USING (source_id) WHERE run_id = ?",
        {INT(their_id)});
    while (db_step(merge->from, row)) {
        /* What this warehouse has read itself, it knows better. */
        if (!DB_INTEGER(merge->into, "SELECT 1 FROM holdings WHERE source_id = ? AND run_id = ?",
                        {INT(store_find_source(merge->into, db_column_text(merge->from, row, 3))),
                         INT(run_id)})) {
            int64_t source_id = copy_source(merge, sqlite3_column_int64(row, 0));
            /* A file that was rewritten stays rewritten, in whichever order the warehouses come. */
            DB_RUN(merge->into,
                   "INSERT INTO holdings (source_id, run_id, record, held) VALUES (?1, ?2, ?3, ?4)"
                   " ON CONFLICT (source_id, run_id) DO UPDATE SET held = min(held, ?4)",
                   {INT(source_id), INT(run_id), INT(sqlite3_column_int64(row, 1)),
                    INT(sqlite3_column_int(row, 2))});
        }
    }
    DB_RUN(
        merge->into,
        "UPDATE runs SET superseded = NOT EXISTS (SELECT 1 FROM holdings WHERE run_id = ?1 AND held) WHERE run_id = ?1",
        {INT(run_id)});
}

static void copy_samples(const struct merge *merge, int64_t their_log, int64_t their_run,
                         int64_t source_id, int64_t run_id) {
    int64_t log_id = sqlite3_last_insert_rowid(merge->into->db);
    sqlite3_stmt *row = DB_QUERY(
        merge->from,
        "SELECT gpu, sampled_at, temperature_c, power_w, sm_mhz, utilization_pct, memory_mib,"
        " throttle_reasons, counted FROM gpu_samples WHERE log_id = ? AND run_id IS ? ORDER BY rowid",
        {INT(their_log), ID(their_run)});
    while (db_step(merge->from, row)) {
        sqlite3_stmt *insert =
            DB_QUERY(merge->into, db_insert_sample_sql, {INT(log_id), INT(source_id), ID(run_id)});
        for (int i = 0; insert && i < sqlite3_column_count(row); i++) {
            db_check(merge->into, sqlite3_bind_value(insert, 4 + i, sqlite3_column_value(row, i)));
        }
        db_run(merge->into, insert);
    }
}

/* With ids of 0, the logs that have no run. */
static void copy_logs(const struct merge *merge, int64_t their_run, int64_t run_id) {
    struct store *into = merge->into;
    sqlite3_stmt *row = DB_QUERY(
        merge->from,
        "SELECT log_id, source_id, log_key, gpu_name, started_at, (SELECT count(*) FROM gpu_samples"
        " WHERE run_id IS l.run_id AND log_id = l.log_id) FROM gpu_logs AS l WHERE run_id IS ?",
        {ID(their_run)});
    while (db_step(merge->from, row)) {
        const char *key = db_column_text(merge->from, row, 2);
        const char *started_at = db_column_text(merge->from, row, 4);
        if (DB_INTEGER(into,
                       run_id ? "SELECT 1 FROM gpu_logs WHERE log_key = ?1 AND run_id = ?2"
                              : "SELECT 1 FROM gpu_logs WHERE log_key = ?1 AND NOT ?2"
                                " UNION ALL SELECT 1 FROM removed_logs WHERE log_key = ?1",
                       {TEXT(key), INT(run_id)})) {
            continue;
        }
        /* Of two states of one growing log, the longer stays. */
        int64_t rival =
            DB_INTEGER(into, "SELECT log_id FROM gpu_logs WHERE run_id = ? AND started_at = ?",
                       {INT(run_id), TEXT(started_at)});
        if (rival &&
            DB_INTEGER(into, "SELECT count(*) FROM gpu_samples WHERE run_id = ? AND log_id = ?",
                       {INT(run_id), INT(rival)}) >= sqlite3_column_int64(row, 5)) {
            continue;
        }
        db_delete_log(
            into,
            rival    ? rival
            : run_id ? DB_INTEGER(
                           into, "SELECT log_id FROM gpu_logs WHERE log_key = ? AND run_id IS NULL",
                           {TEXT(key)})
                     : 0);
        int64_t source_id = copy_source(merge, sqlite3_column_int64(row, 1));
        DB_RUN(into, db_insert_log_sql,
               {TEXT(key), INT(source_id), ID(run_id), TEXT(db_column_text(merge->from, row, 3)),
                TEXT(started_at)});
        copy_samples(merge, sqlite3_column_int64(row, 0), their_run, source_id, run_id);
    }
}

static int64_t put_run(const struct merge *merge, int64_t their_id, int64_t run_id, struct run *run,
                       bool is_new_record) {
    db_load_requests(merge->from, their_id, run);
    db_load_server_rows(merge->from, their_id, run);
    run->record =
        (long)DB_INTEGER(merge->from, "SELECT record FROM runs WHERE run_id = ?", {INT(their_id)});
    struct source source = {.merged = true};
    if (is_new_record || run->identity.grade < 0) {
        source.id = copy_source(merge, DB_INTEGER(merge->from,
                                                  "SELECT source_id FROM runs WHERE run_id = ?",
                                                  {INT(their_id)}));
    }
    if (run_id) {
        drop_conflicts(merge->into, run_id, &run->evidence);
        db_join_run(merge->into, run_id, &source, run, is_new_record);
    } else {
        run_id = db_insert_run(merge->into, run, source.id);
        db_insert_requests(merge->into, run_id, run);
        if (DB_INTEGER(merge->from, "SELECT 1 FROM benchdb_frozen WHERE run_id = ?",
                       {INT(their_id)})) {
            DB_RUN(merge->into, "INSERT INTO benchdb_frozen VALUES (?)", {INT(run_id)});
        }
    }
    return run_id;
}

static void copy_record(const struct merge *merge, const struct identity *record, int64_t their_id,
                        int64_t run_id) {
    struct figures figures = {0};
    db_load_figures(merge->from, their_id, record->key, false, &figures);
    db_put_figures(merge->into, record->key, &figures);
    db_put_record(merge->into, record, run_id);
    free(figures.items);
}

static void merge_run(const struct merge *merge, int64_t their_id, struct merge_counts *counts) {
    struct identities records = load_records(merge->from, their_id);
    if (!records.count) {
        return;
    }
    int64_t run_id = db_find_record(merge->into, records.items);
    bool is_new_record = !run_id;
    for (size_t i = 0; i < records.count && !run_id; i++) {
        run_id = db_find_record(merge->into, &records.items[i]);
    }
    run_id = run_id ? run_id : db_find_twin(merge->into, records.items);
    struct run *run = db_load_run(merge->from, their_id);
    run->identity = records.items[0];
    if (run->identity.grade < 0) {
        db_load_figures(merge->from, their_id, NULL, false, &run->figures);
    }
    run_id = run_id ? run_id : db_find_restated(merge->into, &(struct source){0}, run);
    ++*(run_id == RECORD_REMOVED ? &counts->removed : run_id ? &counts->known : &counts->added);
    if (run_id != RECORD_REMOVED) {
        run_id = put_run(merge, their_id, run_id, run, is_new_record);
        for (size_t i = 0; i < records.count; i++) {
            if (!db_find_record(merge->into, &records.items[i])) {
                copy_record(merge, &records.items[i], their_id, run_id);
            }
        }
        copy_holdings(merge, their_id, run_id);
        copy_logs(merge, their_id, run_id);
    }
    run_free(run);
    free(records.items);
}

static void copy_pairs(const struct merge *merge, const char *select, const char *insert) {
    sqlite3_stmt *row = DB_QUERY(merge->from, select);
    while (db_step(merge->from, row)) {
        struct value value = db_column_value(merge->from, row, 1);
        DB_RUN(merge->into, insert, {TEXT(db_column_text(merge->from, row, 0)), VALUE(&value)});
        value_clear(&value);
    }
}

void store_merge(struct store *store, struct store *other, struct merge_counts *counts) {
    const struct merge merge = {store, other};
    store_begin(other);
    struct ids runs = db_ids(other, DB_QUERY(other, "SELECT run_id FROM runs ORDER BY run_id"));
    for (size_t i = 0; i < runs.count && !db_failed(store) && !db_failed(other); i++) {
        merge_run(&merge, runs.items[i], counts);
    }
    free(runs.items);
    copy_logs(&merge, 0, 0);
    copy_pairs(&merge, "SELECT profile, document FROM environments",
               "INSERT OR IGNORE INTO environments (profile, document) VALUES (?, ?)");
    copy_pairs(&merge, "SELECT hardware, usd_per_gpu_hour FROM prices",
               "INSERT OR IGNORE INTO prices (hardware, usd_per_gpu_hour) VALUES (?, ?)");
    if (db_failed(other)) {
        store->error = other->error;
    }
}
