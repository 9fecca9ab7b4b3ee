#include "store/query/figures.h"

#include "store/managed.h"
#include "store/query/selection.h"

#include <string.h>

/* Those that the views `cost` and `intvty` have for each run, and `points` has not. */
#define FIGURES_OF_COST COST_FIGURE " usd_per_m_tokens joules_per_output_token"
static const char figures_of_views[] = FIGURES_OF_COST " mean_intvty";

/* Takes SQLite's format, which quotes a name with %w and a text with %Q. */
static void add_quoted(struct text *sql, const char *format, const char *name) {
    char *part = mem_check(sqlite3_mprintf(format, name));
    text_add(sql, part);
    sqlite3_free(part);
}

static bool is_pooled(const char *name) {
    const struct column_info *column = column_named(name);
    return column && column->role & POOLED;
}

/* A measure that has the name of one of our columns can't be chosen. */
static void add_measures(struct store *store, struct strings *names) {
    sqlite3_stmt *row = DB_QUERY(store, "SELECT DISTINCT name FROM benchdb_measures ORDER BY name");
    while (db_step(store, row)) {
        if (!column_named(db_column_text(store, row, 0))) {
            strings_add(names, db_column_text(store, row, 0));
        }
    }
}

struct strings store_figures(struct store *store, bool of_runs) {
    struct strings names = {0};
    for (const struct column_info *column = columns; column->name; column++) {
        if (column->role & POOLED || text_in(column->name, figures_of_views) ||
            text_in(column->name, "completed failed max_temp_c thermal_share")) {
            strings_add(&names, column->name);
        }
    }
    add_measures(store, &names);
    for (const struct column_info *column = columns; !of_runs && column->name; column++) {
        if (column->role & WITH_RANGE) {
            strings_adopt(&names, text_format("%s_min", column->name));
            strings_adopt(&names, text_format("%s_max", column->name));
        } else if (text_in(column->name, "n kv_pool_tokens")) {
            strings_add(&names, column->name);
        }
    }
    return names;
}

/* The figures that are no columns of `points`. */
static struct strings other_figures(struct store *store) {
    struct strings names = strings_split(figures_of_views, ' ');
    add_measures(store, &names);
    return names;
}

/* On a row `r` of repeats. */
static void add_figure_of_run(struct text *sql, const char *name) {
    add_quoted(
        sql,
        is_pooled(name) ? "r.%s"
        : text_in(name, FIGURES_OF_COST)
            ? "(SELECT %s FROM cost WHERE run_id = r.run_id AND worked)"
        : text_in(name, figures_of_views)
            ? "(SELECT %s FROM intvty WHERE run_id = r.run_id AND r.worked)"
            : "(SELECT value FROM benchdb_measures WHERE run_id = r.run_id AND r.worked AND name = %Q)",
        name);
}

/* On a row `p` of points: `aggregate` of the figure `v` over those repeats that meet `condition`.
 */
static void add_figure_of_point(struct text *sql, const char *aggregate, const char *name,
                                const char *condition) {
    text_addf(sql, "(SELECT %s FROM (SELECT ", aggregate);
    add_figure_of_run(sql, name);
    text_addf(sql, " AS v FROM repeats AS r WHERE point_id = p.point_id AND %s))", condition);
}

/* Frees the query. */
static void create_view(struct store *store, const char *name, struct text *query) {
    db_create_temp_views_of(store, query->data);
    char *sql =
        text_format("PRAGMA query_only = 0; CREATE TEMP VIEW %s AS %s; PRAGMA query_only = 1", name,
                    query->data);
    db_exec(store, sql);
    free(sql);
    text_free(query);
}

static void drop_temp_views(struct store *store, const char *first, const char *second) {
    char *sql = text_format("PRAGMA query_only = 0; DROP VIEW IF EXISTS temp.%s;"
                            "DROP VIEW IF EXISTS temp.%s; PRAGMA query_only = 1",
                            first, second);
    db_exec(store, sql);
    free(sql);
}

