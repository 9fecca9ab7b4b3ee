/* What makes benchdb's own connection quick at points and findings.
 *
 * The aggregate pool(A, B, ...) takes several figures in one call. Of its result, pool_median(R,
 * N), pool_min(R, N) and pool_max(R, N) give those of the Nth figure, from 0; NULL if no row had
 * it.
 *
 * json_of_texts(KEY, VALUE, ...) is json_object() of the values that are text; NULL if none is. */
#include "read/json.h"
#include "stats/summary.h"
#include "store/db.h"

enum { MEDIAN, LEAST, MOST, SUMMARY_SIZE, MOST_FIGURES = 64, USUAL_ROWS = 4 };

struct pool {
    double *items; /* row after row; NaN for NULL */
    size_t rows;
    size_t capacity;
    size_t width;
};

static void collect(sqlite3_context *context, int count, sqlite3_value **values) {
    struct pool *pool = sqlite3_aggregate_context(context, sizeof *pool);
    if (!pool || count < 1 || count > MOST_FIGURES) {
        sqlite3_result_error(context, "pool() takes 1 to 64 figures, and needs memory", -1);
        return;
    }
    pool->width = (size_t)count;
    /* Room for a column after the rows, which finish() sorts there. */
    pool->items =
        mem_reserve(pool->items, &pool->capacity,
                    (pool->rows < USUAL_ROWS ? USUAL_ROWS : pool->rows + 1) * (pool->width + 1),
                    sizeof(double));
    double *row = pool->items + pool->rows++ * pool->width;
    for (int i = 0; i < count; i++) {
        row[i] =
            sqlite3_value_type(values[i]) == SQLITE_NULL ? NAN : sqlite3_value_double(values[i]);
    }
}

static void finish(sqlite3_context *context) {
    struct pool *pool = sqlite3_aggregate_context(context, 0);
    if (!pool || !pool->rows) {
        return;
    }
    double summaries[MOST_FIGURES][SUMMARY_SIZE];
    double *known = pool->items + pool->rows * pool->width;
    for (size_t figure = 0; figure < pool->width; figure++) {
        double *summary = summaries[figure];
        summary[LEAST] = summary[MOST] = NAN;
        size_t count = 0;
        for (size_t row = 0; row < pool->rows; row++) {
            double value = pool->items[row * pool->width + figure];
            if (!isnan(value)) {
                summary[LEAST] = summary[LEAST] < value ? summary[LEAST] : value;
                summary[MOST] = summary[MOST] > value ? summary[MOST] : value;
                known[count++] = value;
            }
        }
        summary[MEDIAN] = count ? stats_median(known, count) : NAN;
    }
    sqlite3_result_blob(context, summaries, (int)(pool->width * sizeof *summaries),
                        SQLITE_TRANSIENT);
    free(pool->items);
}

static void pick(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const char *bytes = sqlite3_value_blob(values[0]);
    size_t offset =
        sizeof(double) * (SUMMARY_SIZE * (size_t)(unsigned)sqlite3_value_int(values[1]) +
                          *(const size_t *)sqlite3_user_data(context));
    if (bytes && offset + sizeof(double) <= (size_t)sqlite3_value_bytes(values[0])) {
        double number;
        memcpy(&number, bytes + offset, sizeof number);
        sqlite3_result_double(context, number); /* NaN gives NULL */
    }
}

static void json_of_texts(sqlite3_context *context, int count, sqlite3_value **values) {
    struct text json = {0};
    for (int i = 1; i < count; i += 2) {
        if (sqlite3_value_type(values[i]) == SQLITE_TEXT &&
            sqlite3_value_type(values[i - 1]) == SQLITE_TEXT) {
            text_add_char(&json, json.length ? ',' : '{');
            json_write_string(&json, mem_check((void *)sqlite3_value_text(values[i - 1])));
            text_add_char(&json, ':');
            json_write_string(&json, mem_check((void *)sqlite3_value_text(values[i])));
        }
    }
    if (json.length) {
        text_add_char(&json, '}');
        sqlite3_result_text(context, text_take(&json), -1, free);
    }
}

void db_add_pool_functions(struct store *store) {
    static struct {
        const char *name;
        size_t place;
    } pickers[] = {{"pool_median", MEDIAN}, {"pool_min", LEAST}, {"pool_max", MOST}};
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    db_check(store,
             sqlite3_create_function(store->db, "pool", -1, flags, NULL, NULL, collect, finish));
    for (size_t i = 0; i < COUNT(pickers); i++) {
        db_check(store, sqlite3_create_function(store->db, pickers[i].name, 2, flags,
                                                &pickers[i].place, pick, NULL, NULL));
    }
    db_check(store, sqlite3_create_function(store->db, "json_of_texts", -1, flags, NULL,
                                            json_of_texts, NULL, NULL));
}
