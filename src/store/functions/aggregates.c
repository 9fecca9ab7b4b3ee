/* The aggregates median(X), percentile(X, P) with P from 0 to 100, and stddev(X), by the rules of
 * stats/summary.h. They pass over NULL, give NULL without values, and refuse text. */
#include "stats/summary.h"
#include "store/db.h"

struct sample {
    double *items;
    size_t count;
    size_t capacity;
    double percent;
};

static bool is_number(sqlite3_value *value) {
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void collect(sqlite3_context *context, int count, sqlite3_value **values) {
    struct sample *sample = sqlite3_aggregate_context(context, sizeof *sample);
    if (!sample) {
        sqlite3_result_error_nomem(context);
        return;
    }
    sample->percent = count < 2 ? 50 : is_number(values[1]) ? sqlite3_value_double(values[1]) : NAN;
    if (!(sample->percent >= 0 && sample->percent <= 100)) {
        sqlite3_result_error(context, "the second argument of percentile() runs from 0 to 100", -1);
    } else if (is_number(values[0])) {
        *LIST_PUSH(sample) = sqlite3_value_double(values[0]);
    } else if (sqlite3_value_type(values[0]) != SQLITE_NULL) {
        sqlite3_result_error(context, "median(), percentile() and stddev() take numbers", -1);
    }
}

static void finish(sqlite3_context *context) {
    struct sample *sample = sqlite3_aggregate_context(context, 0);
    if (!sample) {
        return;
    }
    if (text_equal(sqlite3_user_data(context), "stddev")) {
        sqlite3_result_double(context, stats_deviation(sample->items, sample->count));
    } else if (text_equal(sqlite3_user_data(context), "median")) {
        sqlite3_result_double(context, stats_median(sample->items, sample->count));
    } else if (sample->percent >= 0 && sample->percent <= 100) {
        sqlite3_result_double(context,
                              stats_quantile(sample->items, sample->count, sample->percent / 100));
    }
    free(sample->items);
}

void db_add_functions(struct store *store) {
    static struct {
        char name[12];
        int arguments;
    } functions[] = {{"median", 1}, {"percentile", 2}, {"stddev", 1}};
    for (size_t i = 0; i < COUNT(functions); i++) {
        db_check(store,
                 sqlite3_create_function(store->db, functions[i].name, functions[i].arguments,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
                                         functions[i].name, NULL, collect, finish));
    }
    db_add_collation(store);
    db_add_gaps_table(store);
    db_add_level_functions(store);
    db_add_pool_functions(store);
}
