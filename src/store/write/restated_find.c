/* The search: candidates come from indexes on single figures, and are then compared whole. */
#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"
#include "store/write/restated.h"

#include <ctype.h>
#include <limits.h>

/* Two runs may agree in fewer digits than these by chance, so their labels must then agree too.
 * People give a model or a GPU names of their own, so those stop counting sooner. */
enum { SURE_DIGITS = 9, DIGITS_OVER_NAMES = 7 };

/* A power of ten that is no less than the range's width. Indexed by it, ranges are found by their
 * lower end alone. */
static double reach_of(const struct figure *figure) {
    return pow(10, ceil(log10(fmax(figure->high - figure->low, 1e-6))));
}

void db_put_figures(struct store *store, const char *key, const struct figures *figures) {
    DB_RUN(store, "DELETE FROM benchdb_figures WHERE record_key = ?", {TEXT(key)});
    for (size_t i = 0; i < figures->count; i++) {
        const struct figure *figure = &figures->items[i];
        DB_RUN(store, "INSERT OR FAIL INTO benchdb_figures VALUES (?, ?, ?, ?, ?)",
               {TEXT(key), TEXT(figure->name), REAL(figure->low), REAL(figure->high),
                REAL(reach_of(figure))});
    }
}

void db_load_figures(struct store *store, int64_t run_id, const char *key, bool others,
                     struct figures *figures) {
    sqlite3_stmt *row =
        DB_QUERY(store,
                 "SELECT name, low, high FROM records JOIN benchdb_figures USING (record_key)"
                 " WHERE run_id = ?1 AND coalesce((record_key = ?2) != ?3, 1) ORDER BY grade DESC",
                 {INT(run_id), TEXT(key), INT(others)});
    while (db_step(store, row)) {
        figures_add(figures, db_column_text(store, row, 0), db_column_number(row, 1),
                    db_column_number(row, 2));
    }
}

int db_best_grade(struct store *store, int64_t run_id, const char *key) {
    return (int)DB_INTEGER(
        store, "SELECT coalesce(max(grade), ?) FROM records WHERE run_id = ? AND record_key != ?",
        {INT(INT_MIN), INT(run_id), TEXT(key)});
}

static void add_hits(struct store *store, sqlite3_stmt *row, struct ids *hits) {
    while (db_step(store, row)) {
        *LIST_PUSH(hits) = sqlite3_column_int64(row, 0);
    }
}

/* The next larger reach that any figure of this name has; NaN after the last. */
static double next_reach(struct store *store, const char *name, double reach) {
    sqlite3_stmt *row =
        DB_QUERY(store, "SELECT min(reach) FROM benchdb_figures WHERE name = ? AND reach > ?",
                 {TEXT(name), REAL(reach)});
    double next = NAN;
    while (db_step(store, row)) {
        next = db_column_number(row, 0);
    }
    return next;
}

static void find_among_restating(struct store *store, const struct figure *figure,
                                 struct ids *hits) {
    double reach = next_reach(store, figure->name, 0);
    while (reach > 0) {
        add_hits(
            store,
            DB_QUERY(
                store,
                "SELECT run_id FROM benchdb_figures CROSS JOIN records USING (record_key) WHERE name = ?1"
                " AND reach = ?2 AND low BETWEEN ?3 - ?2 AND ?4 AND high >= ?3 AND run_id NOT NULL",
                {TEXT(figure->name), REAL(reach), REAL(figure->low), REAL(figure->high)}),
            hits);
        reach = next_reach(store, figure->name, reach);
    }
}

/* `runs` has no index on its figures, since most imports need none. A temporary one gets a column
 * when it is first searched, and the newer runs each time after that. */
