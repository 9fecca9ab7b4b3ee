/* A pivot's charts, as SVG and in a workbook. Both have the same panels. */
#include "base/mem.h"
#include "report/export/workbook.h"
#include "report/page/bars.h"
#include "report/page/chart.h"
#include "report/pivot_forms.h"

#include <math.h>

enum { MOST_PANELS = 24, MOST_BARS = 120, MOST_LINES = 48, LINES_IN_A_PANEL = 16 };

/* The rows that agree in all labels but the last. */
static size_t panel_end(const struct pivot *pivot, size_t first) {
    for (size_t row = first + 1; row < rows_count(&pivot->rows); row++) {
        for (size_t i = 0; i + 1 < pivot->label_count; i++) {
            if (!cell_equal(rows_at(&pivot->rows, first, i), rows_at(&pivot->rows, row, i))) {
                return row;
            }
        }
    }
    return rows_count(&pivot->rows);
}

static bool takes_lines(const struct pivot *pivot) {
    bool joins = false;
    for (size_t row = 0; row < rows_count(&pivot->rows); row++) {
        if (rows_at(&pivot->rows, row, pivot->label_count - 1)->type == CELL_TEXT) {
            return false;
        }
        joins = joins || panel_end(pivot, row) > row + 1;
    }
    return joins;
}

/* The first `count` labels of a row, in words. The caller frees them. */
static char *name_row(const struct pivot *pivot, size_t row, size_t count) {
    struct text name = {0};
    for (size_t i = 0; i < count; i++) {
        const struct cell *cell = rows_at(&pivot->rows, row, i);
        const char *label = pivot->rows.names.items[i];
        if (cell->type != CELL_NULL) {
            text_join(&name, " · ",
                      cell->type == CELL_TEXT                   ? ""
                      : text_equal(label, "x") && pivot->x_name ? pivot->x_name
                                                                : label);
            text_add(&name, cell->type == CELL_TEXT ? "" : " ");
            cell_write(&name, cell);
        }
    }
    return text_take(&name);
}

static char *name_x_axis(const struct pivot *pivot) {
    const char *name = pivot->rows.names.items[pivot->label_count - 1];
    return display_axis(!text_equal(name, "x") ? name : pivot->x_name ? pivot->x_name : "load");
}

static bool has_values(const struct pivot *pivot, size_t first, size_t end, size_t column) {
    while (first < end && rows_at(&pivot->rows, first, column)->type == CELL_NULL) {
        first++;
    }
    return first < end;
}

static void add_line(struct chart *chart, const struct pivot *pivot, size_t first, size_t end,
                     size_t index) {
    const struct rows *rows = &pivot->rows;
    size_t column = pivot->label_count + index;
    bool is_load = text_equal(rows->names.items[pivot->label_count - 1], "x");
    chart_add_line(chart, rows->names.items[column], index % LINES_IN_A_PANEL);
    for (size_t row = first; row < end; row++) {
        double x = cell_number(rows_at(rows, row, pivot->label_count - 1));
        struct chart_point point = {.x = isnan(x) && is_load ? INFINITY : x,
                                    .y = cell_number(rows_at(rows, row, column))};
        if (!isnan(point.y)) {
            struct text tip = {0};
            text_addf(&tip, "%s: ", rows->names.items[column]);
            spell_number(&tip, point.y, spell_decimals(point.y));
            point.tip = text_take(&tip);
            chart_add_point(chart, point);
        }
    }
}

