/* summarize.py's document: profile, then sweep, config and points, with its rounding. */
#include "stats/summary.h"
#include "base/mem.h"
#include "read/json.h"
#include "report/export/exports.h"

#include <math.h>
#include <stdio.h>

enum { LEVELS = 51 };

/* The rows [first, end) of `runs`, which are one point. */
struct point {
    const struct rows *runs;
    size_t first;
    size_t end;
};

/* As Python's round() does it: on the exact decimal value. */
static cJSON *rounded(double number, int decimals) {
    char digits[400];
    snprintf(digits, sizeof digits, "%.*f", decimals, number);
    return json_make_number(strtod(digits, NULL));
}

/* The known values of a column over the repeats that worked. The caller frees them. */
static double *values_of(struct point point, const char *name, size_t *count) {
    double *values = mem_zeroed(point.end - point.first, sizeof(double));
    *count = 0;
    for (size_t row = point.first; row < point.end; row++) {
        double value = rows_number(point.runs, row, name);
        if (!isnan(value) && rows_number(point.runs, row, "worked") == 1) {
            values[(*count)++] = value;
        }
    }
    return values;
}

static double highest(struct point point, const char *name) {
    size_t count;
    double *values = values_of(point, name, &count);
    double result = stats_quantile(values, count, 1);
    free(values);
    return result;
}

static cJSON *spread(struct point point, const char *name) {
    size_t count;
    double *values = values_of(point, name, &count);
    cJSON *object = count ? cJSON_CreateObject() : cJSON_CreateNull();
    if (count) {
        json_put(object, "median", rounded(stats_quantile(values, count, 0.5), 2));
        json_put(object, "min", rounded(stats_quantile(values, count, 0), 2));
        json_put(object, "max", rounded(stats_quantile(values, count, 1), 2));
        json_put(object, "n", cJSON_CreateNumber((double)count));
    }
    free(values);
    return object;
}

/* `levels` is sorted by point, metric and q. */
static cJSON *quantile_list(const struct rows *levels, double point_id, const char *metric) {
    cJSON *list = cJSON_CreateArray();
    for (size_t row = rows_search(levels, "point_id", point_id);
         rows_number(levels, row, "point_id") == point_id; row++) {
        if (text_equal(rows_text(levels, row, "metric"), metric)) {
            cJSON_AddItemToArray(list, rounded(rows_number(levels, row, "lower_ms"), 1));
        }
    }
    return list;
}

static cJSON *point_object(struct point point, const struct rows *levels) {
    static const char *const figures[] = {
        "output_throughput", "median_ttft_ms", "p99_ttft_ms", "median_tpot_ms",    "p99_tpot_ms",
        "p99_itl_ms",        "median_itl_ms",  "goodput_rps", "request_throughput"};
    cJSON *object = cJSON_CreateObject();
    json_put(object, "x", cell_to_json(rows_cell(point.runs, point.first, "x")));
    for (size_t i = 0; i < COUNT(figures); i++) {
        json_put(object, figures[i], spread(point, figures[i]));
    }
    size_t count;
    double *completed = values_of(point, "completed", &count);
    json_put(object, "completed", cJSON_CreateDoubleArray(completed, (int)count));
    free(completed);
    if (!isnan(highest(point, "thermal_share"))) {
        cJSON *gpu = cJSON_AddObjectToObject(object, "gpu");
        json_put(gpu, "median_sm_mhz", spread(point, "median_sm_mhz"));
        json_put(gpu, "max_temp_c", json_make_number(highest(point, "max_temp_c")));
        json_put(gpu, "thermal_share", rounded(highest(point, "thermal_share"), 3));
    }
    if (!isnan(highest(point, "accept_length"))) {
        json_put(object, "accept_length", spread(point, "accept_length"));
    }
    double point_id = rows_number(point.runs, point.first, "point_id");
    json_put(object, "ttft_quantiles_ms", quantile_list(levels, point_id, "ttft"));
    json_put(object, "tpot_quantiles_ms", quantile_list(levels, point_id, "itl_mean"));
    return object;
}

