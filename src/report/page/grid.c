#include "report/page/grid.h"

#include "analysis/findings.h"
#include "base/mem.h"
#include "read/json.h"
#include "report/page/chart_style.h"
#include "report/page/markup.h"
#include "report/text/display.h"

#include <math.h>

cJSON *grid_add_row(struct grid *grid, const struct html_setup *setup, char *load) {
    grid->rows = grid->rows ? grid->rows : cJSON_CreateArray();
    cJSON *row = fill_object(grid->rows, NULL);
    fill_text(row, "name", setup->name);
    fill_format(row, "colour", "%zu", setup->style % CHART_COLOURS);
    fill_text(row, "mark", chart_style_glyph(setup->style));
    fill_text(row, "load", load);
    grid->cells = fill_list(row, "cells");
    free(load);
    return row;
}

static const struct grid_column *next_column(const struct grid *grid) {
    size_t index = (size_t)cJSON_GetArraySize(grid->cells);
    return index < grid->width ? &grid->columns[index] : NULL;
}

cJSON *grid_add_text(struct grid *grid, const char *text) {
    const char *class = next_column(grid)->class;
    cJSON *cell = fill_object(grid->cells, NULL);
    fill_text(cell, "class", class);
    fill_flag(cell, "is_flag", text && *text && text_ends_with(class, "flag"));
    fill_flag(cell, "is_warning", strstr(class, "warning"));
    fill_text(cell, "text", text);
    return cell;
}

cJSON *grid_add_figure(struct grid *grid, const char *before, double figure, const char *after) {
    struct text text = {0};
    if (!isnan(figure)) {
        text_add(&text, before);
        if (text_equal(before, "$")) {
            spell_number(&text, figure, 2);
        } else {
            html_number(&text, figure);
        }
        text_add(&text, after);
    }
    cJSON *cell = grid_add_text(grid, text.data);
    text_free(&text);
    return cell;
}

void grid_add_figures(struct grid *grid, const struct rows *rows, size_t row) {
    for (const struct grid_column *column; (column = next_column(grid)) && column->name;) {
        grid_add_figure(grid, text_starts_with(column->name, "usd_") ? "$" : "",
                        rows_number(rows, row, column->name), "");
    }
}

void grid_add_warnings(struct grid *grid, const struct rows *rows, size_t row) {
    struct text names = {0};
    finding_add_names(&names, rows_text(rows, row, "warnings"));
    grid_add_text(grid, names.data);
    text_free(&names);
}

/* Returns whether the cells at that index had anything to say. */
static bool drop_if_empty(const struct grid *grid, int index) {
    for (const cJSON *row = grid->rows->child; row; row = row->next) {
        if (json_string(json_get(cJSON_GetArrayItem(json_get(row, "cells"), index), "text"))) {
            return true;
        }
    }
    for (cJSON *row = grid->rows->child; row; row = row->next) {
        cJSON_DeleteItemFromArray(fill_list(row, "cells"), index);
    }
    return false;
}

void grid_finish(struct grid *grid, cJSON *parent, const char *name, const char *load) {
    if (!grid->rows) {
        return;
    }
    cJSON *table = fill_object(parent, name);
    cJSON *heads = fill_list(table, "columns");
    for (const struct grid_column *at = grid->columns; at < grid->columns + grid->width; at++) {
        if (drop_if_empty(grid, cJSON_GetArraySize(heads))) {
            cJSON *head = fill_object(heads, NULL);
            fill_text(head, "heading", at->heading);
            fill_text(head, "unit", at->unit);
            fill_text(head, "class",
                      text_equal(at->class, "n")          ? "n"
                      : text_ends_with(at->class, "flag") ? "flag"
                                                          : NULL);
        }
    }
    fill_text(table, "load_heading", load);
    fill_flag(table, "is_long", cJSON_GetArraySize(grid->rows) > GRID_ROWS_ON_PAPER);
    json_put(table, "rows", grid->rows);
}