static void find_among_full(struct store *store, enum column column, const struct figure *figure,
                            struct ids *hits) {
    int64_t newest = DB_INTEGER(store, "SELECT max(run_id) FROM runs");
    if (newest && store->indexed_runs[column] < newest) {
        char *sql = text_format(
            "CREATE TEMP TABLE IF NOT EXISTS full_figures (name, value, run_id, PRIMARY KEY (name, value, run_id))"
            " WITHOUT ROWID; INSERT INTO temp.full_figures SELECT %d, %s, run_id FROM runs WHERE run_id > %lld"
            " AND %s NOT NULL AND EXISTS (SELECT 1 FROM records WHERE run_id = runs.run_id AND grade > 0)",
            (int)column, figure->name, (long long)store->indexed_runs[column], figure->name);
        db_exec(store, sql);
        free(sql);
        store->indexed_runs[column] = newest;
    }
    if (store->indexed_runs[column]) {
        add_hits(
            store,
            DB_QUERY(
                store,
                "SELECT run_id FROM temp.full_figures WHERE name = ? AND value BETWEEN ? AND ?",
                {INT(column), REAL(figure->low), REAL(figure->high)}),
            hits);
    }
}

static int compare_ids(const void *a, const void *b) {
    return ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

/* The runs that share enough figures with it to be compared. */
static struct ids find_candidates(struct store *store, const struct run *run) {
    struct figures figures = {0};
    figures_add_run(&figures, run, false);
    struct ids hits = {0};
    /* llama-bench's second figure is a key of `extra`, which is not searched. */
    size_t needed = text_equal(run_text(run, RUN_TOOL), "llama-bench") ? 1 : 2;
    for (size_t i = 0; i < figures.count; i++) {
        const struct figure *figure = &figures.items[i];
        enum column column = column_find(figure->name);
        if (column != COLUMN_COUNT && figure_is_measured(figure)) {
            find_among_restating(store, figure, &hits);
            if (run_restates(run)) {
                find_among_full(store, column, figure, &hits);
            }
        }
    }
    free(figures.items);
    struct ids candidates = {0};
    if (hits.count) {
        qsort(hits.items, hits.count, sizeof *hits.items, compare_ids);
    }
    for (size_t i = 0, same = 0; i < hits.count; i++) {
        same = i && hits.items[i] == hits.items[i - 1] ? same + 1 : 1;
        if (same == needed) {
            *LIST_PUSH(&candidates) = hits.items[i];
        }
    }
    free(hits.items);
    return candidates;
}

/* Whether `text` holds `part`, by their letters and digits alone. */
static bool holds(const char *text, const char *part) {
    struct text bare[2] = {{0}, {0}};
    for (size_t i = 0; i < COUNT(bare); i++) {
        for (const char *at = i ? part : text; at && *at; at++) {
            if (isalnum((unsigned char)*at)) {
                text_add_char(&bare[i], *at);
            }
        }
    }
    bool found = strcasestr(text_string(&bare[0]), text_string(&bare[1])) != NULL;
    text_free(&bare[0]);
    text_free(&bare[1]);
    return found;
}

/* llama-bench's table names a model by what its JSON has in `extra`. */
static bool differ(const struct claim *own, const struct run *run, const struct claim *other,
                   const struct run *stored) {
    const char *a = own->value.text;
    const char *b = other->value.text;
    if (a && b && column_find(own->key) != COLUMN_COUNT) {
        return !holds(a, b) && !holds(b, a) && !holds(stored->extra_text, a) &&
               !holds(run->extra_text, b);
    }
    double slack = text_equal(own->key, columns[RUN_REQUEST_RATE].name) ? 0.0051 : 0;
    return a && b ? !text_equal(a, b) : fabs(own->value.number - other->value.number) > slack;
}

/* Compares what the two records themselves state: the load, and what `digits` leave in doubt. */
static bool labels_conflict(const struct run *run, const struct run *stored, double digits) {
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *own = &run->evidence.items[i];
        enum column column = column_find(own->key);
        bool is_name = column != COLUMN_COUNT && columns[column].type == TYPE_TEXT;
        bool counts = digits < (is_name ? DIGITS_OVER_NAMES : SURE_DIGITS) ||
                      (column != COLUMN_COUNT && columns[column].role & IN_POINT);
        for (size_t j = 0; counts && own->rank == RANK_RECORD && j < stored->evidence.count; j++) {
            const struct claim *other = &stored->evidence.items[j];
            if (other->rank == RANK_RECORD && text_equal(other->key, own->key) &&
                differ(own, run, other, stored)) {
                return true;
            }
        }
    }
    return false;
}

struct match {
    int64_t run_id;
    int grade;
    double digits; /* 0 if it is another run */
};

enum holding { NOT_HELD, HELD_NOW, HELD_BEFORE };

