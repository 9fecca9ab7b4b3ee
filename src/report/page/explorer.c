#include "report/page/explorer.h"

#include "base/mem.h"
#include "base/order.h"
#include "report/page/explorer_words.h"
#include "report/page/packing.h"
#include "report/page/words.h"

/* docs/page.md states these. */
enum {
    MOST_POINTS = 20000,
    MOST_RUNS = 40000,
    MOST_REQUESTS = 500000,
    MOST_TRACES = 200,
    MOST_SETTINGS_BYTES = 2000000,
};

enum { SHOWN_DIGITS = 7 }; /* of figures that nothing is worked out from */

static const struct {
    const char *key;
    const char *name;
    const char *sort;
    double most;
} sources[EXPLORER_SOURCE_COUNT] = {
    [EXPLORER_RUNS] = {"runs", "page_runs", "point_id,unix_s,seed,path", 0},
    [EXPLORER_REQUESTS] = {"requests", "page_requests", NULL, MOST_REQUESTS},
    [EXPLORER_QUANTILES] = {"quantiles", "page_quantiles", NULL, 0},
    [EXPLORER_MEASURES] = {"measures", "page_measures", "name", 0},
    [EXPLORER_FILES] = {"files", "page_files", "path", 0},
    [EXPLORER_SETTINGS] = {"settings", "page_settings", NULL, MOST_SETTINGS_BYTES},
    [EXPLORER_SERVER_TRACES] = {"server_traces", "page_server_traces", NULL, MOST_TRACES},
    [EXPLORER_GPU_LOGS] = {"gpu_logs", "page_gpu_logs", "-timed,-thermal_share,turn,path", 0},
    [EXPLORER_LOOSE_LOGS] = {"loose_logs", "page_loose_logs", NULL, 0},
    [EXPLORER_PRICES] = {"prices", "page_prices", "hardware", 0},
};

bool explorer_read(struct explorer *explorer, struct store *store, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < EXPLORER_SOURCE_COUNT; i++) {
        struct view_request request = html_source_request(sources[i].name, sources[i].sort);
        request.parameter = sources[i].most;
        ok = store_read(store, &request, &explorer->rows[i], error);
    }
    const struct rows *logs = &explorer->rows[EXPLORER_GPU_LOGS];
    for (size_t row = 0; ok && row < MOST_TRACES && rows_number(logs, row, "timed") == 1; row++) {
        struct view_request request = html_source_request("page_gpu_trace", "elapsed_s");
        request.parameter = rows_number(logs, row, "log_id");
        ok = store_read(store, &request, &explorer->gpu_traces, error);
    }
    return ok && history_read(store, &(struct history_request){.fail_over_pct = NAN},
                              &explorer->history, error);
}

void explorer_free(struct explorer *explorer) {
    for (size_t i = 0; i < EXPLORER_SOURCE_COUNT; i++) {
        rows_free(&explorer->rows[i]);
    }
    rows_free(&explorer->gpu_traces);
    history_free(&explorer->history);
}

/* The points that the explorer gets. */
struct excerpt {
    struct row_list points; /* of HTML_POINTS, in the summary's order */
    struct rows places;     /* a row for each of those, with what the summary says of it */
    double *ids;            /* theirs, sorted */
    size_t runs;
    size_t curves;
};

static int by_number(const void *left, const void *right) {
    return order_numbers(*(const double *)left, *(const double *)right);
}

static size_t count_runs(const struct rows *runs, const struct rows *points,
                         struct html_span span) {
    size_t count = 0;
    for (size_t row = span.first; row < span.end; row++) {
        double id = rows_number(points, row, "point_id");
        count += rows_search(runs, "point_id", id + 1) - rows_search(runs, "point_id", id);
    }
    return count;
}

/* A curve is taken whole or not at all, or its place in the ranking would be wrong. */
static void take_curve(struct excerpt *excerpt, const struct rows *runs, const struct rows *points,
                       const struct html_setup *setup) {
    size_t more_runs = count_runs(runs, points, setup->points);
    if (excerpt->points.count + setup->points.end - setup->points.first > MOST_POINTS ||
        excerpt->runs + more_runs > MOST_RUNS) {
        return;
    }
    excerpt->runs += more_runs;
    excerpt->curves++;
    for (size_t row = setup->points.first; row < setup->points.end; row++) {
        char *load = html_load_name(points, row, "x");
        excerpt->ids[excerpt->points.count] = rows_number(points, row, "point_id");
        *LIST_PUSH(&excerpt->points) = row;
        rows_add_text(&excerpt->places, setup->workload);
        rows_add_text(&excerpt->places, setup->name);
        rows_add_text(&excerpt->places, load);
        rows_add_integer(&excerpt->places, (int64_t)setup->style);
        free(load);
    }
}