static cJSON *start_profile(const struct rows *runs, const struct rows *slo, size_t row) {
    cJSON *summary = cJSON_CreateObject();
    json_put(summary, "profile", cell_to_json(rows_cell(runs, row, "profile")));
    cJSON *limits = cJSON_AddObjectToObject(summary, "slo");
    json_put(limits, "ttft_ms", cell_to_json(rows_cell(slo, 0, "ttft_ms")));
    json_put(limits, "tpot_ms", cell_to_json(rows_cell(slo, 0, "tpot_ms")));
    cJSON *environment = cJSON_Parse(rows_text(runs, row, "environment"));
    json_put(summary, "environment", environment ? environment : cJSON_CreateNull());
    return summary;
}

/* The member for a sweep or config. A sweep can't take the name of one of the document's own keys.
 */
static cJSON *member(cJSON *object, const char *name, const char *reserved) {
    char *key =
        text_format("%s%s", name ? name : "default", text_in(name, reserved) ? "_sweep" : "");
    cJSON *found = cJSON_GetObjectItemCaseSensitive(object, key);
    found = found ? found : cJSON_AddObjectToObject(object, key);
    free(key);
    return found;
}

static void add_point(cJSON *summary, struct point point, const struct rows *levels) {
    cJSON *sweep = member(summary, rows_text(point.runs, point.first, "sweep"),
                          "profile slo environment quantiles");
    cJSON *config = member(sweep, rows_text(point.runs, point.first, "config"), "");
    if (!json_get(config, "kv_pool_tokens")) {
        json_put(config, "kv_pool_tokens",
                 cell_to_json(rows_cell(point.runs, point.first, "kv_pool_tokens")));
    }
    cJSON *points = cJSON_GetObjectItemCaseSensitive(config, "points");
    cJSON_AddItemToArray(points ? points : cJSON_AddArrayToObject(config, "points"),
                         point_object(point, levels));
}

static cJSON *build(const struct rows *runs, const struct rows *levels, const struct rows *slo) {
    cJSON *summaries = cJSON_CreateArray();
    cJSON *summary = NULL;
    for (struct point point = {runs, 0, 0}; point.first < rows_count(runs);
         point.first = point.end) {
        while (cell_equal(rows_cell(runs, point.end, "point_id"),
                          rows_cell(runs, point.first, "point_id"))) {
            point.end++;
        }
        if (!summary || !text_equal(json_string(json_get(summary, "profile")),
                                    rows_text(runs, point.first, "profile"))) {
            cJSON_AddItemToArray(summaries, summary = start_profile(runs, slo, point.first));
        }
        add_point(summary, point, levels);
    }
    for (summary = summaries->child; summary; summary = summary->next) {
        cJSON *list = cJSON_AddArrayToObject(summary, "quantiles");
        for (int level = 0; level < LEVELS; level++) {
            cJSON_AddItemToArray(list, cJSON_CreateNumber(level / (LEVELS - 1.0)));
        }
    }
    return summaries;
}

cJSON *export_summaries(struct store *store, struct error *error) {
    const struct view_request requests[] = {
        {.name = "summary_runs",
         .embedded = true,
         .sort = "profile,sweep,config,x,point_id,path,record"},
        {.name = "summary_quantiles", .embedded = true, .sort = "point_id,metric,q"},
        {.name = "slo"},
    };
    struct rows results[COUNT(requests)] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(requests); i++) {
        ok = store_read(store, &requests[i], &results[i], error);
    }
    cJSON *summaries = ok ? build(&results[0], &results[1], &results[2]) : NULL;
    for (size_t i = 0; i < COUNT(requests); i++) {
        rows_free(&results[i]);
    }
    return summaries;
}
