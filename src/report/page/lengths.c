/* The charts of speed and TTFT over a length, with a line for each set-up. */
#include "base/mem.h"
#include "report/page/marks.h"
#include "report/page/sections.h"
#include "report/text/display.h"

enum { OPEN_CHARTS = 6, MOST_LINES = 2 * CHART_LINES, MOST_MARKS_IN_LINE = 40 };

/* A sweep gets a chart from each row: of the first figure that most of its points have. */
static const char *const figures[][5] = {
    {"output_throughput", "total_throughput", "median_intvty", "mean_tpot_ms"},
    {"median_ttft_ms", "mean_ttft_ms"},
};

static const char *choose_figure(const struct rows *points, const struct html_sweep *sweep,
                                 const char *const *choices) {
    for (; *choices; choices++) {
        size_t known = 0;
        for (size_t i = 0; i < sweep->count; i++) {
            known += rows_number(points, sweep->items[i].row, *choices) > 0;
        }
        if (2 * known >= sweep->count) {
            break;
        }
    }
    return *choices;
}

/* Where a set-up has a length twice, its points differ in something else too, and are not joined.
 */
static void add_line(struct chart *chart, const struct html_data *data,
                     const struct html_step *steps, size_t count, const char *column) {
    bool is_loose = false;
    for (size_t i = 1; i < count; i++) {
        is_loose = is_loose || steps[i].length == steps[i - 1].length;
    }
    chart_add_line(chart, steps->setup->name, steps->setup->style);
    for (size_t i = 0; i < count; i++) {
        if (chart_keeps(i, count, MOST_MARKS_IN_LINE)) {
            struct chart_point point =
                html_point_at(&data->rows[HTML_POINTS], steps[i].row, column, steps[i].length);
            point.aside = is_loose;
            html_add_mark(chart, data, steps[i].setup, steps[i].row, point, chart->x.label);
        }
    }
}

/* Returns whether all is drawn. */
static bool draw_sweep(struct strings *charts, const struct html_data *data,
                       const struct html_sweep *sweep, const char *column) {
    char rule[HTML_RULE_SIZE];
    char *x_label = display_axis(data->sweeps.length);
    struct chart chart = html_start_chart(data, column, sweep->items->row, rule);
    chart.x = (struct chart_side){.label = x_label, .scale = CHART_LOAD};
    chart_add_panel(&chart, sweep->title);
    bool whole = true;
    size_t end = 0;
    for (size_t first = 0, lines = 0; first < sweep->count && lines < MOST_LINES;
         first = end, lines++) {
        while (end < sweep->count &&
               text_equal(sweep->items[end].setup->name, sweep->items[first].setup->name)) {
            end++;
        }
        add_line(&chart, data, sweep->items + first, end - first, column);
        whole = whole && end - first <= MOST_MARKS_IN_LINE;
    }
    html_finish_chart(charts, &chart);
    free(x_label);
    return whole && end == sweep->count;
}

bool html_draw_lengths(struct strings *charts, const struct html_data *data) {
    bool whole = data->sweeps.count <= HTML_MOST_SWEEPS;
    for (size_t s = 0; s < data->sweeps.count && s < HTML_MOST_SWEEPS; s++) {
        const struct html_sweep *sweep = &data->sweeps.items[s];
        for (size_t i = 0; i < COUNT(figures); i++) {
            const char *column = choose_figure(&data->rows[HTML_POINTS], sweep, figures[i]);
            whole = (!column || draw_sweep(charts, data, sweep, column)) && whole;
        }
    }
    return whole;
}

void html_fill_lengths(cJSON *page, const struct html_data *data) {
    struct strings charts = {0};
    bool whole = html_draw_lengths(&charts, data);
    cJSON *section = charts.count ? fill_object(page, "lengths") : NULL;
    for (size_t i = 0; i < charts.count; i++) {
        fill_text(fill_foldable(section, i, OPEN_CHARTS), "chart", charts.items[i]);
    }
    if (section && !whole) {
        FILL_NOTE(section, "There is more than fits here; the explorer has the rest.");
    }
    strings_free(&charts);
}
