#include "store/query/selection.h"

#include "store/managed.h"

#include "base/suggest.h"

#include <string.h>

enum { SINCE = FILTER_COUNT, UNTIL, PATH, MOST_LISTED = 20 };

const char *const filter_names[FILTER_COUNT] = {"profile", "sweep", "config", "model"};

bool selection_splits_points(const struct selection *selection) {
    return selection->runs || selection->path || !isnan(selection->since) ||
           !isnan(selection->until);
}

bool selection_has_filter(const struct selection *selection) {
    bool any = selection->where || selection_splits_points(selection);
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        any = any || selection->equals[i];
    }
    return any;
}

/* A view can't have parameters, so it gets the user's values from selected(N). */
static void selected(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const struct selection *selection = ((struct store *)sqlite3_user_data(context))->selection;
    int index = sqlite3_value_int(values[0]);
    if (index >= 0 && index < FILTER_COUNT) {
        sqlite3_result_text(context, selection->equals[index], -1, SQLITE_STATIC);
    } else if (index == PATH) {
        sqlite3_result_text(context, selection->path, -1, SQLITE_STATIC);
    } else {
        sqlite3_result_double(context, index == SINCE ? selection->since : selection->until);
    }
}

void db_add_label_filter(struct text *sql, const struct selection *selection, enum filter filter,
                         const char *prefix) {
    const char *name = filter_names[filter];
    text_addf(sql, " AND (%s%s = selected(%d)", prefix, name, filter);
    if (strpbrk(selection->equals[filter], "*?[")) {
        text_addf(
            sql,
            " OR %s GLOB selected(%d) AND NOT EXISTS (SELECT 1 FROM main.runs WHERE %s = selected(%d))",
            name, filter, name, filter);
    }
    text_add(sql, ")");
}

/* A pattern that doesn't start at the root may start at any folder. */
static void add_path_filter(struct text *sql) {
    text_addf(sql,
              " AND run_id IN (SELECT run_id FROM main.benchdb_records WHERE source_id IN ("
              "SELECT source_id FROM main.sources, (SELECT iif(selected(%d) GLOB '[/*]*', '', '*/')"
              " || rtrim(selected(%d), '/') AS pattern)"
              " WHERE path GLOB pattern OR path GLOB pattern || '/*'))",
              PATH, PATH);
}

/* Runs a query that was made for the occasion, and frees its text. Returns the first column. */
static struct strings ask(struct store *store, struct text *sql) {
    struct strings values = {0};
    sqlite3_stmt *statement = db_prepare_reading(store, sql->data);
    while (db_step(store, statement)) {
        strings_add(&values, db_column_text(store, statement, 0));
    }
    sqlite3_finalize(statement);
    text_free(sql);
    return values;
}

static bool has_rows(struct store *store, struct text *sql) {
    text_add(sql, " LIMIT 1");
    struct strings values = ask(store, sql);
    bool any = values.count;
    strings_free(&values);
    return any;
}

/* NULL if some run passes the filter; else a sentence with the values that would. */
static char *explain_no_match(struct store *store, enum filter filter) {
    const char *name = filter_names[filter];
    struct text sql = {0};
    if (!store->selection->equals[filter]) {
        return NULL;
    }
    text_add(&sql, "SELECT 1 FROM main.runs WHERE 1");
    db_add_label_filter(&sql, store->selection, filter, "");
    if (has_rows(store, &sql)) {
        return NULL;
    }
    text_addf(&sql, "SELECT DISTINCT %s FROM main.runs WHERE %s NOT NULL ORDER BY 1 LIMIT %d", name,
              name, MOST_LISTED + 1);
    struct strings values = ask(store, &sql);
    struct text known = {0};
    for (size_t i = 0; i < values.count; i++) {
        text_join(&known, ", ", i < MOST_LISTED ? values.items[i] : "...");
    }
    char *sentence =
        text_format("no runs have the %s \"%s\"; %s%s", name, store->selection->equals[filter],
                    known.length               ? "there are: "
                    : filter == FILTER_PROFILE ? "the warehouse is empty"
                                               : "none has any",
                    text_string(&known));
    text_free(&known);
    strings_free(&values);
    return sentence;
}

/* Whether the condition makes sense for the table. */
static bool prepares(struct store *store, const char *table, const char *where) {
    struct text sql = {0};
    char *head = mem_check(sqlite3_mprintf("SELECT 1 FROM \"%w\" WHERE 1", table));
    text_add(&sql, head);
    sqlite3_free(head);
    db_add_where(&sql, where);
    sqlite3_finalize(db_prepare_reading(store, sql.data));
    text_free(&sql);
    return !db_failed(store);
}

static void blame_flag(struct store *store, const char *flag, struct error cause) {
    store->error = (struct error){0};
    error_set(&store->error, 0, "%s: %s", flag, cause.message);
}

/* is_own_share(ID): whether the curve is this connection's to work out, as query/shares.h has it.
 */