/* Returns whether all is drawn. A set-up has the same style in every panel. */
static bool draw_lines(struct text *out, const struct pivot *pivot, const char *title) {
    const char *value = pivot->only_figure;
    char *x_label = name_x_axis(pivot);
    char *y_label = display_axis(value);
    struct chart chart = {
        .title = title ? title : y_label,
        .x = {.label = x_label, .scale = CHART_LOAD},
        .y = {.label = y_label,
              .scale = text_ends_with(value, "_ms") ? CHART_LATENCY : CHART_FROM_ZERO}};
    bool whole = true;
    for (size_t first = 0, end; first < rows_count(&pivot->rows) && whole; first = end) {
        end = panel_end(pivot, first);
        char *subtitle = name_row(pivot, first, pivot->label_count - 1);
        for (size_t i = 0, block = SIZE_MAX; i < pivot->value_count && whole; i++) {
            if (has_values(pivot, first, end, pivot->label_count + i) &&
                (whole = block == i / LINES_IN_A_PANEL || chart.count < MOST_PANELS)) {
                if (block != i / LINES_IN_A_PANEL) {
                    chart_add_panel(&chart, subtitle);
                }
                block = i / LINES_IN_A_PANEL;
                add_line(&chart, pivot, first, end, i);
            }
        }
        free(subtitle);
    }
    chart_finish(out, &chart);
    free(x_label);
    free(y_label);
    return whole;
}

static bool draw_bars(struct text *out, const struct pivot *pivot, const char *title) {
    struct bars bars = {0};
    bool whole = true;
    for (size_t row = 0; row < rows_count(&pivot->rows); row++) {
        for (size_t i = 0; i < pivot->value_count; i++) {
            double number = cell_number(rows_at(&pivot->rows, row, pivot->label_count + i));
            if (!isnan(number) && (whole = bars.count < MOST_BARS)) {
                *LIST_PUSH(&bars) = (struct bar){name_row(pivot, row, pivot->label_count),
                                                 pivot->rows.names.items[pivot->label_count + i],
                                                 i % LINES_IN_A_PANEL, number};
            }
        }
    }
    char *figure = display_axis(pivot->only_figure);
    char *heading = text_format("%s%s%s", title ? title : "", title ? ": " : "", figure);
    bars_finish(out, &bars, heading);
    free(heading);
    free(figure);
    return whole;
}

bool pivot_draw(struct text *charts, const struct pivot *pivot, const char *title) {
    return (takes_lines(pivot) ? draw_lines : draw_bars)(charts, pivot, title);
}

/* The rows of one figure. */
static size_t figure_end(const struct pivot *pivot, size_t first) {
    size_t end = first + 1;
    while (end < rows_count(&pivot->rows) &&
           text_equal(pivot_figure(pivot, end), pivot_figure(pivot, first))) {
        end++;
    }
    return end;
}

bool pivot_book(struct text *out, const struct pivot *pivot, const char *title,
                struct error *error) {
    struct display *displays = pivot_displays(pivot);
    struct workbook_sheet sheet = {.name = "pivot", .rows = &pivot->rows, .displays = displays};
    bool lines = takes_lines(pivot);
    size_t x_column = pivot->label_count - 1;
    for (size_t first = 0, end; first < rows_count(&pivot->rows) && sheet.count < MOST_PANELS;
         first = end) {
        end = lines ? panel_end(pivot, first) : figure_end(pivot, first);
        const char *value = pivot_figure(pivot, first);
        size_t placed =
            end - (lines && rows_at(&pivot->rows, end - 1, x_column)->type == CELL_NULL);
        struct workbook_chart chart = {.bars = !lines};
        for (size_t i = pivot->label_count;
             i < pivot->label_count + pivot->value_count && chart.count < MOST_LINES; i++) {
            if (has_values(pivot, first, placed, i)) {
                *LIST_PUSH(&chart) = (struct workbook_line){first, placed, x_column, i, SIZE_MAX};
            }
        }
        if (chart.count) {
            chart.title = lines && x_column ? name_row(pivot, first, x_column)
                          : title           ? mem_strdup(title)
                                            : display_axis(value);
            chart.x_label = name_x_axis(pivot);
            chart.y_label = display_axis(value);
            *LIST_PUSH(&sheet) = chart;
        }
    }
    bool ok = workbook_write(out, &sheet, 1, error);
    workbook_free_charts(&sheet);
    free(displays);
    return ok;
}
