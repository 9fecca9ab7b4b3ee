#include "store/write/ledger.h"

#include "base/parallel.h"
#include "runs/work_out.h"
#include "store/write/bulk.h"
#include "store/write/design_rows.h"
#include "store/write/moves.h"
#include "store/write/packing.h"
#include "store/write/run_rows.h"

enum { RUN_REMOVED = -1 };

struct ledger *ledger_of(struct store *store) {
    if (!store->ledger) {
        struct ledger *ledger = store->ledger = mem_zeroed(1, sizeof *ledger);
        ledger->store = store;
        ledger->last_run_id = ledger->stored_run_id = DB_INTEGER(
            store,
            "SELECT max(seq, coalesce((SELECT max(run_id) FROM main.runs), 0))"
            " FROM (SELECT coalesce(max(seq), 0) AS seq FROM sqlite_sequence WHERE name = 'runs')");
        ledger->last_record_id = ledger->stored_record_id =
            DB_INTEGER(store, "SELECT max(record_id) FROM benchdb_records");
        ledger->has_merged = DB_INTEGER(store, "SELECT 1 FROM sources WHERE merged");
        ledger->changed = !DB_INTEGER(store, "SELECT settled FROM benchdb_format");
    }
    return store->ledger;
}

void records_free_all(struct records *records) {
    for (size_t i = 0; i < records->count; i++) {
        run_free(records->items[i].run);
        free(records->items[i].first_key);
    }
    free(records->items);
    *records = (struct records){0};
}

static void ledger_free(struct ledger *ledger) {
    if (!ledger) {
        return;
    }
    records_free_all(&ledger->records);
    for (size_t i = 0; i < ledger->runs.count; i++) {
        evidence_free(&ledger->runs.items[i].said);
    }
    free(ledger->runs.items);
    free(ledger->sources.items);
    map_free(&ledger->run_places);
    map_free(&ledger->study_places);
    map_free(&ledger->flagged_files);
    strings_free(&ledger->studies);
    moves_free(ledger->moves);
    groups_free(&ledger->groups);
    design_free(&ledger->design);
    text_free(&ledger->scratch);
    free(ledger);
}

static void *free_on_thread(void *ledger) {
    ledger_free(ledger);
    return NULL;
}

void ledger_wait(struct store *store) {
    if (store->is_freeing) {
        pthread_join(store->freeing, NULL);
        store->is_freeing = false;
    }
}

/* A large one is freed while the commit that follows waits for the disk. */
void ledger_close(struct store *store) {
    struct ledger *ledger = store->ledger;
    store->ledger = NULL;
    if (ledger && ledger->records.count > RUNS_AT_ONCE && parallel_jobs() > 1) {
        ledger_wait(store);
        store->is_freeing = pthread_create(&store->freeing, NULL, free_on_thread, ledger) == 0;
        ledger = store->is_freeing ? NULL : ledger;
    }
    ledger_free(ledger);
}

static uint64_t hash_of(const char *name, size_t length) {
    struct key key = {0};
    key_add_bytes(&key, name, length);
    return key.low;
}

const char *ledger_study(struct ledger *ledger, const char *name) {
    int64_t next = (int64_t)ledger->studies.count + 1;
    int64_t place = map_default(&ledger->study_places, hash_of(name, strlen(name)), next);
    if (place == next) {
        strings_add(&ledger->studies, name);
    }
    return ledger->studies.items[place - 1];
}

/* A folder that lies below another imported one belongs to that one's study. */
static const char *outermost(const struct ledger *ledger, const char *study) {
    for (const char *slash = *study ? strchr(study + 1, '/') : NULL; slash;
         slash = strchr(slash + 1, '/')) {
        int64_t place = map_get(&ledger->study_places, hash_of(study, (size_t)(slash - study)));
        if (place) {
            return ledger->studies.items[place - 1];
        }
    }
    return study;
}