static void is_own_share(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    struct share_of share = ((struct store *)sqlite3_user_data(context))->share;
    sqlite3_result_int(context,
                       !share.count ||
                           (size_t)sqlite3_value_int64(values[0]) % share.count == share.index);
}

void db_add_selected(struct store *store, const struct selection *selection) {
    store->selection = selection;
    db_check(store,
             sqlite3_create_function(store->db, "selected", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                     store, selected, NULL, NULL));
    db_check(store, sqlite3_create_function(store->db, "is_own_share", 1, SQLITE_UTF8, store,
                                            is_own_share, NULL, NULL));
}

void db_use_selection(struct store *store, const struct selection *selection) {
    db_add_selected(store, selection);
    char *fault = explain_no_match(store, FILTER_PROFILE);
    if (fault) {
        error_set(&store->error, 0, "%s", fault);
    }
    free(fault);
    if (selection->runs && !db_failed(store) && !prepares(store, "runs", selection->runs)) {
        blame_flag(store, "--runs", store->error);
    }
}

void db_add_where(struct text *sql, const char *where) {
    if (where) {
        text_addf(sql, " AND (%s\n)", where);
    }
}

void db_add_run_filters(struct text *sql, const struct selection *selection, bool with_where) {
    static const char seconds[] = "round((julianday(measured_at) - 2440587.5) * 86400, 3)";
    for (enum filter i = 0; i < FILTER_COUNT; i++) {
        if (selection->equals[i]) {
            /* The plus keeps the lookups by point from choosing the profile's index. */
            db_add_label_filter(sql, selection, i, "+");
        }
    }
    if (selection->path) {
        add_path_filter(sql);
    }
    db_add_where(sql, selection->runs);
    if (!isnan(selection->since)) {
        text_addf(sql, " AND %s >= selected(%d)", seconds, SINCE);
    }
    if (!isnan(selection->until)) {
        text_addf(sql, " AND %s < selected(%d)", seconds, UNTIL);
    }
    db_add_where(sql, with_where ? selection->where : NULL);
}

/* Prepares exactly one statement, or fails the store. */
static sqlite3_stmt *prepare_one(struct store *store, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sqlite3_stmt *second = NULL;
    const char *rest = "";
    if (!db_failed(store) &&
        db_check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, &rest)) &&
        (!statement || sqlite3_prepare_v2(store->db, rest, -1, &second, NULL) != SQLITE_OK ||
         second)) {
        error_set(&store->error, 0, "expected exactly one SQL statement");
    }
    sqlite3_finalize(second);
    if (db_failed(store)) {
        sqlite3_finalize(statement);
    }
    return db_failed(store) ? NULL : statement;
}

/* Turns "no such column: x" and its kin into a suggestion. */
static void suggest_name(struct store *store) {
    struct error cause = store->error;
    bool is_table = text_starts_with(cause.message, "no such table: ");
    if (!is_table && !text_starts_with(cause.message, "no such column: ")) {
        return;
    }
    const char *dot = strrchr(cause.message, '.');
    struct suggestion suggestion = {.typed = dot ? dot + 1 : strchr(cause.message, ':') + 2};
    struct strings names = {0};
    store->error = (struct error){0};
    sqlite3_stmt *row =
        DB_QUERY(store,
                 "SELECT name FROM sqlite_master WHERE ?1 AND type IN ('table', 'view') UNION"
                 " SELECT c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c"
                 " WHERE NOT ?1 AND (m.type = 'table' OR m.name IN benchdb_views)",
                 {INT(is_table)});
    while (db_step(store, row)) {
        strings_add(&names, db_column_text(store, row, 0));
        suggest_offer(&suggestion, names.items[names.count - 1]);
    }
    store->error = (struct error){0};
    error_set(&store->error, 0, "%s%s", cause.message,
              suggestion.distance ? suggest_phrase(&suggestion, "") : "");
    strings_free(&names);
}

sqlite3_stmt *db_prepare_reading(struct store *store, const char *sql) {
    if (db_failed(store)) {
        return NULL;
    }
    db_create_temp_views_of(store, sql);
    sqlite3_stmt *statement = prepare_one(store, sql);
    if (!statement) {
        suggest_name(store);
    } else if (!sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement)) {
        error_set(
            &store->error, 0,
            "only a query can run here; the commands slo, price, label and remove make changes, "
            "and so does the sqlite3 shell");
        sqlite3_finalize(statement);
        statement = NULL;
    }
    return statement;
}

void db_run_one(struct store *store, const char *sql) {
    sqlite3_stmt *create = prepare_one(store, sql);
    db_run(store, create);
    sqlite3_finalize(create);
}

/* Hides a table behind a TEMP view of the rows that meet `conditions`, each " AND ...". */
static void hide_rows(struct store *store, const char *table, const char *conditions) {
    char *sql = text_format("CREATE TEMP VIEW %s AS SELECT * FROM main.%s WHERE 1%s", table, table,
                            conditions);
    db_run_one(store, sql);
    free(sql);
}

