/* Formats 1 and 2 stored runs, and of their records only the keys. So each file that held a run
 * gets a record with all that the run has, marked as carried. Reading the file again replaces it.
 * The rows of runs stay as they are. */
#include "model/figures.h"
#include "store/write/packing.h"
#include "store/write/run_rows.h"

/* Format 2's `runs` has the same columns as format 3's. Later ones are not asked for. */
static char *select_runs(struct store *store) {
    struct text sql = {0};
    text_add(&sql, "SELECT ");
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        bool exists = DB_INTEGER(store, "SELECT 1 FROM pragma_table_info('runs') WHERE name = ?",
                                 {TEXT(columns[column].name)});
        text_addf(&sql, "%s, ", exists ? columns[column].name : "NULL");
    }
    text_add(
        &sql,
        "extra, (SELECT document FROM benchdb_settings WHERE run_id = runs.run_id), run_id, run_key,"
        " source_id, record, superseded, (SELECT sent FROM request_totals WHERE run_id = runs.run_id),"
        " EXISTS (SELECT 1 FROM benchdb_server_samples WHERE run_id = runs.run_id) FROM runs");
    return text_take(&sql);
}

enum {
    EXTRA = COLUMN_COUNT,
    SETTINGS,
    RUN_ID,
    RUN_KEY,
    SOURCE_ID,
    POSITION,
    SUPERSEDED,
    SENT,
    HAS_SAMPLES
};

#define SELECT_IDENTITIES                                                                          \
    "SELECT record_key, grade, family, tolerance, match_count, match_first, match_second FROM records"

static void take_identity(struct store *store, sqlite3_stmt *row, struct run *run) {
    run->identity = (struct identity){"",
                                      sqlite3_column_int(row, 1),
                                      (enum family)sqlite3_column_int(row, 2),
                                      db_column_number(row, 3),
                                      db_column_number(row, 4),
                                      db_column_number(row, 5),
                                      db_column_number(row, 6)};
    sqlite3_snprintf(KEY_TEXT_SIZE, run->identity.key, "%s", db_column_text(store, row, 0));
    run->figures.count = 0;
    row = DB_QUERY(store, "SELECT name, low, high FROM benchdb_figures WHERE record_key = ?",
                   {TEXT(run->identity.key)});
    while (db_step(store, row)) {
        figures_add(&run->figures, db_column_text(store, row, 0), db_column_number(row, 1),
                    db_column_number(row, 2));
    }
}

static void insert(struct store *store, const struct record *record) {
    struct text body = {0};
    pack_record(&body, record);
    DB_RUN(
        store,
        "INSERT INTO benchdb_records (source_id, run_id, held, carried, body) VALUES (?, ?, ?, 1, ?)",
        {ID(record->file), INT(record->run_id), INT(record->held), BLOB(&body)});
    text_free(&body);
}

/* The user's own claims go to the run, and those that followed from its siblings are worked out
 * anew. Returns the user's. */
static struct evidence carry_claims(struct store *store, int64_t run_id, struct run *run) {
    struct evidence said = {0};
    struct evidence all = {0};
    sqlite3_stmt *row =
        DB_QUERY(store, "SELECT key, rank, value FROM evidence WHERE run_id = ?", {INT(run_id)});
    while (db_step(store, row)) {
        const char *key = db_column_text(store, row, 0);
        enum rank rank = (enum rank)sqlite3_column_int(row, 1);
        evidence_put(&all, rank, key, db_column_value(store, row, 2));
        if (*key != '(' && rank != 44 && rank != 104 && rank != 120) {
            evidence_put(rank <= RANK_FLAG ? &said : &run->evidence, rank, key,
                         db_column_value(store, row, 2));
        }
    }
    struct text texts[2] = {{0}, {0}};
    run_rows_add_claims(&texts[0], &all);
    pack_claims(&texts[1], &said);
    DB_RUN(store, "INSERT INTO benchdb_runs VALUES (?, ?, ?, 1, 1)",
           {INT(run_id), TEXT(texts[0].data), BLOB(&texts[1])});
    text_free(&texts[0]);
    text_free(&texts[1]);
    evidence_free(&all);
    return said;
}

static void carry_bulk(struct store *store, sqlite3_stmt *row, struct record *record) {
    record->requests = (size_t)sqlite3_column_int64(row, SENT);
    for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
        if (sqlite3_column_int64(row, kind == BULK_REQUESTS ? SENT : HAS_SAMPLES)) {
            struct key key = {.low = kind};
            key_add_text(&key, db_column_text(store, row, RUN_KEY));
            key_add_number(&key, (double)record->requests);
            record->bulk[kind] = (int64_t)(key.low | 1);
            DB_RUN(store, "INSERT INTO benchdb_bulk VALUES (?, ?, ?)",
                   {INT(record->run_id), INT(kind), INT(record->bulk[kind])});
        }
    }
}

/* Which file had which key was not stored. The run's own file gets the run's key, and the other
 * files the other keys in the order of their arrival. */