void ledger_add(struct ledger *ledger, struct record record) {
    record.id = ++ledger->last_record_id;
    text_truncate(&ledger->scratch, 0);
    pack_record(&ledger->scratch, &record);
    DB_RUN(ledger->store, "INSERT OR FAIL INTO benchdb_records VALUES (?, ?, ?, ?, ?, ?)",
           {INT(record.id), ID(record.file), ID(record.run_id), INT(record.held),
            INT(record.carried), BLOB(&ledger->scratch)});
    *LIST_PUSH(&ledger->records) = record;
    ledger->changed = true;
}

static const char *bytes_at(struct store *store, sqlite3_stmt *row, int column, size_t *length) {
    const char *bytes = sqlite3_column_blob(row, column);
    *length = (size_t)sqlite3_column_bytes(row, column);
    db_check(store, bytes || !*length ? SQLITE_OK : SQLITE_NOMEM);
    *length = bytes ? *length : 0;
    return bytes;
}

#define SELECT_RECORDS                                                                                         \
    "SELECT record_id, source_id, run_id, held, carried, body, coalesce(turn, source_id), coalesce(study, '')" \
    " FROM benchdb_records LEFT JOIN benchdb_files USING (source_id) WHERE "

void ledger_read(struct ledger *ledger, int64_t file, struct records *records) {
    struct store *store = ledger->store;
    sqlite3_stmt *row =
        file ? DB_QUERY(store, SELECT_RECORDS "source_id = ? ORDER BY record_id", {INT(file)})
             : DB_QUERY(store, SELECT_RECORDS "record_id <= ?", {INT(ledger->stored_record_id)});
    while (db_step(store, row)) {
        struct record *record = LIST_PUSH(records);
        *record = (struct record){.id = sqlite3_column_int64(row, 0),
                                  .file = sqlite3_column_int64(row, 1),
                                  .run_id = sqlite3_column_int64(row, 2),
                                  .held = sqlite3_column_int(row, 3),
                                  .carried = sqlite3_column_int(row, 4),
                                  .turn = sqlite3_column_int64(row, 6)};
        size_t length;
        const char *body = bytes_at(store, row, 5, &length);
        db_check(store, unpack_record(body, length, record) ? SQLITE_OK : SQLITE_CORRUPT);
        record->run->study = ledger_study(ledger, db_column_text(store, row, 7));
    }
}

static void read_runs(struct ledger *ledger) {
    struct store *store = ledger->store;
    sqlite3_stmt *row =
        DB_QUERY(store, "SELECT run_id, run_key, superseded, said, figures_digest, labels_digest"
                        " FROM benchdb_runs CROSS JOIN main.runs USING (run_id)");
    while (db_step(store, row)) {
        struct stored_run *run = LIST_PUSH(&ledger->runs);
        *run = (struct stored_run){.id = sqlite3_column_int64(row, 0),
                                   .key = key_number(db_column_text(store, row, 1)),
                                   .superseded = sqlite3_column_int(row, 2),
                                   .figures_digest = sqlite3_column_int64(row, 4),
                                   .labels_digest = sqlite3_column_int64(row, 5)};
        size_t length;
        const char *said = bytes_at(store, row, 3, &length);
        db_check(store, unpack_claims(said, length, &run->said) ? SQLITE_OK : SQLITE_CORRUPT);
        *map_at(&ledger->run_places, (uint64_t)run->id) = (int64_t)ledger->runs.count;
    }
}

struct stored_run *ledger_stored_run(const struct ledger *ledger, int64_t run_id) {
    int64_t place = map_get(&ledger->run_places, (uint64_t)run_id);
    return place ? &ledger->runs.items[place - 1] : NULL;
}

void ledger_load(struct ledger *ledger) {
    if (ledger->loaded) {
        return;
    }
    ledger->loaded = true;
    mem_expect((size_t)ledger->stored_record_id);
    ledger_read(ledger, 0, &ledger->records);
    read_runs(ledger);
    for (size_t i = 0; i < ledger->records.count; i++) {
        struct record *record = &ledger->records.items[i];
        record->was = ledger_stored_run(ledger, record->run_id);
        record->removed = !record->was && record->run_id && record->run_id <= ledger->stored_run_id;
        const struct stored_run *replaced = ledger_stored_run(ledger, record->labelled_like);
        record->merged = replaced ? &replaced->said : NULL;
        if (record->held && map_get(&ledger->flagged_files, (uint64_t)record->file)) {
            record->flags = ledger->flags;
        }
    }
    bulk_forget_lost(ledger);
}

