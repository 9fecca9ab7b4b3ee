/* The charts with a panel for each set-up and a colour for each load: the distributions of its
 * requests' latencies, and its GPU logs. */
#include "base/mem.h"
#include "report/page/chart.h"
#include "report/page/sections.h"

#include <math.h>

enum { MOST_DISTRIBUTIONS = 12 };

static const struct distribution {
    const char *metric;
    const char *title;
    const char *label;
    const char *limit; /* its column in slo */
} distributions[] = {
    {"ttft", "Distribution of time to first token", "TTFT (ms)", "ttft_ms"},
    {"tpot", "Distribution of time per output token", "TPOT (ms)", "tpot_ms"},
};

static const struct reading {
    const char *column;
    const char *title;
    const char *label;
    enum chart_scale scale;
} readings[] = {
    {"sm_mhz", "GPU clock", "SM clock (MHz)", CHART_FROM_ZERO},
    {"temperature_c", "GPU temperature", "temperature (°C)", CHART_FITTED},
};

/* The style of one of `count` rising loads; a few use the whole ramp. */
static size_t ramp_style(size_t index, size_t count) {
    size_t steps = count < CHART_RAMP_STYLES ? count : CHART_RAMP_STYLES;
    return CHART_RAMP + (steps > 1 ? index % steps * (CHART_RAMP_STYLES - 1) / (steps - 1) : 1);
}

static struct html_span levels_of(const struct html_data *data, size_t point) {
    return html_rows_with(&data->rows[HTML_QUANTILES], "point_id",
                          rows_number(&data->rows[HTML_POINTS], point, "point_id"));
}

static bool has_levels(const struct html_data *data, size_t point) {
    struct html_span levels = levels_of(data, point);
    return levels.first < levels.end;
}

typedef bool point_test(const struct html_data *data, size_t point);

static size_t count_points(const struct html_data *data, const struct html_setup *setup,
                           point_test *test) {
    size_t count = 0;
    for (size_t point = setup->points.first; point < setup->points.end; point++) {
        count += test(data, point);
    }
    return count;
}

static void add_levels(struct chart *chart, const struct html_data *data, size_t point,
                       const char *metric, size_t style) {
    const struct rows *rows = &data->rows[HTML_QUANTILES];
    struct html_span levels = levels_of(data, point);
    char *load = html_load_name(&data->rows[HTML_POINTS], point);
    chart_add_line(chart, load, style);
    for (size_t row = levels.first; row < levels.end; row++) {
        if (!text_equal(rows_text(rows, row, "metric"), metric)) {
            continue;
        }
        long percent = lround(100 * rows_number(rows, row, "q"));
        struct chart_point level = {.x = rows_number(rows, row, "value_ms"), .y = (double)percent};
        if (percent % 10 == 0 || percent == 99) {
            struct text tip = {0};
            text_addf(&tip, "%s, p%ld of %.0f requests\n%s: ", load, percent,
                      rows_number(rows, row, "samples"), chart->x.label);
            html_number(&tip, level.x);
            level.tip = html_finish_tip(&tip, data, point);
        }
        chart_add_point(chart, level);
    }
    free(load);
}

static void add_distribution(struct chart *chart, const struct html_data *data,
                             const struct html_setup *setup, const char *metric) {
    size_t count = count_points(data, setup, has_levels);
    size_t seen = 0;
    size_t kept = 0;
    chart_add_panel(chart, setup->name);
    for (size_t point = setup->points.first; point < setup->points.end; point++) {
        if (has_levels(data, point) && chart_keeps(seen++, count, CHART_RAMP_STYLES)) {
            add_levels(chart, data, point, metric, ramp_style(kept++, count));
        }
    }
}

