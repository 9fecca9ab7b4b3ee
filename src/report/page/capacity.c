/* How much load each set-up of a workload takes within the SLO. */
#include "base/mem.h"
#include "report/page/grid.h"
#include "report/page/sections.h"
#include "report/page/words.h"

#include <math.h>

static const struct grid_column parts[] = {
    {"goodput_rps", "goodput", "requests/s", "n"},
    {NULL, "good requests", NULL, "n"},
    {NULL, "fails at", NULL, "n"},
    {NULL, "good there", NULL, "n"},
    {NULL, "what broke", NULL, "words"},
    {NULL, "what to measure next", NULL, "words"},
    {NULL, "verdict", NULL, "words flag"},
};

static void add_row(struct grid *grid, const struct html_setup *setup, const struct rows *rows,
                    size_t row) {
    const char *verdict = rows_text(rows, row, "verdict");
    const char *limit = html_breach(rows_text(rows, row, "failing_limit"));
    const char *cause = html_breach(rows_text(rows, row, "failing_cause"));
    char *failing_load = limit ? html_load_name(rows, row, "failing_x") : NULL;
    char *breach = limit && cause ? text_format("%s: %s", limit, cause) : mem_strdup(limit);
    bool met = !isnan(rows_number(rows, row, "attainment_low"));
    grid_add_row(grid, setup, met ? html_load_name(rows, row, "x") : mem_strdup("none"));
    grid_add_figures(grid, rows, row);
    grid_add_figure(grid, "", 100 * rows_number(rows, row, "attainment"), "%");
    grid_add_text(grid, failing_load);
    grid_add_figure(grid, "", 100 * rows_number(rows, row, "failing_attainment"), "%");
    grid_add_text(grid, breach);
    grid_add_text(grid, rows_text(rows, row, "next_step"));
    grid_add_text(grid, text_equal(verdict, "unsure") ? "not proven" : verdict);
    free(failing_load);
    free(breach);
}

void html_fill_capacity(cJSON *card, const struct html_data *data,
                        const struct html_workload *workload) {
    const struct rows *rows = &data->rows[HTML_CAPACITY];
    struct grid grid = {.columns = parts, .width = COUNT(parts)};
    for (size_t i = 0; i < workload->count; i++) {
        size_t row = html_row_with(rows, "series_id", workload->setups[i].series_id);
        if (row < rows_count(rows)) {
            add_row(&grid, &workload->setups[i], rows, row);
        }
    }
    grid_finish(&grid, card, "capacity", "highest load");
}
