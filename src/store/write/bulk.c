#include "store/write/bulk.h"

#include "read/timestamp.h"
#include "store/write/inserter.h"

static const struct table {
    const char *name;
    const char *columns; /* after run_id */
    int count;
    enum bulk_kind kind;
} tables[] = {
    {"requests",
     "seq, status, error, start_s, input_tokens, output_tokens, chunks, ttft_ms, tpot_ms, itl_mean_ms, e2e_ms",
     11, BULK_REQUESTS},
    {"request_totals",
     "sent, ok, empty, complete, cut, without_ttft, without_tpot, without_e2e, output_tokens, chunks, median_ttft_ms",
     11, BULK_REQUESTS},
    {"gap_blobs", "packed", 1, BULK_REQUESTS},
    {"benchdb_server_samples", "name, seq, sampled_at, value", 4, BULK_SERVER_SAMPLES},
};

enum { REQUESTS, TOTALS, GAPS, SAMPLES };

/* The first of them are a table's in benchdb_spare. */
static const char spare_columns[] = "a, b, c, d, e, f, g, h, i, j, k";

static int spare_length(const struct table *table) {
    return 3 * table->count - 2;
}

static struct inserter inserter_for(struct store *store, const struct table *table) {
    char *into = text_format("INSERT OR FAIL INTO %s (run_id, %s)", table->name, table->columns);
    if (table == &tables[REQUESTS] || table == &tables[SAMPLES]) {
        db_pause_inserts(store, table->name);
    }
    return inserter_start(store, db_keep_sql(store, into), 1 + (size_t)table->count);
}

/* For one row. */
static const char *insert_sql(struct store *store, const struct table *table) {
    struct inserter inserter = inserter_for(store, table);
    return inserter_sql(&inserter, 1);
}

static void insert_requests(struct store *store, int64_t run_id, const struct run *run) {
    static const char *const statuses[] = {
        [REQUEST_OK] = "ok", [REQUEST_FAILED] = "failed", [REQUEST_EMPTY] = "empty"};
    struct inserter requests = inserter_for(store, &tables[REQUESTS]);
    for (size_t i = 0; i < run->requests.count; i++) {
        const struct request *r = &run->requests.items[i];
        INSERTER_ADD(&requests, INT(run_id), INT(i + 1), TEXT(statuses[r->status]), TEXT(r->error),
                     REAL(r->start_s), REAL(r->input_tokens), REAL(r->output_tokens),
                     REAL(r->chunks), REAL(r->ttft_ms), REAL(r->tpot_ms), REAL(r->itl_mean_ms),
                     REAL(r->e2e_ms));
    }
    inserter_finish(&requests);
    const struct request_totals *t = &run->totals;
    DB_RUN(store, insert_sql(store, &tables[TOTALS]),
           {INT(run_id), INT(run->requests.count), INT(t->ok), INT(t->empty), INT(t->complete),
            INT(t->cut), INT(t->without_ttft), INT(t->without_tpot), INT(t->without_e2e),
            REAL(t->output_tokens), REAL(t->chunks), REAL(t->median_ttft_ms)});
    const struct text gaps = {(char *)run->packed_gaps.bytes, run->packed_gaps.length, 0};
    if (gaps.length) {
        DB_RUN(store, insert_sql(store, &tables[GAPS]), {INT(run_id), BLOB(&gaps)});
    }
}

static void insert_samples(struct store *store, int64_t run_id, const struct run *run) {
    const char *sql = insert_sql(store, &tables[SAMPLES]);
    for (size_t i = 0; i < run->server_samples.count; i++) {
        const struct server_sample *sample = &run->server_samples.items[i];
        char time[TIMESTAMP_TEXT_SIZE];
        DB_RUN(store, sql,
               {INT(run_id), TEXT(sample->name), INT(i + 1),
                TEXT(timestamp_format((struct timestamp){sample->time_s, true}, time)),
                REAL(sample->value)});
    }
}

/* Equal rows of two different records have different digests. 0 without any rows. */
static int64_t digest_of(const struct run *run, enum bulk_kind kind) {
    struct key key = {.low = key_number(run->identity.key)};
    size_t count = kind == BULK_REQUESTS ? run->requests.count : run->server_samples.count;
    for (size_t i = 0; kind == BULK_REQUESTS && i < count; i++) {
        const struct request *request = &run->requests.items[i];
        key_add_bytes(&key, &request->start_s, sizeof *request - offsetof(struct request, start_s));
        if (request->status != REQUEST_OK) {
            key_add_text(&key, request->status == REQUEST_EMPTY ? "empty" : request->error);
        }
    }
    if (kind == BULK_REQUESTS && count) {
        key_add_number(&key, run->totals.complete + 2 * run->totals.cut);
        key_add_bytes(&key, run->packed_gaps.length ? (const char *)run->packed_gaps.bytes : "",
                      run->packed_gaps.length);
    }
    for (size_t i = 0; kind == BULK_SERVER_SAMPLES && i < count; i++) {
        const struct server_sample *sample = &run->server_samples.items[i];
        key_add_text(&key, sample->name);
        key_add_bytes(&key, (double[]){sample->time_s, sample->value}, 2 * sizeof(double));
    }
    return count ? (int64_t)(key.low | 1) : 0;
}