void store_widen(struct store *store, const struct strings *names) {
    struct strings others = other_figures(store);
    struct text of_runs = {0};
    struct text of_points = {0};
    text_add(&of_runs, "SELECT *");
    text_add(&of_points, "SELECT *");
    for (size_t i = 0; i < others.count; i++) {
        if (strings_contain(names, others.items[i])) {
            text_add(&of_runs, ", ");
            add_figure_of_run(&of_runs, others.items[i]);
            add_quoted(&of_runs, " AS \"%w\"", others.items[i]);
            text_add(&of_points, ", ");
            add_figure_of_point(&of_points, "median(v)", others.items[i], "1");
            add_quoted(&of_points, " AS \"%w\"", others.items[i]);
        }
    }
    text_add(&of_runs, " FROM repeats AS r");
    text_add(&of_points, " FROM points AS p");
    drop_temp_views(store, "benchdb_wide_repeats", "benchdb_wide_points");
    create_view(store, "benchdb_wide_repeats", &of_runs);
    create_view(store, "benchdb_wide_points", &of_points);
    strings_free(&others);
}

/* A figure that the question names is taken from the point's recent runs. It stands before the
 * column of `points` with that name, and so hides it. */
static void add_asked_points(struct store *store, struct text *sql, const struct question *question,
                             const char *figure) {
    static const char recent[] = "run_id NOT IN benchdb_past_runs";
    struct strings names = other_figures(store);
    for (const struct column_info *column = columns; column->name; column++) {
        if (column->role & POOLED) {
            strings_add(&names, column->name);
        }
    }
    add_quoted(sql, figure ? "SELECT point_id, \"%w\", " : "SELECT point_id, NULL, ", figure);
    if (figure && strings_contain(&names, figure)) {
        add_figure_of_point(sql, "pow(stddev(v) / avg(v), 2) * count(v) / (count(v) - 1)", figure,
                            recent);
    } else {
        text_add(sql, "NULL");
    }
    text_add(sql, " FROM (SELECT ");
    for (size_t i = 0; i < names.count; i++) {
        if (text_equal(names.items[i], figure) ||
            (question->requirement && strcasestr(question->requirement, names.items[i]))) {
            add_figure_of_point(sql, "median(v)", names.items[i], recent);
            add_quoted(sql, " AS \"%w\", ", names.items[i]);
        }
    }
    text_add(sql, "* FROM points AS p) AS p WHERE 1");
    db_add_where(sql, question->requirement);
    strings_free(&names);
}

bool store_ask_ranking(struct store *store, const struct question *question, struct error *error) {
    drop_temp_views(store, "benchdb_question", "benchdb_asked");
    db_exec(
        store,
        "PRAGMA query_only = 0;"
        "CREATE TEMP TABLE benchdb_question (asked_figure, asked_lower, has_requirement, only_proven, demand_rps);"
        "CREATE TEMP TABLE benchdb_asked (point_id INTEGER PRIMARY KEY, value, variance)");
    DB_RUN(store, "INSERT INTO temp.benchdb_question VALUES (?, ?, ?, ?, ?)",
           {TEXT(question->figure), INT(question->lower_is_better),
            INT(question->requirement != NULL), INT(question->only_proven),
            REAL(question->demand_rps)});
    db_exec(store, "PRAGMA query_only = 1");
    /* The view itself works out the cost, as the page does. */
    const char *figure = text_equal(question->figure, COST_FIGURE) ? NULL : question->figure;
    if (db_failed(store) || (!figure && !question->requirement)) {
        return true;
    }
    struct text sql = {0};
    add_asked_points(store, &sql, question, figure);
    sqlite3_finalize(db_prepare_reading(store, sql.data));
    bool ok = store_ok(store, error);
    if (ok) {
        char *insert = text_format("INSERT INTO temp.benchdb_asked %s", sql.data);
        db_exec(store, "PRAGMA query_only = 0");
        db_run_one(store, insert);
        db_exec(store, "PRAGMA query_only = 1");
        free(insert);
    } else {
        store->error = (struct error){0};
    }
    text_free(&sql);
    return ok;
}
