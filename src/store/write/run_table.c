#include "store/write/run_table.h"

#include "base/map.h"
#include "base/order.h"

enum { CELL_WORKED = CELL_COUNT };

/* The ids that rows are found by, the rarest first. The rows of each lie together. */
static const int keys[] = {CELL_RUN_ID, CELL_POINT_ID, CELL_SERIES_ID};

/* As the index runs_by_profile has them. */
static const int row_order[] = {RUN_PROFILE, CELL_SERIES_ID, CELL_POINT_ID};

struct table {
    sqlite3_vtab base;
    const struct run_rows *rows;
    struct map firsts[COUNT(keys)]; /* the place of each id's first row, from 1 */
};

struct cursor {
    sqlite3_vtab_cursor base;
    const struct run_row *at;
    const struct run_row *end;
};

static int connect_table(sqlite3 *db, void *rows, int count, const char *const *arguments,
                         sqlite3_vtab **made, char **message) {
    (void)count, (void)arguments, (void)message;
    struct text sql = {0};
    text_add(&sql, "CREATE TABLE runs (");
    for (int place = 0; place < CELL_COUNT; place++) {
        text_addf(&sql, "%s, ", run_cell_name(place));
    }
    text_add(&sql, "worked)");
    int result = sqlite3_declare_vtab(db, sql.data);
    text_free(&sql);
    if (result == SQLITE_OK) {
        struct table *table = mem_zeroed(1, sizeof *table);
        table->rows = rows;
        *made = &table->base;
    }
    return result;
}

static int disconnect_table(sqlite3_vtab *base) {
    struct table *table = (struct table *)base;
    for (size_t key = 0; key < COUNT(keys); key++) {
        map_free(&table->firsts[key]);
    }
    free(table);
    return SQLITE_OK;
}

/* idxNum is the key's place in `keys`, from 1; or 0 for all rows. */
static int choose_index(sqlite3_vtab *base, sqlite3_index_info *info) {
    info->estimatedRows = (sqlite3_int64)((struct table *)base)->rows->count;
    for (int key = 0; key < (int)COUNT(keys); key++) {
        for (int i = 0; i < info->nConstraint && !info->idxNum; i++) {
            const struct sqlite3_index_constraint *term = &info->aConstraint[i];
            if (term->usable && term->op == SQLITE_INDEX_CONSTRAINT_EQ &&
                term->iColumn == keys[key]) {
                info->aConstraintUsage[i].argvIndex = 1;
                info->idxNum = key + 1;
                info->estimatedRows = 1 + 4 * key;
            }
        }
    }
    info->estimatedCost = (double)info->estimatedRows;
    info->orderByConsumed = !info->idxNum && info->nOrderBy <= (int)COUNT(row_order);
    for (int i = 0; info->orderByConsumed && i < info->nOrderBy; i++) {
        info->orderByConsumed =
            info->aOrderBy[i].iColumn == row_order[i] && !info->aOrderBy[i].desc;
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **made) {
    (void)table;
    *made = mem_zeroed(1, sizeof(struct cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    free(cursor);
    return SQLITE_OK;
}

static int start_rows(sqlite3_vtab_cursor *base, int index, const char *unused, int count,
                      sqlite3_value **values) {
    (void)unused, (void)count;
    struct table *table = (struct table *)base->pVtab;
    struct cursor *cursor = (struct cursor *)base;
    const struct run_row *rows = table->rows->items;
    const struct run_row *end = rows + table->rows->count;
    cursor->at = rows;
    cursor->end = end;
    if (!index) {
        return SQLITE_OK;
    }
    int key = keys[index - 1];
    struct map *firsts = &table->firsts[index - 1];
    for (const struct run_row *row = firsts->count ? end : rows; row < end; row++) {
        map_default(firsts, (uint64_t)run_cell(row, key).integer, row - rows + 1);
    }
    int64_t id = sqlite3_value_int64(values[0]);
    int64_t first = map_get(firsts, (uint64_t)id);
    cursor->at = cursor->end = first ? rows + first - 1 : end;
    while (cursor->end < end && run_cell(cursor->end, key).integer == id) {
        cursor->end++;
    }
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base) {
    struct cursor *cursor = (struct cursor *)base;
    if (++cursor->at + 1 < cursor->end) {
        run_prefetch(cursor->at[1].run);
    }
    return SQLITE_OK;
}

static int is_past_end(sqlite3_vtab_cursor *base) {
    return ((struct cursor *)base)->at == ((struct cursor *)base)->end;
}

static int give_cell(sqlite3_vtab_cursor *base, sqlite3_context *context, int place) {
    const struct run_row *row = ((struct cursor *)base)->at;
    struct bind cell =
        place == CELL_WORKED ? (struct bind)INT(run_worked(row->run)) : run_cell(row, place);
    if (cell.type == BIND_INTEGER) {
        sqlite3_result_int64(context, cell.integer);
    } else if (cell.type == BIND_TEXT) {
        sqlite3_result_text(context, cell.text, -1, SQLITE_STATIC);
    } else if (!isnan(cell.real)) {
        sqlite3_result_double(context, cell.real);
    }
    return SQLITE_OK;
}

static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
    *rowid = ((struct cursor *)base)->at->group->run_id;
    return SQLITE_OK;
}

static int in_row_order(const void *left, const void *right) {
    const struct run_row *a = left;
    const struct run_row *b = right;
    int order = a->series_id == b->series_id
                    ? 0
                    : strcmp(run_text(a->run, RUN_PROFILE), run_text(b->run, RUN_PROFILE));
    order = order ? order : ORDER(a->series_id, b->series_id);
    order = order ? order : ORDER(a->point_id, b->point_id);
    return order ? order : ORDER(a->group->run_id, b->group->run_id);
}

void run_table_sort(struct run_rows *rows) {
    order_items(rows->items, rows->count, sizeof *rows->items, in_row_order);
}

void run_table_create(struct store *store, struct run_rows *rows) {
    static const sqlite3_module module = {.xCreate = connect_table,
                                          .xConnect = connect_table,
                                          .xBestIndex = choose_index,
                                          .xDisconnect = disconnect_table,
                                          .xDestroy = disconnect_table,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start_rows,
                                          .xNext = next_row,
                                          .xEof = is_past_end,
                                          .xColumn = give_cell,
                                          .xRowid = give_rowid};
    if (!db_failed(store) &&
        db_check(store, sqlite3_create_module(store->db, "worked_out_runs", &module, rows))) {
        db_exec(store, "CREATE VIRTUAL TABLE temp.benchdb_worked_out USING worked_out_runs");
    }
    /* Most columns are empty, and a constant costs a query far less than a call does. */
    struct text sql = {0};
    text_add(&sql, "CREATE TEMP VIEW runs AS SELECT ");
    for (int place = 0; place < CELL_COUNT; place++) {
        text_addf(&sql, "%s%s, ", rows->is_known[place] ? "" : "NULL AS ", run_cell_name(place));
    }
    text_add(&sql, "worked FROM benchdb_worked_out");
    db_exec(store, sql.data);
    text_free(&sql);
}
