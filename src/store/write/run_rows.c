#include "store/write/run_rows.h"

#include "labels/resolve.h"
#include "store/write/kin.h"
#include "store/write/server_rows.h"

#include <string.h>

/* The parameters of the statements on runs: the table's columns, and then these. */
enum { P_EXTRA = COLUMN_COUNT + 1, P_SERIES, P_POINT, P_RUN_OR_SOURCE, P_RECORD, P_KEY };

static const char *run_sql(struct store *store, enum run_statement which) {
    if (!store->run_sql[which]) {
        struct text names = {0};
        struct text marks = {0};
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            text_addf(&names, "%s, ", columns[column].name);
            text_add(&marks, "?, ");
        }
        store->run_sql[RUN_SELECT] =
            text_format("SELECT %sextra FROM runs WHERE run_id = ?", names.data);
        store->run_sql[RUN_INSERT] = text_format(
            "INSERT OR FAIL INTO runs (%sextra, series_id, point_id, source_id, record, run_key)"
            " VALUES (%s?, ?, ?, ?, ?, ?)",
            names.data, marks.data);
        store->run_sql[RUN_UPDATE] = text_format(
            "UPDATE OR FAIL runs SET (%sextra, series_id, point_id) = (%s?, ?, ?) WHERE run_id = ?",
            names.data, marks.data);
        text_free(&names);
        text_free(&marks);
    }
    return store->run_sql[which];
}

static int64_t id_for(struct store *store, const char *find, const char *insert, const char *key) {
    int64_t id = DB_INTEGER(store, find, {TEXT(key)});
    return id || !DB_RUN(store, insert, {TEXT(key)}) ? id : sqlite3_last_insert_rowid(store->db);
}

static sqlite3_stmt *bind_run(struct store *store, enum run_statement which, struct run *run,
                              int64_t id) {
    struct grouping grouping = resolve_labels(run);
    int64_t series_id =
        id_for(store, "SELECT series_id FROM series_keys WHERE series_key = ?",
               "INSERT OR FAIL INTO series_keys (series_key) VALUES (?)", grouping.curve);
    int64_t point_id =
        id_for(store, "SELECT point_id FROM point_keys WHERE point_key = ?",
               "INSERT OR FAIL INTO point_keys (point_key) VALUES (?)", grouping.point);
    sqlite3_stmt *statement = DB_QUERY(store, run_sql(store, which));
    for (int column = 0; column < COLUMN_COUNT; column++) {
        db_bind(store, statement, column + 1, &(struct bind)VALUE(&run->values[column]));
    }
    db_bind(store, statement, P_EXTRA, &(struct bind)TEXT(run->extra_text));
    db_bind(store, statement, P_SERIES, &(struct bind)INT(series_id));
    db_bind(store, statement, P_POINT, &(struct bind)INT(point_id));
    db_bind(store, statement, P_RUN_OR_SOURCE, &(struct bind)INT(id));
    return statement;
}

int64_t db_insert_run(struct store *store, struct run *run, int64_t source_id) {
    evidence_drop(&run->evidence, rank_is_siblings); /* those of another warehouse */
    sqlite3_stmt *insert = bind_run(store, RUN_INSERT, run, source_id);
    db_bind(store, insert, P_RECORD, &(struct bind)INT(run->record));
    db_bind(store, insert, P_KEY, &(struct bind)TEXT(run->identity.key));
    int64_t run_id = db_run(store, insert) ? sqlite3_last_insert_rowid(store->db) : 0;
    for (size_t i = 0; i < run->evidence.count; i++) {
        db_put_claim(store, run_id, &run->evidence.items[i], true);
    }
    db_put_server_rows(store, run_id, run);
    db_put_kin(store, run_id, run, true);
    return run_id;
}

