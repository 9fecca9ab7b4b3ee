/* The charts with a line for each set-up: the frontier, and figures against load. */
#include "analysis/findings.h"
#include "base/mem.h"
#include "model/kinds.h"
#include "report/page/chart.h"
#include "report/page/sections.h"
#include "report/page/words.h"

#include <math.h>

/* The marks of one chart are shared out among its set-ups. */
enum { MOST_MARKS = 320, MOST_MARKS_IN_LINE = 64 };

static const struct curve {
    const char *column;
    const char *title;
    const char *label;
    enum chart_scale scale;
    const char *limit;  /* its column in slo */
    const char *unless; /* it is drawn only if a set-up lacks this column */
} curves[] = {
    {"output_throughput", "Output throughput", "output (tokens/s)", CHART_FROM_ZERO, NULL, NULL},
    {"total_throughput", "Total throughput", "input and output (tokens/s)", CHART_FROM_ZERO, NULL,
     "output_throughput"},
    {"p99_ttft_ms", "Time to first token, slowest 1%", "TTFT, 99th percentile (ms)", CHART_LATENCY,
     "ttft_ms", NULL},
    {"median_ttft_ms", "Time to first token", "median TTFT (ms)", CHART_LATENCY, "ttft_ms",
     "p99_ttft_ms"},
    {"median_tpot_ms", "Time per output token", "median TPOT (ms)", CHART_LATENCY, "tpot_ms", NULL},
    {"median_e2e_ms", "Time for a whole reply", "median time (ms)", CHART_LATENCY, "e2e_ms",
     "median_ttft_ms"},
    {"per_utt_ms", "Batch scaling: cost", "time per utterance (ms)", CHART_FROM_ZERO, NULL, NULL},
    {"speedup", "Batch scaling: speedup", "over the smallest batch (×)", CHART_FROM_ZERO, NULL,
     NULL},
};

struct drawing {
    const struct html_data *data;
    const struct rows *points;
    const struct html_workload *workload;
    size_t most; /* marks in a line */
    struct strings *charts;
};

static void finish(const struct drawing *drawing, struct chart *chart) {
    struct text svg = {0};
    chart_finish(&svg, chart);
    if (svg.length) {
        strings_adopt(drawing->charts, text_take(&svg));
    }
}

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

static enum chart_verdict verdict_at(const struct drawing *drawing, size_t row) {
    const struct rows *misses = &drawing->data->rows[HTML_MISSES];
    size_t miss = html_row_with(misses, "point_id", rows_number(drawing->points, row, "point_id"));
    const char *verdict = rows_text(misses, miss, "verdict");
    return !verdict                        ? CHART_MEETS
           : text_equal(verdict, "likely") ? CHART_LIKELY
           : text_equal(verdict, "fails")  ? CHART_FAILS
                                           : CHART_OPEN;
}

static void add_reading(struct text *tip, const char *label, double value) {
    text_addf(tip, "\n%s: ", label);
    html_number(tip, value);
}

/* `x_label` is NULL where x is the load. */
static void add_mark(struct chart *chart, const struct drawing *drawing,
                     const struct html_setup *setup, size_t row, struct chart_point point,
                     const char *x_label) {
    if (isfinite(point.y)) {
        struct text tip = {0};
        char *load = html_load_name(drawing->points, row, "x");
        const char *warnings = rows_text(drawing->points, row, "warnings");
        size_t runs = (size_t)rows_number(drawing->points, row, "n");
        text_addf(&tip, "%s\n%s, %zu run%s", setup->name, load, runs, html_plural(runs));
        if (x_label) {
            add_reading(&tip, x_label, point.x);
        }
        add_reading(&tip, chart->y.label, point.y);
        if (point.low < point.high) {
            add_reading(&tip, "range", point.low);
            text_add(&tip, " to ");
            html_number(&tip, point.high);
        }
        if (warnings) {
            text_add(&tip, "\nwarnings: ");
            finding_add_names(&tip, warnings);
        }
        point.tip = text_take(&tip);
        point.verdict = verdict_at(drawing, row);
        point.warned = warnings != NULL;
        point.id = rows_number(drawing->points, row, "point_id");
        free(load);
    }
    chart_add_point(chart, point);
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
            add_mark(chart, drawing, setup, trades[i].row, trades[i].point, chart->x.label);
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
    finish(drawing, &chart);
    free(rule);
}

static bool has_figure(const struct rows *points, const struct html_setup *setup,
                       const char *column) {
    for (size_t row = setup->points.first; row < setup->points.end; row++) {
        if (!isnan(rows_number(points, row, column))) {
            return true;
        }
    }
    return false;
}

static void draw_curve(const struct drawing *drawing, const struct curve *curve,
                       const char *x_name) {
    const struct rows *points = drawing->points;
    double limit = curve->limit ? html_slo(drawing->data, curve->limit) : NAN;
    char *rule = text_format("SLO %g ms", limit);
    char *low = text_format("%s_min", curve->column);
    char *high = text_format("%s_max", curve->column);
    struct chart chart = {.title = curve->title,
                          .x = {.label = html_load_axis(x_name), .scale = CHART_LOAD},
                          .y = {curve->label, curve->scale, rule, limit}};
    bool wanted = !curve->unless || (text_equal(curve->limit, "e2e_ms") && !isnan(limit));
    for (size_t i = 0; i < drawing->workload->count && !wanted; i++) {
        const struct html_setup *setup = &drawing->workload->setups[i];
        wanted =
            !has_figure(points, setup, curve->unless) && has_figure(points, setup, curve->column);
    }
    for (size_t i = 0; i < drawing->workload->count && wanted; i++) {
        const struct html_setup *setup = &drawing->workload->setups[i];
        struct html_span span = setup->points;
        if (!text_equal(rows_text(points, span.first, "x_name"), x_name)) {
            continue;
        }
        chart.y.rule = kind_has(rows_text(points, span.first, "kind"), KIND_SERVED) ? rule : NULL;
        start_line(&chart, drawing->workload, i);
        for (size_t row = span.first; row < span.end; row++) {
            double x = rows_number(points, row, "x");
            struct chart_point point = {
                .x = isnan(x) && text_equal(x_name, "request_rate") ? INFINITY : x,
                .y = rows_number(points, row, curve->column),
                .low = rows_number(points, row, low),
                .high = rows_number(points, row, high)};
            if (chart_keeps(row - span.first, span.end - span.first, drawing->most)) {
                add_mark(&chart, drawing, setup, row, point, NULL);
            }
        }
    }
    finish(drawing, &chart);
    free(rule);
    free(low);
    free(high);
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
