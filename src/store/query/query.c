/* From a request for a view to its rows. */
#include "base/suggest.h"
#include "store/managed.h"
#include "store/query/selection.h"

#include <math.h>
#include <string.h>

struct cursor {
    struct store *store;
    sqlite3_stmt *statement;
};

/* What rows are sorted by, as far as a view has these. It puts warnings before notes, and keeps
 * a curve together and its loads rising, whatever the order of imports. */
static const char order_of_curves[] =
    "severity desc,profile,sweep,config,tool,model,hardware,framework,framework_version,precision,commit_id,dataset,isl,osl,"
    "variant,gpus,tp,pp,ep,dp,dp_attention,prefill_gpus,decode_gpus,prefill_workers,decode_workers,prefill_tp,"
    "decode_tp,prefill_ep,decode_ep,prefill_dp,decode_dp,kind,x_name,=series";
static const char order_in_curve[] =
    "x,concurrency,request_rate,batch_size,point_id,seed,run_id,code,name,metric,q";

/* What comes first for people, where a view has the short names. */
static const char named_order[] = "profile,sweep,model,isl,osl,workload,setup";

/* How a list of sort keys is read. */
enum { ONLY_THOSE_KNOWN = 1, AS_PEOPLE_SORT = 2 };

static void add_name(struct text *sql, const char *name) {
    char *quoted = mem_check(sqlite3_mprintf("\"%w\"", name));
    text_add(sql, quoted);
    sqlite3_free(quoted);
}

static bool check_name(struct store *store, const struct strings *known, const char *name,
                       const char *kind, const char *hint) {
    if (strings_contain(known, name)) {
        return true;
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < known->count; i++) {
        suggest_offer(&suggestion, known->items[i]);
    }
    return FAIL(&store->error, "no %s \"%s\"%s", kind, name,
                suggestion.best ? suggest_phrase(&suggestion, "") : hint);
}

static struct strings first_column(struct store *store, sqlite3_stmt *statement) {
    struct strings list = {0};
    while (db_step(store, statement)) {
        strings_add(&list, db_column_text(store, statement, 0));
    }
    return list;
}

static struct strings column_names(struct store *store, sqlite3_stmt *statement) {
    struct strings names = {0};
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        db_check(store, name ? SQLITE_OK : SQLITE_NOMEM);
        strings_add(&names, name ? name : "");
    }
    return names;
}

/* Writes what follows FROM, and returns its columns. */
static struct strings describe_source(struct store *store, const struct view_request *request,
                                      struct text *from) {
    if (request->embedded) {
        const char *query = embedded_text("sql/queries/%s.sql", request->name);
        text_addf(from, "(%s\n)", query);
        sqlite3_stmt *statement = db_prepare_reading(store, query);
        struct strings names = column_names(store, statement);
        sqlite3_finalize(statement);
        return names;
    }
    db_create_temp_views_of(store, request->name);
    struct strings known = first_column(
        store,
        DB_QUERY(
            store,
            "SELECT name FROM sqlite_temp_master UNION SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"));
    check_name(store, &known, request->name, "view", "; \"benchdb report --list\" shows them");
    strings_free(&known);
    add_name(from, request->name);
    return first_column(
        store, DB_QUERY(store, "SELECT name FROM pragma_table_info(?)", {TEXT(request->name)}));
}

struct strings store_columns(struct store *store, const struct view_request *request) {
    struct text from = {0};
    struct strings names = describe_source(store, request, &from);
    text_free(&from);
    return names;
}

static void add_columns(struct store *store, struct text *sql, const struct strings *known,
                        const char *list) {
    struct strings wanted = strings_split(list ? list : "*", ',');
    for (size_t i = 0; i < wanted.count; i++) {
        text_add(sql, i ? ", " : "");
        if (text_equal(wanted.items[i], "*")) {
            text_add(sql, "v.*");
        } else if (check_name(store, known, wanted.items[i], "column",
                              "; --format csv shows them all")) {
            add_name(sql, wanted.items[i]);
        }
    }
    strings_free(&wanted);
}

static void put_first(struct text *list, const struct strings *known, const char *leading) {
    struct strings first = strings_split(leading, ',');
    text_add(list, leading);
    for (size_t i = 0; i < known->count; i++) {
        if (!strings_contain(&first, known->items[i])) {
            text_join(list, ",", known->items[i]);
        }
    }
    strings_free(&first);
}

