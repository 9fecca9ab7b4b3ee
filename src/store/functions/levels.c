/* For the view `quantiles`. The aggregate levels(X) keeps, of the sorted numbers, the two that each
 * of the levels 0, 0.01, ... 1 lies between. level_count() of its result says how many numbers
 * there were, and level_sample(R, N) gives the Nth of those kept, from 0. All give NULL without
 * numbers. */
#include "stats/summary.h"
#include "store/db.h"

enum { LEVELS = 101 };

struct levels {
    double samples[2 * LEVELS];
    double count;
};

struct pool {
    double *items;
    size_t count;
    size_t capacity;
};

static void collect(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    struct pool *pool = sqlite3_aggregate_context(context, sizeof *pool);
    if (!pool) {
        sqlite3_result_error_nomem(context);
    } else if (sqlite3_value_type(values[0]) != SQLITE_NULL) {
        *LIST_PUSH(pool) = sqlite3_value_double(values[0]);
    }
}

static void finish(sqlite3_context *context) {
    struct pool *pool = sqlite3_aggregate_context(context, 0);
    if (!pool || !pool->count) {
        return;
    }
    stats_sort(pool->items, pool->count);
    struct levels levels = {.count = (double)pool->count};
    for (size_t i = 0; i < LEVELS; i++) {
        size_t below = (size_t)((double)i / 100 * (levels.count - 1));
        levels.samples[2 * i] = pool->items[below];
        levels.samples[2 * i + 1] = pool->items[below + (below + 1 < pool->count)];
    }
    sqlite3_result_blob(context, &levels, sizeof levels, SQLITE_TRANSIENT);
    free(pool->items);
}

static void pick(sqlite3_context *context, int count, sqlite3_value **values) {
    const char *bytes = sqlite3_value_blob(values[0]);
    size_t index = count == 1 ? 2 * LEVELS : (size_t)sqlite3_value_int64(values[1]);
    if (bytes && sqlite3_value_bytes(values[0]) == sizeof(struct levels) && index <= 2 * LEVELS) {
        double number;
        memcpy(&number, bytes + index * sizeof number, sizeof number);
        if (count == 1) {
            sqlite3_result_int64(context, (int64_t)number);
        } else {
            sqlite3_result_double(context, number);
        }
    }
}

void db_add_level_functions(struct store *store) {
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
    db_check(store,
             sqlite3_create_function(store->db, "levels", 1, flags, NULL, NULL, collect, finish));
    db_check(store,
             sqlite3_create_function(store->db, "level_count", 1, flags, NULL, pick, NULL, NULL));
    db_check(store,
             sqlite3_create_function(store->db, "level_sample", 2, flags, NULL, pick, NULL, NULL));
}
