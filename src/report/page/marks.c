#include "report/page/marks.h"

#include "analysis/findings.h"
#include "base/mem.h"
#include "report/page/markup.h"
#include "report/page/words.h"

#include <math.h>
#include <stdio.h>

static const struct figure {
    const char *column;
    const char *title;
    const char *label;
    enum chart_scale scale;
    const char *limit; /* its column in slo */
} figures[] = {
    {"output_throughput", "Output throughput", "output (tokens/s)", CHART_FROM_ZERO, NULL},
    {"total_throughput", "Total throughput", "input and output (tokens/s)", CHART_FROM_ZERO, NULL},
    {"median_intvty", "Interactivity", "interactivity (tokens/s per user)", CHART_FROM_ZERO, NULL},
    {"p99_ttft_ms", "Time to first token, slowest 1%", "TTFT, 99th percentile (ms)", CHART_LATENCY,
     "ttft_ms"},
    {"median_ttft_ms", "Time to first token", "median TTFT (ms)", CHART_LATENCY, "ttft_ms"},
    {"mean_ttft_ms", "Time to first token", "mean TTFT (ms)", CHART_LATENCY, "ttft_ms"},
    {"median_tpot_ms", "Time per output token", "median TPOT (ms)", CHART_LATENCY, "tpot_ms"},
    {"mean_tpot_ms", "Time per output token", "mean TPOT (ms)", CHART_LATENCY, "tpot_ms"},
    {"median_e2e_ms", "Time for a whole reply", "median time (ms)", CHART_LATENCY, "e2e_ms"},
    {"per_utt_ms", "Batch scaling: cost", "time per utterance (ms)", CHART_FROM_ZERO, NULL},
    {"speedup", "Batch scaling: speedup", "over the smallest batch (×)", CHART_FROM_ZERO, NULL},
};

static const struct figure *find_figure(const char *column) {
    const struct figure *figure = figures;
    while (!text_equal(figure->column, column)) {
        figure++;
    }
    return figure;
}

struct chart html_start_chart(const struct html_data *data, const char *column, size_t row,
                              char rule[HTML_RULE_SIZE]) {
    const struct figure *figure = find_figure(column);
    bool has_limit = figure->limit && rows_number(&data->rows[HTML_POINTS], row, "served") == 1;
    double limit = has_limit ? html_slo(data, figure->limit) : NAN;
    (void)snprintf(rule, HTML_RULE_SIZE, "SLO %g ms", limit);
    return (struct chart){.title = figure->title, .y = {figure->label, figure->scale, rule, limit}};
}

struct chart_point html_point_at(const struct rows *points, size_t row, const char *column,
                                 double x) {
    char *low = text_format("%s_min", column);
    char *high = text_format("%s_max", column);
    struct chart_point point = {.x = x,
                                .y = rows_number(points, row, column),
                                .low = rows_number(points, row, low),
                                .high = rows_number(points, row, high)};
    free(low);
    free(high);
    return point;
}

static enum chart_verdict verdict_at(const struct html_data *data, size_t row) {
    const struct rows *points = &data->rows[HTML_POINTS];
    const struct rows *misses = &data->rows[HTML_MISSES];
    size_t miss = html_row_with(misses, "point_id", rows_number(points, row, "point_id"));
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

void html_add_mark(struct chart *chart, const struct html_data *data,
                   const struct html_setup *setup, size_t row, struct chart_point point,
                   const char *x_label) {
    const struct rows *points = &data->rows[HTML_POINTS];
    if (isfinite(point.y)) {
        struct text tip = {0};
        char *load = html_load_name(points, row, "x");
        const char *warnings = rows_text(points, row, "warnings");
        size_t runs = (size_t)rows_number(points, row, "n");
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
        point.verdict = verdict_at(data, row);
        point.warned = warnings != NULL;
        point.id = rows_number(points, row, "point_id");
        free(load);
    }
    chart_add_point(chart, point);
}

void html_finish_chart(struct strings *charts, struct chart *chart) {
    struct text svg = {0};
    chart_finish(&svg, chart);
    if (svg.length) {
        strings_adopt(charts, text_take(&svg));
    }
}
