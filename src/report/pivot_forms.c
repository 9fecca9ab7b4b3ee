#include "report/pivot_forms.h"

#include "base/mem.h"
#include "report/export/workbook.h"
#include "report/page/bars.h"
#include "report/page/chart.h"

#include <math.h>

enum { MOST_PANELS = 24, MOST_BARS = 120, MOST_LINES = 48, LINES_IN_A_PANEL = 16 };

/* One for each column. The caller frees them. */
static struct display *pivot_displays(const struct pivot *pivot) {
    const struct strings *names = &pivot->rows.names;
    struct display *displays = mem_zeroed(names->count, sizeof *displays);
    struct display figure = display_of(pivot->only_figure ? pivot->only_figure : "");
    for (size_t i = 0; i < names->count; i++) {
        displays[i] = (struct display){
            .role = DISPLAY_FIGURE, .heading = names->items[i], .unit = "x", .rounding = AS_RATIO};
        if (i < pivot->label_count) {
            const char *kind =
                pivot->x_name && text_equal(names->items[i], "x") ? pivot->x_name : names->items[i];
            displays[i] =
                (struct display){.role = DISPLAY_LABEL,
                                 .heading = kind,
                                 .unit = "",
                                 .rounding = text_equal(names->items[i], "x") &&
                                                     (text_equal(pivot->x_name, "request_rate") ||
                                                      strings_contain(names, "x_name"))
                                                 ? OR_UNLIMITED
                                                 : EXACT};
        } else if (i < pivot->label_count + pivot->value_count) {
            displays[i].unit =
                figure.rounding == AS_RANGE ? display_of("output_throughput").unit : figure.unit;
            displays[i].rounding = figure.rounding == IN_PERCENT ? IN_PERCENT : TO_DIGITS;
        }
    }
    return displays;
}

bool pivot_write(struct text *out, struct pivot *pivot, const char *title, struct presentation how,
                 struct error *error) {
    bool for_people = format_is_for_people(how.format);
    if (for_people) {
        char *figure = pivot->only_figure ? display_axis(pivot->only_figure) : NULL;
        char *heading = text_format("%s%s%s", title ? title : "", title && figure ? ": " : "",
                                    figure ? figure : "");
        format_paragraph(out, heading, &how);
        text_add(out, *heading ? "\n" : "");
        free(heading);
        free(figure);
        pivot_add_means(pivot);
    }
    size_t count = rows_count(&pivot->rows);
    struct display *displays = pivot_displays(pivot);
    bool *winners = mem_zeroed(count * pivot->value_count + 1, sizeof *winners);
    for (size_t i = 0; for_people && i < pivot->value_count; i++) {
        displays[pivot->label_count + i].starred = winners + i * count;
        for (size_t row = 0; row < count; row++) {
            winners[i * count + row] = pivot_is_winner(pivot, row, i);
        }
    }
    how.displays = displays;
    bool ok = format_rows(out, &pivot->rows, &how, 0, true, error);
    free(winners);
    free(displays);
    return ok;
}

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
