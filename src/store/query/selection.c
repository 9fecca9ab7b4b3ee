#include "store/query/selection.h"

#include "store/managed.h"

#include "base/suggest.h"

#include <string.h>

enum { SINCE = FILTER_COUNT, UNTIL, MOST_LISTED = 20 };

const char *const filter_names[FILTER_COUNT] = {"profile", "sweep", "config", "model"};

bool selection_has_filter(const struct selection *selection) {
    bool any = selection->where || !isnan(selection->since) || !isnan(selection->until);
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
    } else {
        sqlite3_result_double(context, index == SINCE ? selection->since : selection->until);
    }
}

static void check_profile(struct store *store, const char *profile) {
    if (!profile || DB_INTEGER(store, "SELECT 1 FROM runs WHERE profile = ?", {TEXT(profile)})) {
        return;
    }
    struct text known = {0};
    sqlite3_stmt *row = DB_QUERY(store, "SELECT DISTINCT profile FROM runs ORDER BY 1 LIMIT ?",
                                 {INT(MOST_LISTED + 1)});
    for (size_t i = 0; db_step(store, row); i++) {
        text_join(&known, ", ", i < MOST_LISTED ? db_column_text(store, row, 0) : "...");
    }
    error_set(&store->error, 0, "no runs have the profile \"%s\"; %s%s", profile,
              known.length ? "there are: " : "the warehouse is empty", text_string(&known));
    text_free(&known);
}

void db_use_selection(struct store *store, const struct selection *selection) {
    store->selection = selection;
    db_check(store,
             sqlite3_create_function(store->db, "selected", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                     store, selected, NULL, NULL));
    check_profile(store, selection->equals[FILTER_PROFILE]);
}

void db_add_where(struct text *sql, const char *where) {
    if (where) {
        text_addf(sql, " AND (%s\n)", where);
    }
}

void db_add_run_filters(struct text *sql, const struct selection *selection, bool with_where) {
    static const char seconds[] = "round((julianday(measured_at) - 2440587.5) * 86400, 3)";
    for (int i = 0; i < FILTER_COUNT; i++) {
        if (selection->equals[i]) {
            /* The plus keeps the lookups by point from choosing the profile's index. */
            text_addf(sql, " AND +%s = selected(%d)", filter_names[i], i);
        }
    }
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
                 " WHERE NOT ?1 AND (m.type = 'table' OR m.name IN managed_views)",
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
    sqlite3_stmt *statement = prepare_one(store, sql);
    if (!statement) {
        suggest_name(store);
    } else if (!sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement)) {
        error_set(&store->error, 0,
                  "only a query can run here; change slo and prices in the sqlite3 shell, "
                  "and runs with \"benchdb label\" or \"benchdb remove\"");
        sqlite3_finalize(statement);
        statement = NULL;
    }
    return statement;
}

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

static void create_temp(struct store *store, const char *sql) {
    sqlite3_stmt *create = prepare_one(store, sql);
    db_run(store, create);
    sqlite3_finalize(create);
}

/* Hides a table behind a TEMP view of the rows that meet `conditions`, each " AND ...". */
static void hide_rows(struct store *store, const char *table, const char *conditions) {
    char *sql = text_format("CREATE TEMP VIEW %s AS SELECT * FROM main.%s WHERE 1%s", table, table,
                            conditions);
    create_temp(store, sql);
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
    if (override_slo(store)) {
        char *others = template_expand(" AND point_id NOT IN @points_with_requests", SQL_NATIVE);
        text_add(&conditions, others);
        free(others);
    }
    bool splits_points = on_runs.where || !isnan(on_runs.since) || !isnan(on_runs.until);
    if (splits_points || !db_managed_are_current(store)) {
        db_create_temp_managed(store, "table");
    } else if (conditions.length) {
        hide_rows(store, "benchdb_points", conditions.data);
    }
    db_create_temp_managed(store, "view");
    text_free(&conditions);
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
            struct error cause = error_is_set(&on_view) ? on_view : store->error;
            store->error = (struct error){0};
            error_set(&store->error, 0, "--where: %s", cause.message);
        }
    }
    create_temp_views(store, view != NULL);
    db_exec(store, "PRAGMA query_only = 1");
    return store_ok(store, error);
}
