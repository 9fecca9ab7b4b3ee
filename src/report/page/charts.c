/* The charts, one workload after another, within a bound on their size. */
#include "base/mem.h"
#include "report/page/sections.h"
#include "report/text/display.h"

enum { OPEN_WORKLOADS = 2, MOST_SETUPS = 48, MOST_FILES = 3, ENOUGH_BYTES = 3000000 };

char *html_load_name(const struct rows *rows, size_t row) {
    struct text name = {0};
    display_load(&name, rows, row, "x");
    text_add(&name, name.length ? "" : "no set load");
    return text_take(&name);
}

char *html_finish_tip(struct text *tip, const struct html_data *data, size_t point) {
    const struct rows *files = &data->rows[HTML_FILES];
    struct html_span span =
        html_rows_with(files, "point_id", rows_number(&data->rows[HTML_POINTS], point, "point_id"));
    for (size_t row = span.first; row < span.end && row < span.first + MOST_FILES; row++) {
        text_join(tip, "\n", rows_text(files, row, "path"));
    }
    if (span.end - span.first > MOST_FILES) {
        text_addf(tip, "\nand %zu more", span.end - span.first - MOST_FILES);
    }
    return text_take(tip);
}

/* Empties `charts`, and returns its length. */
static size_t add_grid(cJSON *group, struct text *charts) {
    size_t length = charts->length;
    if (length) {
        fill_take(fill_list(group, "grids"), NULL, charts);
    }
    return length;
}

/* Returns the bytes of its charts. Without any, it adds nothing. */
static size_t add_workload(cJSON *groups, const struct html_data *data,
                           const struct html_workload *whole, bool open) {
    struct html_workload workload = *whole;
    struct text charts = {0};
    cJSON *group = fill_object(groups, NULL);
    if (workload.count > MOST_SETUPS) {
        workload.count = MOST_SETUPS;
        FILL_NOTE(group, "Left out: the last %zu of %zu set-ups in the ranking.",
                  whole->count - MOST_SETUPS, whole->count);
    }
    html_draw_curves(&charts, group, data, &workload);
    size_t bytes = add_grid(group, &charts);
    html_draw_distributions(&charts, group, data, &workload);
    html_draw_gpu_logs(&charts, data, &workload);
    bytes += add_grid(group, &charts);
    fill_flag(group, "is_open", open);
    fill_text(group, "title", workload.title);
    fill_format(group, "setups", "%zu set-up%s", whole->count, html_plural(whole->count));
    if (!bytes) {
        cJSON_Delete(cJSON_DetachItemViaPointer(groups, group));
    }
    return bytes;
}

static void add_runless_logs(cJSON *section, const struct html_data *data, bool open) {
    struct text charts = {0};
    html_draw_gpu_logs(&charts, data, NULL);
    if (charts.length) {
        cJSON *group = fill_object(fill_list(section, "groups"), NULL);
        fill_flag(group, "is_open", open);
        fill_text(group, "title", "GPU logs without a run");
        add_grid(group, &charts);
    }
    const struct rows *logs = &data->rows[HTML_GPU_LOGS];
    size_t timed = 0;
    for (size_t row = 0; row < rows_count(logs); row++) {
        timed += rows_number(logs, row, "timed") == 1;
    }
    if (timed > data->trace_count) {
        FILL_NOTE(section,
                  "Left out: %zu of %zu GPU logs. Runs that were slowed by heat are drawn first.",
                  timed - data->trace_count, timed);
    }
    if (timed < rows_count(logs)) {
        FILL_NOTE(section, "Not drawn for lack of timestamps: %zu GPU log%s.",
                  rows_count(logs) - timed, html_plural(rows_count(logs) - timed));
    }
}

void html_fill_charts(cJSON *section, const struct html_data *data) {
    fill_flag(section, "has_traces", data->trace_count);
    size_t drawn = 0;
    size_t tried = 0;
    for (size_t total = 0; tried < data->workloads.count && total < ENOUGH_BYTES;) {
        size_t bytes = add_workload(fill_list(section, "groups"), data,
                                    &data->workloads.items[tried++], drawn < OPEN_WORKLOADS);
        total += bytes;
        drawn += bytes > 0;
    }
    add_runless_logs(section, data, !drawn);
    if (drawn < tried) {
        FILL_NOTE(section, "Nothing to chart for %zu of %zu workloads; see the tables.",
                  tried - drawn, data->workloads.count);
    }
    if (tried < data->workloads.count) {
        FILL_NOTE(
            section,
            "Left out: the charts of the %zu smallest of %zu workloads. Filters such as --model bring them in.",
            data->workloads.count - tried, data->workloads.count);
    }
}