void html_draw_distributions(struct text *out, cJSON *group, const struct html_data *data,
                             const struct html_workload *workload) {
    const struct html_setup *chosen[MOST_DISTRIBUTIONS];
    size_t count = 0;
    size_t thinned = 0;
    for (size_t i = 0; i < workload->count; i++) {
        size_t loads = count_points(data, &workload->setups[i], has_levels);
        if (loads && count++ < MOST_DISTRIBUTIONS) {
            chosen[count - 1] = &workload->setups[i];
            thinned += loads > CHART_RAMP_STYLES;
        }
    }
    for (const struct distribution *distribution = distributions;
         distribution < distributions + COUNT(distributions); distribution++) {
        double limit = html_slo(data, distribution->limit);
        char *rule = text_format("SLO %g ms", limit);
        struct chart chart = {.title = distribution->title,
                              .x = {distribution->label, CHART_LATENCY, rule, limit},
                              .y = {.label = "ok requests at or below (%)"},
                              .dense = true};
        for (size_t i = 0; i < count && i < MOST_DISTRIBUTIONS; i++) {
            add_distribution(&chart, data, chosen[i], distribution->metric);
        }
        chart_finish(out, &chart);
        free(rule);
    }
    const char *kind = rows_text(&data->rows[HTML_POINTS], workload->setups->points.first, "kind");
    if (count < workload->count && text_equal(kind, "serving")) {
        FILL_NOTE(group,
                  "No distributions for %zu of %zu set-up%s, for lack of per-request latencies.",
                  workload->count - count, workload->count, html_plural(workload->count));
    }
    if (count > MOST_DISTRIBUTIONS) {
        FILL_NOTE(group, "Left out: the distributions of the last %zu of %zu set-ups.",
                  count - MOST_DISTRIBUTIONS, count);
    }
    if (thinned) {
        FILL_NOTE(
            group,
            "Left out: the distributions of all but %d evenly spread loads, in %zu set-up%s with more.",
            CHART_RAMP_STYLES, thinned, html_plural(thinned));
    }
}

static void add_trace(struct chart *chart, const struct html_data *data, size_t log,
                      const char *column) {
    const struct rows *trace = &data->traces[log];
    for (size_t row = 0; row < rows_count(trace); row++) {
        struct chart_point point = {.x = rows_number(trace, row, "elapsed_s"),
                                    .y = rows_number(trace, row, column)};
        struct text tip = {0};
        text_addf(&tip, "%s: %g at %g s", chart->y.label, point.y, point.x);
        if (rows_number(trace, row, "readings") > 1) {
            text_addf(&tip, ", the worst of %.0f readings from then",
                      rows_number(trace, row, "readings"));
        }
        text_join(&tip, "\n", rows_text(&data->rows[HTML_GPU_LOGS], log, "path"));
        point.tip = text_take(&tip);
        chart_add_point(chart, point);
    }
}

static bool is_log_of(const struct html_data *data, size_t log, size_t point) {
    return rows_number(&data->rows[HTML_GPU_LOGS], log, "point_id") ==
           rows_number(&data->rows[HTML_POINTS], point, "point_id");
}

static bool has_log(const struct html_data *data, size_t point) {
    for (size_t log = 0; log < data->trace_count; log++) {
        if (is_log_of(data, log, point)) {
            return true;
        }
    }
    return false;
}

static void add_logs_of_setup(struct chart *chart, const struct html_data *data,
                              const struct html_setup *setup, const char *column) {
    size_t count = count_points(data, setup, has_log);
    size_t seen = 0;
    for (size_t point = setup->points.first; point < setup->points.end; point++) {
        if (!has_log(data, point)) {
            continue;
        }
        if (seen % CHART_RAMP_STYLES == 0) {
            chart_add_panel(chart, setup->name);
        }
        char *load = html_load_name(&data->rows[HTML_POINTS], point);
        for (size_t log = 0; log < data->trace_count; log++) {
            if (is_log_of(data, log, point)) {
                chart_add_line(chart, load, ramp_style(seen, count));
                add_trace(chart, data, log, column);
            }
        }
        free(load);
        seen++;
    }
}

static void add_runless_logs(struct chart *chart, const struct html_data *data,
                             const char *column) {
    const struct rows *logs = &data->rows[HTML_GPU_LOGS];
    size_t seen = 0;
    for (size_t log = 0; log < data->trace_count; log++) {
        if (isnan(rows_number(logs, log, "point_id"))) {
            if (seen % CHART_STYLES == 0) {
                chart_add_panel(chart, "Logs without a run");
            }
            chart_add_line(chart, rows_text(logs, log, "path"), seen++ % CHART_STYLES);
            add_trace(chart, data, log, column);
        }
    }
}

void html_draw_gpu_logs(struct text *out, const struct html_data *data,
                        const struct html_workload *workload) {
    for (const struct reading *reading = readings; reading < readings + COUNT(readings);
         reading++) {
        struct chart chart = {.title = reading->title,
                              .x = {.label = "time since the first sample (s)"},
                              .y = {.label = reading->label, .scale = reading->scale},
                              .dense = true};
        for (size_t i = 0; workload && i < workload->count; i++) {
            add_logs_of_setup(&chart, data, &workload->setups[i], reading->column);
        }
        if (!workload) {
            add_runless_logs(&chart, data, reading->column);
        }
        chart_finish(out, &chart);
    }
}
