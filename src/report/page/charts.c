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

/* Empties `charts`. */
static void add_grid(struct text *out, struct text *charts) {
    if (charts->length) {
        text_addf(out, "<div class=\"charts\">\n%s</div>\n", charts->data);
    }
    text_free(charts);
}

/* False if it has nothing to draw. */
static bool write_workload(struct text *out, const struct html_data *data,
                           const struct html_workload *whole, bool open) {
    struct html_workload workload = *whole;
    struct text body = {0};
    struct text charts = {0};
    struct text notes = {0};
    if (workload.count > MOST_SETUPS) {
        workload.count = MOST_SETUPS;
        html_note(&notes, "Left out: the last %zu of %zu set-ups in the ranking.",
                  whole->count - MOST_SETUPS, whole->count);
    }
    html_draw_curves(&charts, &notes, data, &workload);
    add_grid(&body, &charts);
    html_draw_distributions(&charts, &notes, data, &workload);
    html_draw_gpu_logs(&charts, data, &workload);
    add_grid(&body, &charts);
    bool drawn = body.length;
    if (drawn) {
        text_addf(out, "<details%s><summary>", open ? " open" : "");
        html_text(out, workload.title);
        html_element(out, "small", workload.shared);
        text_addf(out, " <small>%zu set-up%s</small></summary>\n%s%s</details>\n", whole->count,
                  html_plural(whole->count), text_string(&notes), body.data);
    }
    text_free(&body);
    text_free(&notes);
    return drawn;
}

static void write_runless_logs(struct text *out, const struct html_data *data, bool open) {
    struct text charts = {0};
    html_draw_gpu_logs(&charts, data, NULL);
    if (charts.length) {
        text_addf(out, "<details%s><summary>GPU logs without a run</summary>\n",
                  open ? " open" : "");
        add_grid(out, &charts);
        text_add(out, "</details>\n");
    }
    const struct rows *logs = &data->rows[HTML_GPU_LOGS];
    size_t timed = 0;
    for (size_t row = 0; row < rows_count(logs); row++) {
        timed += rows_number(logs, row, "timed") == 1;
    }
    if (timed > data->trace_count) {
        html_note(out,
                  "Left out: %zu of %zu GPU logs. Runs that were slowed by heat are drawn first.",
                  timed - data->trace_count, timed);
    }
    if (timed < rows_count(logs)) {
        html_note(out, "Not drawn for lack of timestamps: %zu GPU log%s.", rows_count(logs) - timed,
                  html_plural(rows_count(logs) - timed));
    }
}

void html_write_charts(struct text *out, const struct html_data *data) {
    text_add(out, "<h2>Charts</h2>\n");
    html_note(
        out,
        "A mark is the median of a load's repeats, and a bar runs from their least to their most. A "
        "hollow mark is off its set-up's frontier. Point at a mark for its numbers and files.%s",
        data->trace_count
            ? " A GPU log is drawn in up to 40 slices, each with the lowest clock and "
              "the highest temperature of the GPUs at work."
            : "");
    size_t start = out->length;
    size_t drawn = 0;
    size_t tried = 0;
    while (tried < data->workloads.count && out->length - start < ENOUGH_BYTES) {
        drawn += write_workload(out, data, &data->workloads.items[tried++], drawn < OPEN_WORKLOADS);
    }
    write_runless_logs(out, data, !drawn);
    if (drawn < tried) {
        html_note(out, "Nothing to chart for %zu of %zu workloads; see the tables.", tried - drawn,
                  data->workloads.count);
    }
    if (tried < data->workloads.count) {
        html_note(
            out,
            "Left out: the charts of the %zu smallest of %zu workloads. Filters such as --model bring them in.",
            data->workloads.count - tried, data->workloads.count);
    }
}