void db_update_run(struct store *store, int64_t run_id, struct run *run) {
    DB_RUN(store, "INSERT OR FAIL INTO benchdb_editing VALUES (?)", {INT(run_id)});
    db_run(store, bind_run(store, RUN_UPDATE, run, run_id));
    DB_RUN(store, "DELETE FROM benchdb_editing WHERE run_id = ?", {INT(run_id)});
    db_put_kin(store, run_id, run, false);
}

struct run *db_load_run(struct store *store, int64_t run_id) {
    struct run *run = run_new(NULL, NULL);
    sqlite3_stmt *row = DB_QUERY(store, run_sql(store, RUN_SELECT), {INT(run_id)});
    while (db_step(store, row)) {
        for (int column = 0; column < COLUMN_COUNT; column++) {
            run->values[column] = db_column_value(store, row, column);
        }
        run->extra_text = mem_strdup(db_column_text(store, row, COLUMN_COUNT));
    }
    row = DB_QUERY(store, "SELECT key, rank, value FROM evidence WHERE run_id = ?", {INT(run_id)});
    while (db_step(store, row)) {
        evidence_put(&run->evidence, (enum rank)sqlite3_column_int(row, 1),
                     db_column_text(store, row, 0), db_column_value(store, row, 2));
    }
    return run;
}

void db_relabel(struct store *store, int64_t run_id) {
    struct run *run = db_load_run(store, run_id);
    db_update_run(store, run_id, run);
    run_free(run);
}

struct bind db_bind_of(const struct value *value) {
    bool whole = value->number == trunc(value->number) && fabs(value->number) < 9e15;
    return whole ? (struct bind)INT(value->number) : (struct bind)VALUE(value);
}

bool db_put_claim(struct store *store, int64_t run_id, const struct claim *claim, bool replace) {
    return DB_RUN(
        store,
        "INSERT OR FAIL INTO evidence VALUES (?1, ?2, ?3, ?4) ON CONFLICT (run_id, key, rank)"
        " DO UPDATE SET value = ?4 WHERE ?5 AND value != ?4",
        {INT(run_id), TEXT(claim->key), INT(claim->rank), db_bind_of(&claim->value), INT(replace)});
}

static const char *const status_names[] = {
    [REQUEST_OK] = "ok", [REQUEST_FAILED] = "failed", [REQUEST_EMPTY] = "empty"};

enum { REQUEST_COLUMNS = 12, REQUESTS_AT_ONCE = 8 };

#define REQUEST_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define TWICE(rows) rows ", " rows
#define INSERT_REQUESTS(rows)                                                                      \
    "INSERT OR FAIL INTO requests (run_id, seq, status, error, start_s, input_tokens,"             \
    " output_tokens, chunks, ttft_ms, tpot_ms, itl_mean_ms, e2e_ms) VALUES " rows

static void insert_request_rows(struct store *store, int64_t run_id, const struct run *run) {
    for (size_t seq = 0; seq < run->requests.count;) {
        int rows = run->requests.count - seq < REQUESTS_AT_ONCE ? 1 : REQUESTS_AT_ONCE;
        sqlite3_stmt *insert =
            DB_QUERY(store, rows == 1 ? INSERT_REQUESTS(REQUEST_ROW)
                                      : INSERT_REQUESTS(TWICE(TWICE(TWICE(REQUEST_ROW)))));
        for (int row = 0; row < rows; row++) {
            const struct request *r = &run->requests.items[seq++];
            const struct bind binds[REQUEST_COLUMNS] = {INT(run_id),
                                                        INT(seq),
                                                        TEXT(status_names[r->status]),
                                                        TEXT(r->error),
                                                        REAL(r->start_s),
                                                        REAL(r->input_tokens),
                                                        REAL(r->output_tokens),
                                                        REAL(r->chunks),
                                                        REAL(r->ttft_ms),
                                                        REAL(r->tpot_ms),
                                                        REAL(r->itl_mean_ms),
                                                        REAL(r->e2e_ms)};
            for (int i = 0; i < REQUEST_COLUMNS; i++) {
                db_bind(store, insert, row * REQUEST_COLUMNS + i + 1, &binds[i]);
            }
        }
        db_run(store, insert);
    }
}

