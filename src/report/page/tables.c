/* The tables at the end of the page, with the headings and the rounding of the terminal's. */
#include "base/mem.h"
#include "report/page/sections.h"
#include "report/text/sheet.h"

#include <math.h>

enum { MOST_ROWS = 600 };

/* The labels that a set-up's name doesn't stand for. */
static const char row_labels[] =
    "concurrency request_rate batch_size kv_pool_tokens usd_per_gpu_hour";

static const struct table {
    const char *title;
    const char *view; /* that has every row */
    enum html_source source;
    bool of_labels; /* one row for each set-up, with its labels and no figures */
} tables[] = {
    {"Points: the median of each load's repeats", "points", HTML_POINTS, false},
    {"Set-ups and their labels", "points", HTML_POINTS, true},
    {"GPU health", "gpu_health", HTML_HEALTH, false},
    {"Batch scaling", "batch_scaling", HTML_BATCHES, false},
    {"Cost", "cost", HTML_COSTS, false},
};

/* The rows that are shown, in the page's order. */
struct excerpt {
    struct rows rows;
    const struct html_workload *workloads[MOST_ROWS]; /* NULL for a GPU log without a run */
    const char *names[MOST_ROWS];
    size_t total;
};

static void take_rows(struct excerpt *excerpt, const struct rows *rows, struct html_span span,
                      const struct html_workload *workload, const char *name) {
    for (size_t row = span.first; row < span.end; row++, excerpt->total++) {
        if (excerpt->total < MOST_ROWS) {
            excerpt->workloads[excerpt->total] = workload;
            excerpt->names[excerpt->total] = name;
            for (size_t column = 0; column < rows->names.count; column++) {
                rows_add_copy(&excerpt->rows, rows_at(rows, row, column));
            }
        }
    }
}

static void fill_excerpt(struct excerpt *excerpt, const struct html_data *data,
                         const struct table *table) {
    const struct rows *rows = &data->rows[table->source];
    for (size_t column = 0; column < rows->names.count; column++) {
        strings_add(&excerpt->rows.names, rows->names.items[column]);
    }
    for (size_t w = 0; w < data->workloads.count; w++) {
        const struct html_workload *workload = &data->workloads.items[w];
        for (size_t i = 0; i < workload->count; i++) {
            const struct html_setup *setup = &workload->setups[i];
            struct html_span span = table->source == HTML_POINTS
                                        ? setup->points
                                        : html_rows_with(rows, "series_id", setup->series_id);
            span.end = table->of_labels ? span.first + 1 : span.end;
            take_rows(excerpt, rows, span, workload, setup->name);
        }
    }
    struct html_span runless = {rows_count(rows), rows_count(rows)};
    while (runless.first && isnan(rows_number(rows, runless.first - 1, "series_id"))) {
        runless.first--;
    }
    take_rows(excerpt, rows, runless, NULL, NULL);
}

static const char *class_of(const struct sheet_column *column) {
    return column->numeric ? "n" : column->width > 40 ? "words" : "";
}

/* Chooses the columns. */
static void fill_head(cJSON *values, struct sheet *sheet, const struct table *table) {
    size_t shown = 1;
    for (size_t i = 0; i < sheet->count; i++) {
        struct sheet_column *column = &sheet->items[i];
        bool of_setup = column->display.role == DISPLAY_LABEL && !text_in(column->name, row_labels);
        column->shown = of_setup == table->of_labels;
        if (column->shown) {
            cJSON *head = fill_object(fill_list(values, "columns"), NULL);
            fill_text(head, "class", class_of(column));
            fill_text(head, "above", column->heading[0]);
            fill_text(head, "heading", column->heading[1]);
            fill_text(head, "unit", column->heading[2]);
            shown++;
        }
    }
    fill_format(values, "width", "%zu", shown);
}

static void fill_sheet(cJSON *item, const struct excerpt *excerpt, const struct table *table) {
    struct sheet sheet = sheet_make(&excerpt->rows, TABLE_TIDY, NULL);
    if (sheet.constants.length) {
        FILL_NOTE(item, "In every row: %s", sheet.constants.data);
    }
    cJSON *values = fill_object(item, "sheet");
    fill_head(values, &sheet, table);
    for (size_t row = 0; row < sheet.rows; row++) {
        cJSON *line = fill_object(fill_list(values, "rows"), NULL);
        const struct html_workload *workload = excerpt->workloads[row];
        if (!row || workload != excerpt->workloads[row - 1]) {
            fill_text(line, "band", workload ? workload->title : "Without a run");
        }
        fill_text(line, "name", excerpt->names[row]);
        for (size_t i = 0; i < sheet.count; i++) {
            if (sheet.items[i].shown) {
                cJSON *cell = fill_object(fill_list(line, "cells"), NULL);
                fill_text(cell, "class", class_of(&sheet.items[i]));
                fill_text(cell, "text", sheet.items[i].cells.items[row]);
            }
        }
    }
    sheet_free(&sheet);
}

static cJSON *add_table(cJSON *section, const char *title, const char *view, size_t total,
                        bool open) {
    cJSON *item = fill_object(fill_list(section, "items"), NULL);
    fill_flag(item, "is_open", open);
    fill_text(item, "title", title);
    fill_format(item, "total", "%zu row%s", total, html_plural(total));
    if (total > MOST_ROWS) {
        FILL_NOTE(item, "Left out: the last %zu of %zu rows. \"benchdb report %s\" has them all.",
                  total - MOST_ROWS, total, view);
    }
    return item;
}

void html_fill_tables(cJSON *section, const struct html_data *data) {
    for (const struct table *table = tables; table < tables + COUNT(tables); table++) {
        struct excerpt excerpt = {0};
        fill_excerpt(&excerpt, data, table);
        if (excerpt.total) {
            fill_sheet(
                add_table(section, table->title, table->view, excerpt.total, table == tables),
                &excerpt, table);
        }
        rows_free(&excerpt.rows);
    }
    size_t findings = rows_count(&data->rows[HTML_FINDINGS]);
    if (findings) {
        html_fill_findings(
            add_table(section, "Findings: warnings, then notes", "checks", findings, false), data,
            findings < MOST_ROWS ? findings : MOST_ROWS);
    }
}
