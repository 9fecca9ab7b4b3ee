#include "report/page/data.h"

#include "analysis/ranking.h"
#include "base/mem.h"
#include "base/order.h"
#include "report/text/display.h"

#include <math.h>
#include <string.h>

/* A name that starts with page_ is a file in sql/queries, and any other is a view. */
static const struct {
    const char *name;
    const char *sort;
    const char *columns;
} sources[HTML_SOURCE_COUNT] = {
    [HTML_SUMMARY] = {"page_summary", NULL, NULL},
    [HTML_POINTS] = {"page_points", NULL, NULL},
    [HTML_FRONTIER] = {"frontier", "point_id", "point_id,output_tput_per_cluster_gpu,on_frontier"},
    [HTML_FILES] = {"page_files", "point_id,path", NULL},
    [HTML_QUANTILES] = {"page_quantiles", "point_id,metric,q", NULL},
    [HTML_CAPACITY] = {"capacity", "series_id", NULL},
    [HTML_HEALTH] = {"gpu_health", "series_id", NULL},
    [HTML_BATCHES] = {"batch_scaling", "series_id", NULL},
    [HTML_COSTS] = {"page_costs", "series_id", NULL},
    [HTML_FINDINGS] = {"page_findings", "-severity,turn,code", NULL},
    [HTML_GPU_LOGS] = {"page_gpu_logs", "-timed,-thermal_share,turn,path", NULL},
    [HTML_RANKING] = {RANKING_VIEW, RANKING_ORDER, NULL},
};

static const struct {
    enum html_source source;
    const char *column;
} paths[] = {{HTML_FILES, "path"},
             {HTML_FINDINGS, "path"},
             {HTML_GPU_LOGS, "path"},
             {HTML_HEALTH, "log_path"}};

struct html_span html_rows_with(const struct rows *rows, const char *column, double id) {
    return (struct html_span){rows_search(rows, column, id), rows_search(rows, column, id + 1)};
}

size_t html_frontier_row(const struct html_data *data, size_t point) {
    return rows_search(&data->rows[HTML_FRONTIER], "point_id",
                       rows_number(&data->rows[HTML_POINTS], point, "point_id"));
}

double html_slo(const struct html_data *data, const char *column) {
    return rows_number(&data->rows[HTML_SUMMARY], 0, column);
}