static struct excerpt choose_points(const struct explorer *explorer, const struct html_data *data) {
    struct excerpt excerpt = {.places.names = strings_split("group,setup,load,style", ','),
                              .ids = mem_zeroed(MOST_POINTS, sizeof(double))};
    for (size_t w = 0; w < data->workloads.count; w++) {
        for (size_t i = 0; i < data->workloads.items[w].count; i++) {
            take_curve(&excerpt, &explorer->rows[EXPLORER_RUNS], &data->rows[HTML_POINTS],
                       &data->workloads.items[w].setups[i]);
        }
    }
    qsort(excerpt.ids, excerpt.points.count, sizeof *excerpt.ids, by_number);
    return excerpt;
}

/* Writes the rows that are about one of the excerpt's points, or about none. */
static void write_table(struct text *out, const char *key, const struct rows *rows,
                        const struct excerpt *excerpt) {
    struct row_list chosen = {0};
    for (size_t row = 0; row < rows_count(rows); row++) {
        double id = rows_number(rows, row, "point_id");
        if (isnan(id) || bsearch(&id, excerpt->ids, excerpt->points.count, sizeof id, by_number)) {
            *LIST_PUSH(&chosen) = row;
        }
    }
    text_addf(out, ",\n\"%s\":", key);
    packing_write(out, rows, &chosen, 0);
    free(chosen.items);
}

static void write_data(struct text *out, const struct explorer *explorer,
                       const struct html_data *data, const struct excerpt *excerpt) {
    text_add(out, "{\"words\":");
    explorer_write_words(out, data);
    text_add(out, ",\n\"points\":");
    packing_write(out, &data->rows[HTML_POINTS], &excerpt->points, SHOWN_DIGITS);
    write_table(out, "places", &excerpt->places, excerpt);
    write_table(out, "slo", &data->rows[HTML_SUMMARY], excerpt);
    write_table(out, "findings", &data->rows[HTML_FINDINGS], excerpt);
    for (size_t i = 0; i < EXPLORER_SOURCE_COUNT; i++) {
        write_table(out, sources[i].key, &explorer->rows[i], excerpt);
    }
    write_table(out, "gpu_traces", &explorer->gpu_traces, excerpt);
    write_table(out, "tracks", &explorer->history.members, excerpt);
    write_table(out, "changes", &explorer->history.changes, excerpt);
    write_table(out, "change_tracks", &explorer->history.change_tracks, excerpt);
    text_add(out, "}");
}

/* In JSON a "<" stands only in a string, and without one no text can end the <script>. */
static void fill_json(cJSON *section, const char *json) {
    struct text safe = {0};
    for (const char *at; (at = strchr(json, '<')); json = at + 1) {
        text_append(&safe, json, (size_t)(at - json));
        text_add(&safe, "\\u003c");
    }
    text_add(&safe, json);
    fill_take(section, "json", &safe);
}

void explorer_fill(cJSON *section, const struct explorer *explorer, const struct html_data *data) {
    struct excerpt excerpt = choose_points(explorer, data);
    struct text json = {0};
    write_data(&json, explorer, data, &excerpt);
    fill_json(section, json.data);
    size_t points = rows_count(&data->rows[HTML_POINTS]);
    if (excerpt.points.count < points) {
        FILL_NOTE(
            section,
            "Left out of the explorer and its ranking: %zu of %zu points, on %zu of %zu curves. It holds "
            "%d points or %d runs, the largest workloads and their best set-ups first. Make the page with "
            "a filter, such as --model, for the rest.",
            points - excerpt.points.count, points, data->setups.count - excerpt.curves,
            data->setups.count, MOST_POINTS, MOST_RUNS);
    }
    text_free(&json);
    rows_free(&excerpt.places);
    free(excerpt.points.items);
    free(excerpt.ids);
}