/* HELD_BEFORE is a run that only an earlier state of this file had, which is about to go. */
static enum holding holding_of(struct store *store, const struct source *source, int64_t run_id) {
    return (enum holding)DB_INTEGER(
        store,
        "SELECT CASE WHEN held = ?3 THEN ?4 WHEN NOT EXISTS (SELECT 1 FROM holdings WHERE run_id = ?2"
        " AND source_id != ?1) THEN ?5 END FROM holdings WHERE source_id = ?1 AND run_id = ?2",
        {INT(source->id), INT(run_id), INT(source->is_new ? 1 : 2), INT(HELD_NOW),
         INT(HELD_BEFORE)});
}

static struct match compare(struct store *store, const struct source *source, const struct run *run,
                            const struct figures *own, int64_t run_id) {
    struct match match = {run_id, db_best_grade(store, run_id, ""), 0};
    enum holding holding = holding_of(store, source, run_id);
    if (holding == HELD_BEFORE || (match.grade > 0 && !run_restates(run))) {
        return match;
    }
    struct run *stored = db_load_run(store, run_id);
    stored->identity.grade = match.grade;
    struct figures figures = {0};
    figures_add_run(&figures, stored, true);
    db_load_figures(store, run_id, NULL, false, &figures);
    double digits = figures_agreement(own, &figures);
    /* Two records of one file are one run only if nothing tells them apart. */
    if (digits > (holding == HELD_NOW ? SURE_DIGITS : 0) &&
        !labels_conflict(run, stored, holding == HELD_NOW ? 0 : digits)) {
        match.digits = digits;
    }
    free(figures.items);
    run_free(stored);
    return match;
}

void db_absorb_run(struct store *store, int64_t from, int64_t into) {
    static const char *const steps[] = {
        "UPDATE records SET run_id = ?2 WHERE run_id = ?1",
        "UPDATE OR IGNORE holdings SET run_id = ?2 WHERE run_id = ?1",
        "UPDATE holdings SET held = 0 WHERE run_id = ?1 AND ?2",
        /* Its record may come to give `into` its key. */
        "UPDATE runs SET superseded = 1, run_key = run_key || '-' || ?2 WHERE run_id = ?1",
    };
    for (size_t i = 0; i < COUNT(steps); i++) {
        DB_RUN(store, steps[i], {INT(from), INT(into)});
    }
    DB_RUN(
        store,
        "INSERT OR IGNORE INTO evidence SELECT ?2, key, rank, value FROM evidence WHERE run_id = ?1 AND rank = ?3",
        {INT(from), INT(into), INT(RANK_LABEL)});
}

static int compare_matches(const void *a, const void *b) {
    const struct match *first = a;
    const struct match *second = b;
    int order = ORDER(second->grade, first->grade);
    order = order ? order : ORDER(second->digits, first->digits);
    return order ? order : ORDER(first->run_id, second->run_id);
}

static bool share_a_file(struct store *store, int64_t a, int64_t b) {
    return DB_INTEGER(store,
                      "SELECT 1 FROM holdings AS a JOIN holdings AS b USING (source_id)"
                      " WHERE a.run_id = ? AND b.run_id = ? AND a.held AND b.held",
                      {INT(a), INT(b)});
}

int64_t db_find_restated(struct store *store, const struct source *source, const struct run *run) {
    if (!run_restates(run) && !DB_INTEGER(store, "SELECT 1 FROM benchdb_figures LIMIT 1")) {
        return 0;
    }
    struct ids candidates = find_candidates(store, run);
    struct match *matches = mem_zeroed(candidates.count, sizeof *matches);
    struct figures own = {0};
    figures_add_run(&own, run, candidates.count > 0);
    size_t count = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        matches[count] = compare(store, source, run, &own, candidates.items[i]);
        count += matches[count].digits > 0;
    }
    qsort(matches, count, sizeof *matches, compare_matches);
    int64_t run_id = count ? matches[0].run_id : 0;
    for (size_t i = 1; i < count; i++) {
        if (matches[i].grade < run->identity.grade &&
            !share_a_file(store, run_id, matches[i].run_id)) {
            db_absorb_run(store, matches[i].run_id, run_id);
        }
    }
    free(own.items);
    free(matches);
    free(candidates.items);
    return run_id;
}
