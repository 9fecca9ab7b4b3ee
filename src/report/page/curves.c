/* The charts with a line for each set-up: the frontier, and figures against load. */
#include "base/mem.h"
#include "report/page/marks.h"
#include "report/page/sections.h"
#include "report/page/words.h"

#include <math.h>

/* The marks of one chart are shared out among its set-ups. */
enum { MOST_MARKS = 320, MOST_MARKS_IN_LINE = 64 };

/* What is drawn against the load. */
static const struct curve {
    const char *column;
    const char *unless; /* it is drawn only if a set-up lacks all of these */
} curves[] = {
    {"output_throughput", ""},
    {"total_throughput", "output_throughput"},
    {"p99_ttft_ms", ""},
    {"median_ttft_ms", "p99_ttft_ms"},
    {"mean_ttft_ms", "p99_ttft_ms median_ttft_ms"},
    {"median_tpot_ms", ""},
    {"mean_tpot_ms", "median_tpot_ms"},
    {"median_e2e_ms", "median_ttft_ms"},
    {"per_utt_ms", ""},
    {"speedup", ""},
};

struct drawing {
    const struct html_data *data;
    const struct rows *points;
    const struct html_workload *workload;
    size_t most; /* marks in a line */
    struct strings *charts;
};

/* A set-up has the same style, and the same neighbours, in every chart. */
static void start_line(struct chart *chart, const struct html_workload *workload, size_t index) {
    while (chart->count <= index / CHART_LINES) {
        struct text subtitle = {0};
        size_t first = chart->count * CHART_LINES;
        size_t last = first + CHART_LINES < workload->count ? first + CHART_LINES : workload->count;
        if (workload->count > CHART_LINES) {
            text_addf(&subtitle, "Set-ups %zu to %zu", first + 1, last);
        }
        text_join(&subtitle, HTML_DOT, workload->title);
        chart_add_panel(chart, subtitle.data);
        text_free(&subtitle);
    }
    chart_add_line(chart, workload->setups[index].name, workload->setups[index].style);
}

struct trade {
    size_t row;
    struct chart_point point;
};