static void add_order(struct store *store, struct text *order, const struct strings *known,
                      const char *keys, int how) {
    bool optional = how & ONLY_THOSE_KNOWN;
    struct strings list = strings_split(keys, ',');
    for (size_t i = 0; i < list.count; i++) {
        char *name = list.items[i] + (list.items[i][0] == '-');
        char *suffix = name + strcspn(name, " :");
        bool falling = name != list.items[i] || text_ends_with(suffix, "desc");
        *suffix = falling || text_ends_with(suffix, "asc") ? '\0' : *suffix;
        if (optional && text_equal(name, "=series")) {
            /* Curves that the columns so far don't tell apart, by a key that no import order
             * changes. */
            if (strings_contain(known, "series_id")) {
                text_join(
                    order, ", ",
                    "(SELECT series_key FROM benchdb_series_keys AS k WHERE k.series_id = v.series_id)");
            }
        } else if (optional ? strings_contain(known, name)
                            : check_name(store, known, name, "column", " to sort by")) {
            text_join(order, ", ", "v.");
            add_name(order, name);
            text_add(order, how & AS_PEOPLE_SORT ? " COLLATE naturally" : "");
            text_add(order, falling                              ? " DESC NULLS LAST"
                            : !optional || text_equal(name, "x") ? " NULLS LAST"
                                                                 : "");
        }
    }
    strings_free(&list);
}

/* A table, or a view of the user's, reads the stored objects. A flag that can't narrow it from the
 * outside would be ignored, so it is refused. */
static void refuse_unreachable(struct store *store, const struct strings *known, const char *name) {
    const struct selection *selection = store->selection;
    for (size_t i = 0; i < SLO_LIMIT_COUNT; i++) {
        if (!isnan(selection->slo_ms[i])) {
            error_set(&store->error, 0, "the --slo flags don't reach %s; UPDATE the table slo",
                      name);
        }
    }
    bool needs_runs = selection_splits_points(selection) || store->where_on_runs;
    for (int i = 0; i < FILTER_COUNT; i++) {
        needs_runs =
            needs_runs || (selection->equals[i] && !strings_contain(known, filter_names[i]));
    }
    if (needs_runs && !strings_contain(known, "run_id")) {
        error_set(&store->error, 0, "%s has neither run_id nor the column that the filter needs",
                  name);
    }
}

/* The embedded views have the filters inside. Repeating the profile outside lets its index find the
 * rows; a table, or a view of the user's, is narrowed by the columns that it has. */
static void add_filters(struct store *store, struct text *sql, const struct strings *known,
                        const struct view_request *request) {
    const struct selection *selection = store->selection;
    bool ours = request->embedded || db_has_own_view(store, request->name);
    if (!ours && request->named_by_user) {
        refuse_unreachable(store, known, request->name);
    }
    struct text on_runs = {0};
    db_add_run_filters(&on_runs, selection, store->where_on_runs);
    for (enum filter i = 0; i < FILTER_COUNT; i++) {
        if (selection->equals[i] && strings_contain(known, filter_names[i]) &&
            (!ours || i == FILTER_PROFILE)) {
            db_add_label_filter(sql, selection, i, "");
        }
    }
    if (on_runs.length && strings_contain(known, "run_id")) {
        if (ours && strings_contain(known, "profile")) {
            text_add(sql, " AND run_id NOT NULL");
        } else {
            text_addf(sql, " AND run_id IN (SELECT run_id FROM runs WHERE 1%s)", on_runs.data);
        }
    }
    db_add_where(sql, store->where_on_runs || request->whole ? NULL : selection->where);
    text_free(&on_runs);
}

/* Sorts the curves into a table, and makes `from` take the points curve by curve. That is much
 * faster than sorting every point by its forty labels, and the index has a curve's points in order.
 */
static void place_curves(struct store *store, struct text *from, const struct strings *known) {
    struct text keys = {0};
    add_order(store, &keys, known, order_of_curves, ONLY_THOSE_KNOWN);
    struct text sql = {0};
    text_add(&sql, "PRAGMA query_only = 0; CREATE TEMP TABLE IF NOT EXISTS benchdb_order"
                   " (place INTEGER PRIMARY KEY, placed_profile TEXT, placed_id INTEGER);"
                   "DELETE FROM temp.benchdb_order;"
                   "INSERT INTO temp.benchdb_order SELECT NULL, profile, series_id"
                   " FROM main.runs AS v WHERE run_id IN (SELECT run_id FROM main.runs WHERE 1");
    if (store->selection->equals[FILTER_PROFILE]) {
        db_add_label_filter(&sql, store->selection, FILTER_PROFILE, "");
    }
    text_addf(&sql, " GROUP BY profile, series_id) ORDER BY %s; PRAGMA query_only = 1", keys.data);
    db_exec(store, sql.data);
    text_truncate(from, 0);
    text_add(from, "temp.benchdb_order CROSS JOIN points AS v"
                   " ON v.profile IS placed_profile AND v.series_id = placed_id");
    text_free(&sql);
    text_free(&keys);
}