static bool is_spare(struct store *store, int64_t digest) {
    return DB_INTEGER(store, "SELECT 1 FROM benchdb_spare WHERE digest = ?", {INT(digest)});
}

/* A run that has these rows; else 0. */
static int64_t holder_of(struct store *store, int64_t digest) {
    return DB_INTEGER(store, "SELECT run_id FROM benchdb_bulk WHERE digest = ?", {INT(digest)});
}

static int64_t digest_at(struct store *store, int64_t run_id, enum bulk_kind kind) {
    return DB_INTEGER(store, "SELECT digest FROM benchdb_bulk WHERE run_id = ? AND kind = ?",
                      {INT(run_id), INT(kind)});
}

static void note_holder(struct store *store, int64_t run_id, enum bulk_kind kind, int64_t digest) {
    DB_RUN(store, "INSERT OR FAIL INTO benchdb_bulk VALUES (?, ?, ?)",
           {INT(run_id), INT(kind), INT(digest)});
}

enum move { DELETE, TO_SPARE, FROM_SPARE };

static void move_rows(struct store *store, enum move move, enum bulk_kind kind, int64_t run_id,
                      int64_t digest) {
    for (const struct table *table = tables; table < tables + COUNT(tables); table++) {
        if (table->kind != kind) {
            continue;
        }
        char *sql =
            move == DELETE ? text_format("DELETE FROM %s WHERE run_id = ?1 AND ?2", table->name)
            : move == TO_SPARE
                ? text_format(
                      "INSERT INTO benchdb_spare (digest, home, %.*s) SELECT ?2, '%s', %s FROM %s WHERE run_id = ?1",
                      spare_length(table), spare_columns, table->name, table->columns, table->name)
                : text_format(
                      "INSERT INTO %s (run_id, %s) SELECT ?1, %.*s FROM benchdb_spare WHERE digest = ?2 AND home = '%s'",
                      table->name, table->columns, spare_length(table), spare_columns, table->name);
        DB_RUN(store, db_keep_sql(store, sql), {INT(run_id), INT(digest)});
    }
    if (move == DELETE) {
        DB_RUN(store, "DELETE FROM benchdb_bulk WHERE run_id = ? AND kind = ?",
               {INT(run_id), INT(kind)});
    } else if (move == FROM_SPARE) {
        note_holder(store, run_id, kind, digest);
    }
}

/* The id to store the record's rows under; 0 if they are stored. */
static int64_t find_room(struct ledger *ledger, const struct record *record, enum bulk_kind kind) {
    struct store *store = ledger->store;
    int64_t digest = record->bulk[kind];
    if (!digest || holder_of(store, digest) || is_spare(store, digest)) {
        return 0;
    }
    bool is_free = record->run_id > 0 && !digest_at(store, record->run_id, kind);
    int64_t run_id = is_free ? record->run_id : ++ledger->last_run_id;
    note_holder(store, run_id, kind, digest);
    return run_id;
}

void bulk_put(struct ledger *ledger, struct record *record, bool anew) {
    struct store *store = ledger->store;
    record->requests = record->run->requests.count;
    for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
        int64_t digest = record->bulk[kind] = digest_of(record->run, kind);
        if (anew && digest && digest_at(store, record->run_id, kind) == digest) {
            move_rows(store, DELETE, kind, record->run_id, digest);
        }
        int64_t run_id = find_room(ledger, record, kind);
        if (run_id) {
            (kind == BULK_REQUESTS ? insert_requests : insert_samples)(store, run_id, record->run);
        }
    }
    run_drop_bulk(record->run);
}

void bulk_copy(struct ledger *ledger, const struct record *record, struct store *from) {
    struct store *store = ledger->store;
    for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
        int64_t digest = record->bulk[kind];
        int64_t run_id = find_room(ledger, record, kind);
        int64_t holder = run_id ? holder_of(from, digest) : 0;
        for (const struct table *table = tables; run_id && table < tables + COUNT(tables);
             table++) {
            if (table->kind != kind) {
                continue;
            }
            char *select =
                holder
                    ? text_format("SELECT %s FROM %s WHERE run_id = ?", table->columns, table->name)
                    : text_format("SELECT %.*s FROM benchdb_spare WHERE digest = ? AND home = '%s'",
                                  spare_length(table), spare_columns, table->name);
            db_copy_rows(from,
                         DB_QUERY(from, db_keep_sql(from, select), {INT(holder ? holder : digest)}),
                         store, DB_QUERY(store, insert_sql(store, table), {INT(run_id)}));
        }
    }
}