static int compare_trades(const void *left, const void *right) {
    const struct trade *a = left;
    const struct trade *b = right;
    int order = (a->point.x > b->point.x) - (a->point.x < b->point.x);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

/* What turns tokens/s per GPU into what the ranking goes by. */
static double merit_factor(const struct html_data *data, const struct html_setup *setup) {
    const struct rows *ranking = &data->rows[HTML_RANKING];
    size_t row = setup->place == SIZE_MAX ? rows_count(ranking) : setup->place;
    return data->request->by_cost ? 3600 / 1e6 / rows_number(ranking, row, "usd_per_gpu_hour") : 1;
}

/* Adds the points on the set-up's frontier, or those off it, by rising speed. */
static void add_trades(struct chart *chart, const struct drawing *drawing,
                       const struct html_setup *setup, bool per_gpu, bool on_frontier) {
    const struct rows *frontier = &drawing->data->rows[HTML_FRONTIER];
    struct trade *trades = mem_zeroed(setup->points.end - setup->points.first, sizeof *trades);
    size_t count = 0;
    for (size_t row = setup->points.first; row < setup->points.end; row++) {
        size_t place =
            html_row_with(frontier, "point_id", rows_number(drawing->points, row, "point_id"));
        double each = rows_number(frontier, place, "output_tput_per_cluster_gpu");
        if (rows_number(frontier, place, "on_frontier") == on_frontier && !isnan(each) == per_gpu) {
            trades[count++] =
                (struct trade){row,
                               {.x = rows_number(frontier, place, "median_intvty"),
                                .y = per_gpu ? each * merit_factor(drawing->data, setup)
                                             : rows_number(frontier, place, "output_throughput"),
                                .aside = !on_frontier}};
        }
    }
    qsort(trades, count, sizeof *trades, compare_trades);
    for (size_t i = 0; i < count; i++) {
        if (chart_keeps(i, count, drawing->most)) {
            html_add_mark(chart, drawing->data, setup, trades[i].row, trades[i].point,
                          chart->x.label);
        }
    }
    free(trades);
}

static void draw_frontier(const struct drawing *drawing, bool per_gpu) {
    char *rule = text_format("%g tokens/s per user", drawing->data->request->at_intvty);
    struct chart chart = {
        .title = per_gpu ? "Throughput per GPU against interactivity"
                         : "Throughput against interactivity, GPUs unknown",
        .x = {"interactivity (tokens/s per user)", CHART_FITTED, rule,
              drawing->data->request->at_intvty},
        .y = {.label = per_gpu ? "output per GPU (tokens/s)" : "output (tokens/s)"}};
    if (per_gpu && drawing->data->request->by_cost) {
        chart.title = "Output per dollar against interactivity";
        chart.y.label = "output per dollar (million tokens)";
    }
    for (size_t i = 0; i < drawing->workload->count; i++) {
        start_line(&chart, drawing->workload, i);
        add_trades(&chart, drawing, &drawing->workload->setups[i], per_gpu, false);
        add_trades(&chart, drawing, &drawing->workload->setups[i], per_gpu, true);
    }
    html_finish_chart(drawing->charts, &chart);
    free(rule);
}

/* `columns` has spaces between them. */
static bool has_any(const struct rows *points, const struct html_setup *setup,
                    const char *columns) {
    for (size_t column = 0; column < points->names.count; column++) {
        bool is_named = text_in(points->names.items[column], columns);
        for (size_t row = setup->points.first; is_named && row < setup->points.end; row++) {
            if (rows_at(points, row, column)->type != CELL_NULL) {
                return true;
            }
        }
    }
    return false;
}

static void draw_curve(const struct drawing *drawing, const struct curve *curve,
                       const char *x_name) {
    const struct rows *points = drawing->points;
    const struct html_workload *workload = drawing->workload;
    char rule[HTML_RULE_SIZE];
    struct chart chart =
        html_start_chart(drawing->data, curve->column, workload->setups->points.first, rule);
    chart.x = (struct chart_side){.label = html_load_axis(x_name), .scale = CHART_LOAD};
    bool wanted = text_equal(curve->column, "median_e2e_ms") && !isnan(chart.y.rule_at);
    for (const struct html_setup *at = workload->setups;
         at < workload->setups + workload->count && !wanted; at++) {
        wanted = !has_any(points, at, curve->unless) && has_any(points, at, curve->column);
    }
    for (size_t i = 0; i < workload->count && wanted; i++) {
        struct html_span span = workload->setups[i].points;
        if (!text_equal(rows_text(points, span.first, "x_name"), x_name)) {
            continue;
        }
        start_line(&chart, workload, i);
        for (size_t row = span.first; row < span.end; row++) {
            double x = rows_number(points, row, "x");
            x = isnan(x) && text_equal(x_name, "request_rate") ? INFINITY : x;
            if (chart_keeps(row - span.first, span.end - span.first, drawing->most)) {
                html_add_mark(&chart, drawing->data, &workload->setups[i], row,
                              html_point_at(points, row, curve->column, x), NULL);
            }
        }
    }
    html_finish_chart(drawing->charts, &chart);
}

void html_draw_curves(struct strings *charts, cJSON *card, const struct html_data *data,
                      const struct html_workload *workload, bool main_only) {
    size_t share = MOST_MARKS / workload->count;
    struct drawing drawing = {data, &data->rows[HTML_POINTS], workload,
                              share < MOST_MARKS_IN_LINE ? share : MOST_MARKS_IN_LINE, charts};
    struct strings x_names = {0};
    size_t thinned = 0;
    size_t failed = 0;
    for (size_t i = 0; i < workload->count; i++) {
        struct html_span span = workload->setups[i].points;
        const char *x_name = rows_text(drawing.points, span.first, "x_name");
        if (x_name && !strings_contain(&x_names, x_name)) {
            strings_add(&x_names, x_name);
        }
        thinned += span.end - span.first > drawing.most;
        for (size_t row = span.first; row < span.end; row++) {
            failed += rows_number(drawing.points, row, "n") == 0;
        }
    }
    size_t start = charts->count;
    draw_frontier(&drawing, true);
    draw_frontier(&drawing, false);
    if (card) {
        fill_flag(card, "is_frontier", charts->count > start);
    }
    for (size_t i = 0; i < x_names.count; i++) {
        for (size_t curve = 0; curve < COUNT(curves) && !(main_only && charts->count > start);
             curve++) {
            draw_curve(&drawing, &curves[curve], x_names.items[i]);
        }
    }
    if (thinned && card) {
        FILL_NOTE(
            card,
            "Left out of the charts: all but %zu evenly spread loads, in %zu set-up%s with more.",
            drawing.most, thinned, html_plural(thinned));
    }
    if (failed && card) {
        FILL_NOTE(card, "No mark for %zu load%s at which every run failed.", failed,
                  html_plural(failed));
    }
    strings_free(&x_names);
}
