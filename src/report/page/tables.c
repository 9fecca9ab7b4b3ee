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

void html_write_band(struct text *out, const struct html_workload *workload, size_t width) {
    text_addf(out, "<tr><th class=\"band\" colspan=\"%zu\">", width);
    html_text(out, workload ? workload->title : "Without a run");
    text_add(out, "</th></tr>\n");
}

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
    return column->numeric ? " class=\"n\"" : column->width > 40 ? " class=\"words\"" : "";
}

/* Chooses the columns, and returns their number. */
static size_t write_head(struct text *out, struct sheet *sheet, const struct table *table) {
    size_t shown = 1;
    text_add(out, "<thead><tr><th>set-up</th>");
    for (size_t i = 0; i < sheet->count; i++) {
        struct sheet_column *column = &sheet->items[i];
        bool of_setup = column->display.role == DISPLAY_LABEL && !text_in(column->name, row_labels);
        column->shown = of_setup == table->of_labels;
        if (column->shown) {
            text_addf(out, "<th%s>", class_of(column));
            html_element(out, "div", column->heading[0]);
            html_text(out, column->heading[1]);
            html_element(out, "small", column->heading[2]);
            text_add(out, "</th>");
            shown++;
        }
    }
    text_add(out, "</tr></thead>\n");
    return shown;
}

static void write_sheet(struct text *out, const struct excerpt *excerpt,
                        const struct table *table) {
    struct sheet sheet = sheet_make(&excerpt->rows, TABLE_TIDY);
    if (sheet.constants.length) {
        html_note(out, "In every row: %s", sheet.constants.data);
    }
    text_add(out, "<div class=\"card scroll long\"><table>");
    size_t width = write_head(out, &sheet, table);
    for (size_t row = 0; row < sheet.rows; row++) {
        if (!row || excerpt->workloads[row] != excerpt->workloads[row - 1]) {
            html_write_band(out, excerpt->workloads[row], width);
        }
        text_add(out, "<tr><td class=\"words\">");
        html_text(out, excerpt->names[row]);
        text_add(out, "</td>");
        for (size_t i = 0; i < sheet.count; i++) {
            if (sheet.items[i].shown) {
                text_addf(out, "<td%s>", class_of(&sheet.items[i]));
                html_text(out, sheet.items[i].cells.items[row]);
                text_add(out, "</td>");
            }
        }
        text_add(out, "</tr>\n");
    }
    text_add(out, "</table></div>\n");
    sheet_free(&sheet);
}

static void open_table(struct text *out, const char *title, const char *view, size_t total,
                       bool open) {
    text_addf(out, "<details%s><summary>%s <small>%zu row%s</small></summary>\n",
              open ? " open" : "", title, total, html_plural(total));
    if (total > MOST_ROWS) {
        html_note(out, "Left out: the last %zu of %zu rows. \"benchdb report %s\" has them all.",
                  total - MOST_ROWS, total, view);
    }
}

void html_write_tables(struct text *out, const struct html_data *data) {
    text_add(out, "<h2>Tables</h2>\n");
    html_note(out, "An empty cell was not measured or doesn't apply.");
    for (const struct table *table = tables; table < tables + COUNT(tables); table++) {
        struct excerpt excerpt = {0};
        fill_excerpt(&excerpt, data, table);
        if (excerpt.total) {
            open_table(out, table->title, table->view, excerpt.total, table == tables);
            write_sheet(out, &excerpt, table);
            text_add(out, "</details>\n");
        }
        rows_free(&excerpt.rows);
    }
    size_t findings = rows_count(&data->rows[HTML_FINDINGS]);
    if (findings) {
        open_table(out, "Findings: warnings, then notes", "checks", findings, false);
        html_write_findings(out, data, findings < MOST_ROWS ? findings : MOST_ROWS);
        text_add(out, "</details>\n");
    }
}
