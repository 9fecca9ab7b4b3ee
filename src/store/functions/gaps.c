/* The table function gaps(run_id): a row for each chunk gap of a run, with the request's `seq`, the
 * gap's `position` in it from 1, and `gap_ms`. A run without gaps, or no such run, gives no rows.
 */
#include "model/gaps.h"
#include "store/db.h"

enum { SEQ, POSITION, GAP_MS, ARGUMENT };

struct table {
    sqlite3_vtab base;
    struct store *store;
};

struct cursor {
    sqlite3_vtab_cursor base;
    struct unpacked_gaps gaps;
    int64_t run_id;
    size_t request;
    size_t position;
    size_t index;
};

static int connect_table(sqlite3 *db, void *store, int argc, const char *const *argv,
                         sqlite3_vtab **made, char **message) {
    (void)argc, (void)argv, (void)message;
    int result = sqlite3_declare_vtab(
        db, "CREATE TABLE x (seq INTEGER, position INTEGER, gap_ms REAL, of_run HIDDEN)");
    if (result == SQLITE_OK) {
        struct table *table = mem_zeroed(1, sizeof *table);
        table->store = store;
        *made = &table->base;
    }
    return result;
}

static int disconnect_table(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *plan) {
    int result = SQLITE_ERROR;
    for (int i = 0; i < plan->nConstraint && result != SQLITE_OK; i++) {
        if (plan->aConstraint[i].iColumn == ARGUMENT &&
            plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ) {
            result = plan->aConstraint[i].usable ? SQLITE_OK : SQLITE_CONSTRAINT;
            plan->aConstraintUsage[i].argvIndex = plan->aConstraint[i].usable;
            plan->aConstraintUsage[i].omit = plan->aConstraint[i].usable;
        }
    }
    if (result == SQLITE_ERROR) {
        table->zErrMsg = sqlite3_mprintf("gaps() needs a run: FROM runs, gaps(runs.run_id)");
    }
    plan->estimatedCost = 1000;
    return result;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **made) {
    (void)table;
    *made = mem_zeroed(1, sizeof(struct cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    free(((struct cursor *)base)->gaps.storage);
    free(base);
    return SQLITE_OK;
}

static int skip_finished_requests(struct cursor *cursor) {
    while (cursor->request < cursor->gaps.requests &&
           cursor->position >= cursor->gaps.counts[cursor->request]) {
        cursor->request++;
        cursor->position = 0;
    }
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int plan, const char *name, int argc,
                 sqlite3_value **argv) {
    (void)plan, (void)name, (void)argc;
    struct cursor *cursor = (struct cursor *)base;
    struct store *store = ((struct table *)base->pVtab)->store;
    free(cursor->gaps.storage);
    *cursor = (struct cursor){.base = *base, .run_id = sqlite3_value_int64(argv[0])};
    sqlite3_stmt *blob =
        DB_QUERY(store, "SELECT packed FROM gap_blobs WHERE run_id = ?", {INT(cursor->run_id)});
    while (db_step(store, blob)) {
        const unsigned char *bytes = sqlite3_column_blob(blob, 0);
        if (!bytes || !gaps_unpack(bytes, (size_t)sqlite3_column_bytes(blob, 0), &cursor->gaps)) {
            error_set(&store->error, 0, "%s: the gaps of run %lld are damaged", store->path,
                      (long long)cursor->run_id);
        }
    }
    return db_failed(store) ? SQLITE_ERROR : skip_finished_requests(cursor);
}

static int next(sqlite3_vtab_cursor *base) {
    struct cursor *cursor = (struct cursor *)base;
    cursor->position++;
    cursor->index++;
    return skip_finished_requests(cursor);
}

static int at_end(sqlite3_vtab_cursor *base) {
    return ((struct cursor *)base)->request >= ((struct cursor *)base)->gaps.requests;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    const struct cursor *cursor = (struct cursor *)base;
    if (column == GAP_MS) {
        sqlite3_result_double(context, (double)cursor->gaps.microseconds[cursor->index] / 1000);
    } else {
        sqlite3_result_int64(
            context, column == ARGUMENT
                         ? cursor->run_id
                         : 1 + (int64_t)(column == SEQ ? cursor->request : cursor->position));
    }
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
    *rowid = (sqlite3_int64)((struct cursor *)base)->index;
    return SQLITE_OK;
}

void db_add_gaps_table(struct store *store) {
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = choose_plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = next,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    db_check(store, sqlite3_create_module(store->db, "gaps", &module, store));
}