/* A page is passed on, and its readers have no use for the sender's home folder. */
static void shorten_paths(struct html_data *data) {
    struct {
        char **items;
        size_t count;
        size_t capacity;
    } all = {0};
    for (size_t i = 0; i < COUNT(paths); i++) {
        const struct rows *rows = &data->rows[paths[i].source];
        for (size_t row = 0; row < rows_count(rows); row++) {
            *LIST_PUSH(&all) = rows_cell(rows, row, paths[i].column)->text;
        }
    }
    size_t shared = all.count ? strlen(all.items[0]) : 0;
    for (size_t i = 1; i < all.count; i++) {
        while (strncmp(all.items[0], all.items[i], shared) != 0) {
            shared--;
        }
    }
    for (int slashes = 0; shared; shared--) {
        if (all.items[0][shared - 1] == '/' && ++slashes == 2) {
            break;
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        memmove(all.items[i], all.items[i] + shared, strlen(all.items[i] + shared) + 1);
    }
    free(all.items);
}

static void find_setups(struct html_data *data) {
    const struct rows *points = &data->rows[HTML_POINTS];
    struct html_setup *setup = NULL;
    for (size_t row = 0; row < rows_count(points); row++) {
        double id = rows_number(points, row, "series_id");
        if (!setup || setup->series_id != id) {
            struct text title = {0};
            display_workload(&title, points, row);
            const char *name = rows_text(points, row, "setup");
            setup = LIST_PUSH(&data->setups);
            *setup = (struct html_setup){.series_id = id,
                                         .points.first = row,
                                         .workload = text_take(&title),
                                         .name = name ? name : "unnamed",
                                         .place = SIZE_MAX};
        }
        setup->points.end = row + 1;
    }
}

static int by_series(const void *left, const void *right) {
    return order_numbers(((const struct html_setup *)left)->series_id,
                         ((const struct html_setup *)right)->series_id);
}

static void find_places(struct html_data *data) {
    const struct rows *ranking = &data->rows[HTML_RANKING];
    qsort(data->setups.items, data->setups.count, sizeof *data->setups.items, by_series);
    for (size_t row = 0; row < rows_count(ranking); row++) {
        struct html_setup key = {.series_id = rows_number(ranking, row, "series_id")};
        struct html_setup *setup =
            bsearch(&key, data->setups.items, data->setups.count, sizeof key, by_series);
        if (setup) {
            setup->place = row;
        }
    }
}

static int compare_setups(const void *left, const void *right) {
    const struct html_setup *a = left;
    const struct html_setup *b = right;
    int order = strcmp(a->workload, b->workload);
    order = order ? order : order_numbers((double)a->place, (double)b->place);
    return order ? order : order_texts(a->name, b->name);
}

static int compare_workloads(const void *left, const void *right) {
    const struct html_workload *a = left;
    const struct html_workload *b = right;
    int order = order_numbers((double)b->points, (double)a->points);
    return order ? order : strcmp(a->title, b->title);
}

static void find_workloads(struct html_data *data) {
    if (!data->setups.count) {
        return;
    }
    find_places(data);
    qsort(data->setups.items, data->setups.count, sizeof *data->setups.items, compare_setups);
    struct html_workload *workload = NULL;
    for (size_t i = 0; i < data->setups.count; i++) {
        struct html_setup *setup = &data->setups.items[i];
        if (!workload || !text_equal(workload->title, setup->workload)) {
            workload = LIST_PUSH(&data->workloads);
            *workload = (struct html_workload){.title = setup->workload, .setups = setup};
        }
        workload->count++;
        workload->points += setup->points.end - setup->points.first;
    }
    qsort(data->workloads.items, data->workloads.count, sizeof *workload, compare_workloads);
}

static bool read_traces(struct html_data *data, struct store *store, struct error *error) {
    const struct rows *logs = &data->rows[HTML_GPU_LOGS];
    for (size_t row = 0;
         row < rows_count(logs) && row < HTML_MOST_TRACES && rows_number(logs, row, "timed") == 1;
         row++) {
        struct view_request request = {.name = "page_gpu_trace",
                                       .embedded = true,
                                       .whole = true,
                                       .parameter = rows_number(logs, row, "log_id"),
                                       .sort = "elapsed_s"};
        if (!store_read(store, &request, &data->traces[data->trace_count++], error)) {
            return false;
        }
    }
    return true;
}

bool html_data_read(struct html_data *data, struct store *store, double at_intvty,
                    struct error *error) {
    for (size_t i = 0; i < HTML_SOURCE_COUNT; i++) {
        struct view_request request = {.name = sources[i].name,
                                       .embedded = text_starts_with(sources[i].name, "page_"),
                                       .whole = true,
                                       .for_people = i == HTML_RANKING,
                                       .columns = sources[i].columns,
                                       .sort = sources[i].sort};
        if (!store_read(store, &request, &data->rows[i], error)) {
            return false;
        }
    }
    shorten_paths(data);
    find_setups(data);
    data->speed = at_intvty;
    struct view_request at_speed = {.name = "at_intvty_marked",
                                    .embedded = true,
                                    .whole = true,
                                    .parameter = at_intvty,
                                    .sort = "series_id"};
    if (!read_traces(data, store, error) ||
        (!isnan(at_intvty) && !store_read(store, &at_speed, &data->at_speed, error))) {
        return false;
    }
    find_workloads(data);
    return true;
}

void html_data_free(struct html_data *data) {
    for (size_t i = 0; i < HTML_SOURCE_COUNT; i++) {
        rows_free(&data->rows[i]);
    }
    for (size_t i = 0; i < data->trace_count; i++) {
        rows_free(&data->traces[i]);
    }
    for (size_t i = 0; i < data->setups.count; i++) {
        free(data->setups.items[i].workload);
    }
    rows_free(&data->at_speed);
    free(data->setups.items);
    free(data->workloads.items);
}
