#include "report/page/data.h"

#include "analysis/pivot.h"
#include "analysis/ranking.h"
#include "base/mem.h"
#include "base/order.h"
#include "report/page/styles.h"
#include "report/page/sweeps.h"
#include "report/text/display.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    const char *sort;
    const char *columns;
} sources[HTML_SOURCE_COUNT] = {
    [HTML_SUMMARY] = {"page_summary", NULL, NULL},
    [HTML_POINTS] = {"page_points", NULL, NULL},
    [HTML_FRONTIER] =
        {"frontier", "point_id",
         "point_id,median_intvty,output_throughput,output_tput_per_cluster_gpu,on_frontier"},
    [HTML_MISSES] = {"page_misses", "point_id", NULL},
    [HTML_RANKING] = {RANKING_VIEW, RANKING_ORDER, NULL},
    [HTML_CAPACITY] = {"capacity", "series_id", NULL},
    [HTML_FINDINGS] = {"page_findings", "-severity,code,path", NULL},
    [HTML_FACTORS] = {"page_factors", "place,turn", NULL},
};

struct view_request html_source_request(const char *name, const char *sort) {
    return (struct view_request){
        .name = name, .embedded = text_starts_with(name, "page_"), .whole = true, .sort = sort};
}

size_t html_row_with(const struct rows *rows, const char *column, double id) {
    size_t row = rows_search(rows, column, id);
    return rows_number(rows, row, column) == id ? row : rows_count(rows);
}

double html_slo(const struct html_data *data, const char *column) {
    return rows_number(&data->rows[HTML_SUMMARY], 0, column);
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
    return order ? order : order_texts(a->title, b->title);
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
    html_choose_styles(data);
}

/* The ids of the curves that the summary has room for. The caller frees them. */
static char *list_shown(const struct html_data *data) {
    struct text ids = {0};
    for (size_t w = 0; w < data->workloads.count && w < HTML_MOST_WORKLOADS; w++) {
        const struct html_workload *workload = &data->workloads.items[w];
        for (size_t i = 0; i < workload->count && i < HTML_MOST_SETUPS; i++) {
            text_addf(&ids, "%s%.0f", ids.length ? "," : "", workload->setups[i].series_id);
        }
    }
    for (size_t s = 0; s < data->sweeps.count && s < HTML_MOST_SWEEPS; s++) {
        for (size_t i = 0; i < data->sweeps.items[s].count; i++) {
            text_addf(&ids, ",%.0f", data->sweeps.items[s].items[i].setup->series_id);
        }
    }
    return text_take(&ids);
}

static bool read_sources(struct html_data *data, struct store *store, struct html_span span,
                         const char *curves, struct error *error) {
    for (size_t i = span.first; i < span.end; i++) {
        struct view_request request = html_source_request(sources[i].name, sources[i].sort);
        request.for_people = i == HTML_RANKING;
        request.columns = sources[i].columns;
        request.curves = curves;
        if (!store_read(store, &request, &data->rows[i], error)) {
            return false;
        }
    }
    return true;
}

bool html_data_read(struct html_data *data, struct store *store, struct error *error) {
    if (!read_sources(data, store, (struct html_span){0, HTML_FRONTIER}, NULL, error)) {
        return false;
    }
    find_setups(data);
    find_workloads(data);
    html_find_sweeps(data, pivot_axis_of(store));
    struct view_request at_speed = {.name = "at_intvty_marked",
                                    .embedded = true,
                                    .whole = true,
                                    .parameter = data->request->at_intvty,
                                    .sort = "series_id"};
    char *shown = list_shown(data);
    bool ok = read_sources(data, store, (struct html_span){HTML_FRONTIER, HTML_SOURCE_COUNT}, shown,
                           error) &&
              (isnan(at_speed.parameter) || store_read(store, &at_speed, &data->at_speed, error));
    free(shown);
    return ok;
}

void html_data_free(struct html_data *data) {
    for (size_t i = 0; i < HTML_SOURCE_COUNT; i++) {
        rows_free(&data->rows[i]);
    }
    for (size_t i = 0; i < data->setups.count; i++) {
        free(data->setups.items[i].workload);
    }
    for (size_t i = 0; i < data->sweeps.count; i++) {
        free(data->sweeps.items[i].title);
        free(data->sweeps.items[i].items);
    }
    rows_free(&data->at_speed);
    free(data->sweeps.items);
    free(data->setups.items);
    free(data->workloads.items);
}