static struct cursor *open_cursor(struct store *store, const char *sql, struct error *error) {
    sqlite3_stmt *statement = db_prepare_reading(store, sql);
    if (!store_ok(store, error)) {
        return NULL;
    }
    struct cursor *cursor = mem_zeroed(1, sizeof *cursor);
    *cursor = (struct cursor){store, statement};
    return cursor;
}

struct cursor *store_open_view(struct store *store, const struct view_request *request,
                               struct error *error) {
    struct text from = {0};
    struct strings known = describe_source(store, request, &from);
    text_add(&from, " AS v");
    bool is_placed = text_equal(request->name, "points") && !request->for_people &&
                     !request->unsorted && strings_contain(&known, "profile");
    if (is_placed) {
        place_curves(store, &from, &known);
    }
    struct text sql = {0};
    text_add(&sql, "SELECT ");
    struct text arranged = {0};
    if (request->leading && !request->columns) {
        put_first(&arranged, &known, request->leading);
    }
    add_columns(store, &sql, &known, arranged.length ? arranged.data : request->columns);
    text_free(&arranged);
    text_addf(&sql, " FROM %s WHERE 1", from.data);
    add_filters(store, &sql, &known, request);
    if (request->curves) {
        text_addf(&sql, " AND series_id IN (%s)", request->curves);
    }
    struct text order = {0};
    int how = request->for_people ? AS_PEOPLE_SORT : 0;
    if (request->sort) {
        add_order(store, &order, &known, request->sort, how);
    }
    if (!request->unsorted && strings_contain(&known, "profile")) {
        if (request->for_people && strings_contain(&known, "setup")) {
            add_order(store, &order, &known, named_order, how | ONLY_THOSE_KNOWN);
        }
        if (is_placed) {
            text_join(&order, ", ", "place");
        } else {
            add_order(store, &order, &known, order_of_curves, how | ONLY_THOSE_KNOWN);
        }
        add_order(store, &order, &known, order_in_curve, how | ONLY_THOSE_KNOWN);
    }
    text_addf(&sql, "%s%s", order.length ? " ORDER BY " : "", text_string(&order));
    struct cursor *cursor = open_cursor(store, sql.data, error);
    if (cursor && request->embedded && sqlite3_bind_parameter_count(cursor->statement)) {
        db_bind(store, cursor->statement, 1, &(struct bind)REAL(request->parameter));
    }
    text_free(&order);
    text_free(&sql);
    text_free(&from);
    strings_free(&known);
    return cursor;
}

struct cursor *store_open_sql(struct store *store, const char *sql, struct error *error) {
    return open_cursor(store, sql, error);
}

/* The connection belongs to one thread, so its values may be read without copying them. */
static void fetch_cell(struct cursor *cursor, int column, struct rows *rows) {
    sqlite3_value *value = sqlite3_column_value(cursor->statement, column);
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL) {
        (void)LIST_PUSH(&rows->cells);
    } else if (type == SQLITE_INTEGER) {
        rows_add_integer(rows, sqlite3_value_int64(value));
    } else if (type == SQLITE_FLOAT) {
        rows_add_real(rows, sqlite3_value_double(value));
    } else if (type == SQLITE_BLOB) {
        char *size = text_format("(%d bytes)", sqlite3_value_bytes(value));
        rows_add_text(rows, size);
        free(size);
    } else {
        rows_add_text(rows, mem_check((void *)sqlite3_value_text(value)));
    }
}

bool cursor_fetch(struct cursor *cursor, struct rows *rows, size_t most) {
    if (!rows->names.count) {
        rows->names = column_names(cursor->store, cursor->statement);
    }
    for (size_t row = 0; row < most; row++) {
        if (!db_step(cursor->store, cursor->statement)) {
            return false;
        }
        for (int column = 0; column < (int)rows->names.count; column++) {
            fetch_cell(cursor, column, rows);
        }
    }
    return true;
}

void cursor_close(struct cursor *cursor) {
    if (cursor) {
        sqlite3_finalize(cursor->statement); /* db_step() has seen any failure */
        free(cursor);
    }
}

bool store_read(struct store *store, const struct view_request *request, struct rows *rows,
                struct error *error) {
    struct cursor *cursor = store_open_view(store, request, error);
    if (cursor) {
        cursor_fetch(cursor, rows, SIZE_MAX);
    }
    cursor_close(cursor);
    return store_ok(store, error);
}

void db_read_query(struct store *store, const char *name, struct rows *rows) {
    const char *sql = embedded_text("sql/queries/%s.sql", name);
    struct cursor *cursor = open_cursor(store, sql, &(struct error){0});
    if (cursor) {
        cursor_fetch(cursor, rows, SIZE_MAX);
    }
    cursor_close(cursor);
}