static void carry_files(struct store *store, sqlite3_stmt *row, struct record *record) {
    struct run *run = record->run;
    const char *run_key = db_column_text(store, row, RUN_KEY);
    sqlite3_stmt *files = DB_QUERY(
        store,
        "SELECT ?2, ?3, NOT ?4, 0 UNION ALL SELECT source_id, record, 1, 1 FROM holdings"
        " WHERE run_id = ?1 AND source_id != ?2 AND held AND NOT ?4 ORDER BY 4, 1",
        {INT(record->run_id), INT(sqlite3_column_int64(row, SOURCE_ID)),
         INT(sqlite3_column_int64(row, POSITION)), INT(sqlite3_column_int(row, SUPERSEDED))});
    sqlite3_snprintf(KEY_TEXT_SIZE, run->identity.key, "%s", run_key);
    if (strlen(run_key) >=
        KEY_TEXT_SIZE) { /* of a run that was absorbed by another, which has its record */
        struct key key = {0};
        key_add_text(&key, run_key);
        key_to_text(&key, run->identity.key);
    }
    for (int index = 0; db_step(store, files); index++) {
        sqlite3_stmt *identities = DB_QUERY(
            store,
            SELECT_IDENTITIES " WHERE run_id = ? ORDER BY record_key != ?, rowid LIMIT 1 OFFSET ?",
            {INT(record->run_id), TEXT(run_key), INT(index)});
        while (db_step(store, identities)) {
            take_identity(store, identities, run);
        }
        record->file = sqlite3_column_int64(files, 0);
        run->record = (long)sqlite3_column_int64(files, 1);
        record->held = sqlite3_column_int(files, 2);
        insert(store, record);
    }
}

/* Each stored curve gets the lengths of its first run, and its names too unless it has some. */
struct unnamed {
    struct run **items;
    size_t count;
    size_t capacity;
};

static void name_curves(struct store *store, struct unnamed runs) {
    struct design design = {0};
    struct map places = {0};
    (void)design_runs(runs.items, runs.count, &design, &store->error);
    for (size_t i = 0; i < design.curves.count; i++) {
        *map_at(&places, key_number(design.curves.items[i].key)) = (int64_t)i + 1;
    }
    for (size_t i = 0; i < runs.count; i++) {
        const struct named_curve *curve =
            &design.curves.items[map_get(&places, key_number(runs.items[i]->grouping.curve)) - 1];
        DB_RUN(
            store,
            "INSERT INTO benchdb_names SELECT series_id, ?1, ?2, ?3, ?4, ?5, ?6 FROM runs WHERE run_id = ?7"
            " ON CONFLICT DO UPDATE SET (input_length, output_length, depth) = (?4, ?5, ?6)",
            {TEXT(curve->model), TEXT(curve->workload), TEXT(curve->setup),
             REAL(curve->input_length), REAL(curve->output_length), REAL(curve->depth),
             INT(runs.items[i]->record)});
        run_free(runs.items[i]);
    }
    free(runs.items);
    map_free(&places);
    design_free(&design);
}

/* Adds a current run to `unnamed`, with all its claims and its id as `record`. */
static void carry_run(struct store *store, sqlite3_stmt *row, struct unnamed *unnamed) {
    struct record record = {.run = run_new_finished(), .run_id = sqlite3_column_int64(row, RUN_ID)};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        run_put(record.run, (enum column)column, db_column_value(store, row, column));
    }
    record.run->extra_text = mem_strdup(db_column_text(store, row, EXTRA));
    record.run->settings_text = mem_strdup(db_column_text(store, row, SETTINGS));
    struct evidence said = carry_claims(store, record.run_id, record.run);
    carry_bulk(store, row, &record);
    carry_files(store, row, &record);
    if (!sqlite3_column_int(row, SUPERSEDED)) {
        evidence_add_all(&record.run->evidence, &said);
        record.run->record = (long)record.run_id;
        *LIST_PUSH(unnamed) = record.run;
    } else {
        run_free(record.run);
    }
    evidence_free(&said);
}

void db_carry_runs_to_format_3(struct store *store) {
    if (DB_INTEGER(store, "SELECT EXISTS (SELECT 1 FROM sources)")) {
        struct unnamed unnamed = {0};
        sqlite3_stmt *row = DB_QUERY(store, db_keep_sql(store, select_runs(store)));
        while (db_step(store, row)) {
            carry_run(store, row, &unnamed);
        }
        name_curves(store, unnamed);
        row = DB_QUERY(store, SELECT_IDENTITIES " WHERE run_id IS NULL");
        while (db_step(store, row)) {
            struct record removed = {.run = run_new_finished(), .run_id = -1};
            take_identity(store, row, removed.run);
            const struct identity *identity = &removed.run->identity;
            if (identity->family == FAMILY_SERVING) { /* all that is left of its figures */
                run_set(removed.run, RUN_CONCURRENCY, identity->count);
                run_set(removed.run, RUN_MEDIAN_TTFT_MS, identity->first_ms);
                run_set(removed.run, RUN_MEDIAN_TPOT_MS, identity->second_ms);
            }
            insert(store, &removed);
            run_free(removed.run);
        }
    }
    db_exec(
        store,
        "DROP TABLE evidence; DROP TABLE records; DROP TABLE holdings; DROP TABLE benchdb_figures");
}
