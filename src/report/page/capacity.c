/* The second answer: how much load each set-up takes within the SLO. */
#include "base/mem.h"
#include "report/page/sections.h"
#include "report/text/display.h"

#include <math.h>

enum { OPEN_ROWS = 10, MOST_ROWS = 200 };

static void fill_figure(cJSON *item, const char *name, double figure, int decimals) {
    struct text text = {0};
    if (!isnan(figure)) {
        display_number(&text, figure, decimals);
    }
    fill_take(item, name, &text);
}

static void fill_load(cJSON *item, const char *name, const struct rows *rows, size_t row,
                      const char *column) {
    struct text load = {0};
    display_load(&load, rows, row, column);
    fill_take(item, name, &load);
}

static void fill_row(cJSON *item, const struct rows *rows, size_t row) {
    double goodput = rows_number(rows, row, "goodput_rps");
    fill_load(item, "load", rows, row, "x");
    fill_figure(item, "goodput", goodput, display_decimals(goodput));
    fill_figure(item, "good", 100 * rows_number(rows, row, "attainment"), 1);
    fill_load(item, "failing_load", rows, row, "failing_x");
    fill_figure(item, "failing_good", 100 * rows_number(rows, row, "failing_attainment"), 1);
    fill_text(item, "failing_limit", rows_text(rows, row, "failing_limit"));
    fill_text(item, "verdict", rows_text(rows, row, "verdict"));
    fill_text(item, "next_step", rows_text(rows, row, "next_step"));
}

void html_fill_capacity(cJSON *section, const struct html_data *data) {
    const struct rows *rows = &data->rows[HTML_CAPACITY];
    size_t judged = 0;
    for (size_t w = 0; w < data->workloads.count; w++) {
        const struct html_workload *workload = &data->workloads.items[w];
        bool named = false;
        for (size_t i = 0; i < workload->count; i++) {
            struct html_span found =
                html_rows_with(rows, "series_id", workload->setups[i].series_id);
            if (found.first == found.end || ++judged > MOST_ROWS) {
                continue;
            }
            cJSON *item = fill_foldable(section, judged - 1, OPEN_ROWS);
            fill_text(item, "band", !named || judged == OPEN_ROWS + 1 ? workload->title : NULL);
            fill_text(item, "name", workload->setups[i].name);
            fill_row(item, rows, found.first);
            named = true;
        }
    }
    if (judged > MOST_ROWS) {
        FILL_NOTE(section,
                  "Left out: %zu of %zu set-ups. \"benchdb report capacity\" has them all.",
                  judged - MOST_ROWS, judged);
    }
    if (!rows_count(rows)) {
        FILL_NOTE(section, "Capacity is about serving runs, and there are none.");
    }
}
