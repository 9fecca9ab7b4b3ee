/* Merging: the other warehouse's records join this one's, as an import's do. Its files become
 * sources marked `merged`, so that a file of the same path here never supersedes its runs. */
#include "store/write/bulk.h"
#include "store/write/edit.h"
#include "store/write/sources.h"

struct merge {
    struct store *into;
    struct store *from;
    struct map sources; /* ours, by their id */
    struct map run_ids; /* set aside here, by their run's id */
    struct map places;  /* of our records from 1, by place_key() */
    struct map by_run;  /* the place of one of our records from 1, by their run's id */
};

static int64_t copy_source(struct merge *merge, int64_t their_id) {
    int64_t known = map_get(&merge->sources, (uint64_t)their_id);
    struct source source = {.merged = true, .may_be_known = true, .id = known};
    sqlite3_stmt *row =
        known
            ? NULL
            : DB_QUERY(
                  merge->from,
                  "SELECT path, stem, format, coalesce(study, '') FROM sources LEFT JOIN benchdb_files USING (source_id) WHERE source_id = ?",
                  {INT(their_id)});
    while (db_step(merge->from, row)) {
        source.path = db_column_text(merge->from, row, 0);
        source.stem = db_column_text(merge->from, row, 1);
        source.format = db_column_text(merge->from, row, 2);
        source.study = db_column_text(merge->from, row, 3);
        store_open_source(merge->into, &source);
        db_note_file(merge->into, &source, (struct file_history){.turn = source.id});
        *map_at(&merge->sources, (uint64_t)their_id) = source.id;
    }
    return source.id;
}

/* Of a record's key and its file's path. */
static uint64_t place_key(struct store *store, const struct record *record) {
    struct key key = {.low = record->key};
    char *path =
        DB_TEXT(store, "SELECT path FROM sources WHERE source_id = ?", {INT(record->file)});
    key_add_text(&key, path);
    free(path);
    return key.low;
}

/* What this warehouse has read itself, it knows better. But a merged file that was rewritten stays
 * rewritten, in whichever order the warehouses come. */
static void meet_known(struct merge *merge, struct record *ours, const struct record *theirs) {
    if (ours->held && !theirs->held &&
        DB_RUN(merge->into,
               "UPDATE benchdb_records SET held = 0 WHERE record_id = ?"
               " AND (SELECT merged FROM sources WHERE source_id = benchdb_records.source_id)",
               {INT(ours->id)})) {
        ours->held = false;
    }
}

static void copy_record(struct merge *merge, struct record *theirs) {
    struct ledger *ledger = ledger_of(merge->into);
    int64_t place = map_get(&merge->places, place_key(merge->from, theirs));
    if (place) {
        meet_known(merge, &ledger->records.items[place - 1], theirs);
    } else if (theirs->held || !(place = map_get(&merge->places, theirs->key))) {
        struct record record = *theirs;
        int64_t *run_id = map_at(&merge->run_ids, (uint64_t)theirs->run_id);
        record.run_id = *run_id = *run_id || !theirs->run_id ? *run_id : ++ledger->last_run_id;
        record.turn = record.file = copy_source(merge, theirs->file);
        record.was = NULL;
        record.run->study = ledger_study(ledger, record.run->study);
        theirs->run = NULL;
        theirs->first_key = NULL;
        bulk_copy(ledger, &record, merge->from);
        ledger_add(ledger, record);
        place = (int64_t)ledger->records.count;
    }
    if (theirs->was) {
        ledger->records.items[place - 1].merged = &theirs->was->said;
        int64_t *known = map_at(&merge->by_run, (uint64_t)theirs->run_id);
        *known = !*known || key_number(record_run_key(&ledger->records.items[place - 1])) ==
                                theirs->was->key
                     ? place
                     : *known;
    }
}