void bulk_forget_lost(struct ledger *ledger) {
    struct map stored = {0};
    sqlite3_stmt *row = DB_QUERY(
        ledger->store,
        "SELECT digest FROM benchdb_bulk UNION ALL SELECT DISTINCT digest FROM benchdb_spare");
    while (db_step(ledger->store, row)) {
        *map_at(&stored, (uint64_t)sqlite3_column_int64(row, 0)) = 1;
    }
    for (size_t i = 0; i < ledger->records.count; i++) {
        struct record *record = &ledger->records.items[i];
        for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
            record->bulk[kind] *=
                record->bulk[kind] && map_get(&stored, (uint64_t)record->bulk[kind]);
        }
        record->requests *= record->bulk[BULK_REQUESTS] != 0;
    }
    map_free(&stored);
}

/* What the runs and records ask for, of one kind. */
struct demand {
    struct map wanted; /* by run id: its digest, or 2 for none; digests are odd */
    struct map named;  /* the digests of the records that stay */
};

static struct demand demand_of(const struct ledger *ledger, enum bulk_kind kind) {
    struct demand demand = {0};
    for (const struct group *group = ledger->groups.items;
         group < ledger->groups.items + ledger->groups.count; group++) {
        bool is_run = group->state == GROUP_CURRENT ||
                      (group->state == GROUP_SUPERSEDED && group->count && !group->was);
        if (is_run && (group->bulk[kind] || group->was)) {
            *map_at(&demand.wanted, (uint64_t)group->run_id) =
                group->bulk[kind] ? group->bulk[kind] : 2;
        }
        for (size_t i = 0; group->state != GROUP_REMOVED && i < group->count; i++) {
            if (group->members[i]->bulk[kind] && ledger_keeps(group->members[i])) {
                *map_at(&demand.named, (uint64_t)group->members[i]->bulk[kind]) = 1;
            }
        }
    }
    return demand;
}

/* Takes the rows away that lie under an id which is to have others, or is no run's. */
static void evict(struct ledger *ledger, enum bulk_kind kind, const struct demand *demand) {
    struct store *store = ledger->store;
    struct ids holders = db_ids(
        store, DB_QUERY(store, "SELECT run_id FROM benchdb_bulk WHERE kind = ?", {INT(kind)}));
    for (size_t i = 0; i < holders.count; i++) {
        int64_t run_id = holders.items[i];
        int64_t digest = digest_at(store, run_id, kind);
        int64_t wanted = map_get(&demand->wanted, (uint64_t)run_id);
        if (wanted ? wanted != digest : !ledger_stored_run(ledger, run_id)) {
            if (map_get(&demand->named, (uint64_t)digest) && !is_spare(store, digest)) {
                move_rows(store, TO_SPARE, kind, run_id, digest);
            }
            move_rows(store, DELETE, kind, run_id, digest);
        }
    }
    free(holders.items);
}

static void fetch(struct ledger *ledger, enum bulk_kind kind, const struct demand *demand) {
    struct store *store = ledger->store;
    for (const struct group *group = ledger->groups.items;
         group < ledger->groups.items + ledger->groups.count; group++) {
        int64_t digest = group->bulk[kind];
        if (digest && map_get(&demand->wanted, (uint64_t)group->run_id) == digest &&
            !digest_at(store, group->run_id, kind)) {
            if (!is_spare(store, digest)) {
                move_rows(store, TO_SPARE, kind, holder_of(store, digest), digest);
            }
            move_rows(store, FROM_SPARE, kind, group->run_id, digest);
        }
    }
}

void bulk_arrange(struct ledger *ledger) {
    struct store *store = ledger->store;
    struct demand demands[BULK_KINDS];
    for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
        demands[kind] = demand_of(ledger, kind);
        evict(ledger, kind, &demands[kind]);
        fetch(ledger, kind, &demands[kind]);
    }
    struct ids spare = db_ids(store, DB_QUERY(store, "SELECT DISTINCT digest FROM benchdb_spare"));
    for (size_t i = 0; i < spare.count; i++) {
        uint64_t digest = (uint64_t)spare.items[i];
        bool named = map_get(&demands[BULK_REQUESTS].named, digest) ||
                     map_get(&demands[BULK_SERVER_SAMPLES].named, digest);
        if (!named || holder_of(store, spare.items[i])) {
            DB_RUN(store, "DELETE FROM benchdb_spare WHERE digest = ?", {INT(digest)});
        }
    }
    free(spare.items);
    for (enum bulk_kind kind = 0; kind < BULK_KINDS; kind++) {
        map_free(&demands[kind].wanted);
        map_free(&demands[kind].named);
    }
}