/* Gives each record the outermost study, and the hardware that its run's GPU log names. */
static void add_surroundings(struct ledger *ledger) {
    struct store *store = ledger->store;
    struct strings names = {0};
    struct map by_run = {0};
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT run_id, gpu_name FROM gpu_logs WHERE run_id NOT NULL AND gpu_name NOT NULL ORDER BY log_key");
    while (db_step(store, row)) {
        strings_add(&names, db_column_text(store, row, 1));
        *map_at(&by_run, (uint64_t)sqlite3_column_int64(row, 0)) = (int64_t)names.count;
    }
    for (size_t i = 0; i < ledger->records.count; i++) {
        struct run *run = ledger->records.items[i].run;
        int64_t place = map_get(&by_run, (uint64_t)ledger->records.items[i].run_id);
        if (place && names.items) {
            evidence_text(&run->evidence, RANK_LOG, RUN_HARDWARE, names.items[place - 1]);
        }
        run->study = ledger->studies.count > 1 ? outermost(ledger, run->study) : run->study;
    }
    map_free(&by_run);
    strings_free(&names);
}

bool ledger_keeps(const struct record *record) {
    return record->group && (record->held || !record->group->members[0]->held ||
                             record->group->state == GROUP_REMOVED);
}

static void write_records(struct ledger *ledger) {
    for (size_t i = 0; i < ledger->records.count; i++) {
        struct record *record = &ledger->records.items[i];
        if (!ledger_keeps(record)) {
            DB_RUN(ledger->store, "DELETE FROM benchdb_records WHERE record_id = ?",
                   {INT(record->id)});
            continue;
        }
        int64_t run_id = record->group->state != GROUP_REMOVED ? record->group->run_id
                         : record->removed                     ? record->run_id
                                                               : RUN_REMOVED;
        if (run_id != record->run_id) {
            DB_RUN(ledger->store, "UPDATE benchdb_records SET run_id = ? WHERE record_id = ?",
                   {ID(run_id), INT(record->id)});
        }
    }
}

struct settling {
    struct ledger *ledger;
    struct error error;
    int flushed; /* SQLite's result */
};

enum { WORK_OUT, FLUSH };

/* Working the runs out leaves the disk idle, so the records of a large import go there meanwhile.
 */
static void work_out_or_flush(void *context, size_t task) {
    struct settling *settling = context;
    struct ledger *ledger = settling->ledger;
    if (task == FLUSH) {
        settling->flushed = db_flush(ledger->store);
    } else {
        runs_work_out(ledger->records.items, ledger->records.count, &ledger->last_run_id,
                      &ledger->groups, &ledger->design, &settling->error);
    }
}

static bool work_out(struct ledger *ledger) {
    struct settling settling = {.ledger = ledger};
    bool is_large = ledger->last_record_id - ledger->stored_record_id > 8 * RUNS_AT_ONCE;
    parallel_for(is_large && parallel_jobs() > 1 ? 2 : 1, 1, work_out_or_flush, &settling);
    if (error_is_set(&settling.error)) {
        ledger->store->error = settling.error;
    }
    return db_check(ledger->store, settling.flushed);
}

size_t ledger_settle(struct ledger *ledger) {
    struct store *store = ledger->store;
    if (!ledger->changed) {
        return 0;
    }
    ledger_load(ledger);
    add_surroundings(ledger);
    if (db_failed(store) || !work_out(ledger)) {
        return 0;
    }
    write_records(ledger);
    bulk_arrange(ledger);
    size_t superseded = run_rows_write(ledger);
    design_rows_write(store, &ledger->design);
    DB_RUN(store, "UPDATE benchdb_format SET settled = 1 WHERE NOT settled");
    return superseded;
}