void db_insert_requests(struct store *store, int64_t run_id, const struct run *run) {
    if (!run->requests.count) {
        return;
    }
    insert_request_rows(store, run_id, run);
    const struct request_totals *t = &run->totals;
    DB_RUN(
        store,
        "INSERT OR FAIL INTO request_totals (run_id, sent, ok, empty, complete, cut, without_ttft, without_tpot,"
        " without_e2e, output_tokens, chunks, median_ttft_ms) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {INT(run_id), INT(run->requests.count), INT(t->ok), INT(t->empty), INT(t->complete),
         INT(t->cut), INT(t->without_ttft), INT(t->without_tpot), INT(t->without_e2e),
         REAL(t->output_tokens), REAL(t->chunks), REAL(t->median_ttft_ms)});
    sqlite3_stmt *insert = DB_QUERY(
        store, "INSERT OR FAIL INTO gap_blobs (run_id, packed) VALUES (?, ?)", {INT(run_id)});
    if (insert && run->packed_gaps.length) {
        db_check(store, sqlite3_bind_blob64(insert, 2, run->packed_gaps.bytes,
                                            run->packed_gaps.length, SQLITE_STATIC));
        db_run(store, insert);
    }
}

static size_t count_at(sqlite3_stmt *row, int column) {
    return (size_t)sqlite3_column_int64(row, column);
}

void db_load_requests(struct store *store, int64_t run_id, struct run *run) {
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT (status = 'failed') + 2 * (status = 'empty'), error, start_s, input_tokens,"
        " output_tokens, chunks, ttft_ms, tpot_ms, itl_mean_ms, e2e_ms FROM requests"
        " WHERE run_id = ? ORDER BY seq",
        {INT(run_id)});
    while (db_step(store, row)) {
        *run_add_request(run) = (struct request){(enum request_status)count_at(row, 0),
                                                 0,
                                                 mem_strdup(db_column_text(store, row, 1)),
                                                 db_column_number(row, 2),
                                                 db_column_number(row, 3),
                                                 db_column_number(row, 4),
                                                 db_column_number(row, 5),
                                                 db_column_number(row, 6),
                                                 db_column_number(row, 7),
                                                 db_column_number(row, 8),
                                                 db_column_number(row, 9)};
    }
    row = DB_QUERY(
        store,
        "SELECT ok, empty, complete, cut, without_ttft, without_tpot, without_e2e, output_tokens, chunks,"
        " median_ttft_ms, packed FROM request_totals LEFT JOIN gap_blobs USING (run_id) WHERE run_id = ?",
        {INT(run_id)});
    while (db_step(store, row)) {
        run->totals = (struct request_totals){count_at(row, 0),         count_at(row, 1),
                                              count_at(row, 2),         count_at(row, 3),
                                              count_at(row, 4),         count_at(row, 5),
                                              count_at(row, 6),         db_column_number(row, 7),
                                              db_column_number(row, 8), db_column_number(row, 9)};
        if (sqlite3_column_type(row, 10) == SQLITE_BLOB && sqlite3_column_bytes(row, 10)) {
            size_t length = (size_t)sqlite3_column_bytes(row, 10);
            run->packed_gaps = (struct blob){mem_resize(NULL, length, 1), length};
            memcpy(run->packed_gaps.bytes, mem_check((void *)sqlite3_column_blob(row, 10)), length);
        }
    }
}

void db_delete_requests(struct store *store, int64_t run_id) {
    DB_RUN(store, "DELETE FROM requests WHERE run_id = ?", {INT(run_id)});
    DB_RUN(store, "DELETE FROM request_totals WHERE run_id = ?", {INT(run_id)});
    DB_RUN(store, "DELETE FROM gap_blobs WHERE run_id = ?", {INT(run_id)});
}