static void copy_samples(const struct merge *merge, int64_t their_log, int64_t their_run,
                         int64_t source_id, int64_t run_id) {
    int64_t log_id = sqlite3_last_insert_rowid(merge->into->db);
    db_pause_inserts(merge->into, "gpu_samples");
    sqlite3_stmt *rows = DB_QUERY(
        merge->from,
        "SELECT gpu, sampled_at, temperature_c, power_w, sm_mhz, utilization_pct, memory_mib,"
        " throttle_reasons, counted FROM gpu_samples WHERE log_id = ? AND run_id IS ? ORDER BY rowid",
        {INT(their_log), ID(their_run)});
    db_copy_rows(
        merge->from, rows, merge->into,
        DB_QUERY(merge->into, db_insert_sample_sql, {INT(log_id), INT(source_id), ID(run_id)}));
}

/* With ids of 0, the logs that have no run. */
static void copy_logs(struct merge *merge, int64_t their_run, int64_t run_id) {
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
                                " UNION ALL SELECT 1 FROM benchdb_removed_logs WHERE log_key = ?1",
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
        DB_RUN(into, "UPDATE benchdb_format SET settled = 0"); /* it may name the hardware */
    }
}

static void copy_records(struct merge *merge) {
    struct ledger *ours = ledger_of(merge->into);
    struct ledger *theirs = ledger_of(merge->from);
    ledger_load(ours);
    ledger_load(theirs);
    for (size_t i = 0; i < ours->records.count; i++) {
        *map_at(&merge->places, place_key(merge->into, &ours->records.items[i])) = (int64_t)i + 1;
        *map_at(&merge->places, ours->records.items[i].key) = (int64_t)i + 1;
    }
    for (size_t i = 0; i < theirs->records.count && !db_failed(merge->from); i++) {
        if (!theirs->records.items[i].removed) {
            copy_record(merge, &theirs->records.items[i]);
        }
    }
    ours->changed = true;
}

/* Counts their runs by what became of them, and gives each its GPU logs. */
static void follow_runs(struct merge *merge, struct merge_counts *counts) {
    const struct ledger *ours = ledger_of(merge->into);
    const struct ledger *theirs = ledger_of(merge->from);
    for (size_t i = 0; i < theirs->runs.count && !db_failed(merge->into); i++) {
        int64_t place = map_get(&merge->by_run, (uint64_t)theirs->runs.items[i].id);
        const struct group *group = place ? ours->records.items[place - 1].group : NULL;
        bool is_run = group && (group->state == GROUP_CURRENT || group->state == GROUP_SUPERSEDED);
        ++*(group && group->state == GROUP_REMOVED ? &counts->removed
            : is_run && !group->was                ? &counts->added
                                                   : &counts->known);
        if (is_run) {
            copy_logs(merge, theirs->runs.items[i].id, group->run_id);
        }
    }
}

static void copy_all(const struct merge *merge, const char *select, const char *insert) {
    db_copy_rows(merge->from, DB_QUERY(merge->from, select), merge->into,
                 DB_QUERY(merge->into, insert));
}

void store_merge(struct store *store, struct store *other, struct merge_counts *counts) {
    struct merge merge = {.into = store, .from = other};
    store_begin(other);
    copy_records(&merge);
    if (!db_failed(other)) {
        ledger_settle(ledger_of(store));
        follow_runs(&merge, counts);
    }
    ledger_close(store);
    copy_logs(&merge, 0, 0);
    copy_all(&merge, "SELECT profile, document FROM environments",
             "INSERT OR IGNORE INTO environments (profile, document) VALUES (?, ?)");
    copy_all(&merge, "SELECT hardware, usd_per_gpu_hour FROM prices",
             "INSERT OR IGNORE INTO prices (hardware, usd_per_gpu_hour) VALUES (?, ?)");
    if (db_failed(other)) {
        store->error = other->error;
    }
    store_settle(store);
    map_free(&merge.sources);
    map_free(&merge.run_ids);
    map_free(&merge.places);
    map_free(&merge.by_run);
}