static bool override_slo(struct store *store) {
    const double *limits = store->selection->slo_ms;
    if (isnan(fmax(fmax(limits[SLO_TTFT], limits[SLO_TPOT]), limits[SLO_E2E]))) {
        return false;
    }
    db_exec(store, "CREATE TEMP TABLE slo AS SELECT * FROM main.slo");
    DB_RUN(store,
           "UPDATE temp.slo SET ttft_ms = coalesce(?, ttft_ms), tpot_ms = coalesce(?, tpot_ms),"
           " e2e_ms = coalesce(?, e2e_ms)",
           {REAL(limits[SLO_TTFT]), REAL(limits[SLO_TPOT]), REAL(limits[SLO_E2E])});
    return true;
}

/* TEMP objects hide the tables of the same name from the TEMP views, and so reach them all. A
 * stored point that is hidden is worked out again, from the runs that are left. One view needs none
 * of that for its profile, which is filtered outside. */
static void create_temp_views(struct store *store, bool one_view) {
    struct selection on_runs = *store->selection;
    on_runs.equals[FILTER_PROFILE] = one_view ? NULL : on_runs.equals[FILTER_PROFILE];
    on_runs.where = store->where_on_runs ? on_runs.where : NULL;
    struct text conditions = {0};
    db_add_run_filters(&conditions, &on_runs, true);
    if (conditions.length) {
        hide_rows(store, "runs", conditions.data);
    }
    bool own_slo = override_slo(store);
    if (own_slo) {
        text_add(&conditions, " AND point_id NOT IN benchdb_points_with_requests");
    }
    bool current = db_managed_are_current(store);
    bool stored = current && !on_runs.where && !selection_splits_points(&on_runs);
    if (stored && !own_slo && db_is_current(store, "figures")) {
        db_create_empty_live_views(store);
    }
    if (!stored) {
        db_create_temp_managed(store, "table");
    } else if (conditions.length) {
        hide_rows(store, "benchdb_points", conditions.data);
    }
    if (!current) {
        db_create_temp_managed(store, "view");
    }
    store->has_temp_views = true;
    text_free(&conditions);
}

/* To list the columns of points, SQLite would take longer than the whole report does. */
static bool has_column(struct store *store, const char *table, const char *column) {
    return (text_equal(table, "points") && text_equal(column, "profile")) ||
           DB_INTEGER(store, "SELECT 1 FROM pragma_table_info(?) WHERE name = ?",
                      {TEXT(table), TEXT(column)});
}

bool store_select(struct store *store, const struct selection *selection, const char *view,
                  struct error *error) {
    store_begin(store);
    db_use_selection(store, selection);
    if (selection->where && !db_failed(store) &&
        !(view && prepares(store, view, selection->where))) {
        struct error on_view = store->error;
        store->error = (struct error){0};
        store->where_on_runs = prepares(store, "runs", selection->where);
        if (!store->where_on_runs) {
            blame_flag(store, "--where", error_is_set(&on_view) ? on_view : store->error);
        }
    }
    create_temp_views(store, selection->equals[FILTER_PROFILE] && view &&
                                 has_column(store, view, "profile"));
    db_exec(store, "PRAGMA query_only = 1");
    return store_ok(store, error);
}

/* A row of a view that pools runs passes or fails as a whole, while its runs may disagree. */
static bool where_has_two_meanings(struct store *store, const char *view) {
    const char *where = store->selection->where;
    if (!where || !view || store->where_on_runs || has_column(store, view, "run_id") ||
        !has_column(store, view, "series_id") || db_failed(store)) {
        return false;
    }
    if (!prepares(store, "runs", where)) {
        store->error = (struct error){0};
        return false;
    }
    struct text sql = {0};
    text_addf(
        &sql,
        "SELECT 1 FROM runs WHERE NOT superseded GROUP BY %s HAVING count(DISTINCT (%s\n) IS TRUE) > 1",
        has_column(store, view, "point_id") ? "point_id" : "series_id", where);
    return has_rows(store, &sql);
}

struct strings store_doubt_selection(struct store *store, const char *view) {
    struct strings doubts = {0};
    for (enum filter filter = FILTER_SWEEP; filter < FILTER_COUNT; filter++) {
        char *fault = explain_no_match(store, filter);
        if (fault) {
            strings_adopt(&doubts, fault);
        }
    }
    if (store->selection->path) {
        struct text sql = {0};
        text_add(&sql, "SELECT 1 FROM main.runs WHERE 1");
        add_path_filter(&sql);
        if (!has_rows(store, &sql)) {
            strings_adopt(
                &doubts,
                text_format(
                    "no imported file matches \"%s\"; \"benchdb report sources\" lists them",
                    store->selection->path));
        }
    }
    if (where_has_two_meanings(store, view)) {
        strings_add(
            &doubts,
            "--where tested the rows of this report, each of which pools runs that differ in it; "
            "--runs tests the runs themselves, as label and remove do");
    }
    return doubts;
}

bool store_where_tests_rows(const struct store *store) {
    return store->selection->where && !store->where_on_runs;
}

void store_release(struct store *store) {
    if (!sqlite3_get_autocommit(store->db)) {
        db_exec(store, "COMMIT");
    }
}
