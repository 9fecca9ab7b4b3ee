#include "report/export/report_book.h"

#include "analysis/ranking.h"
#include "base/mem.h"
#include "report/export/workbook.h"
#include "report/text/display.h"

#include <math.h>

enum { MOST_CHARTS = 40, MOST_LINES = 24 };
enum { RANKING, POINTS, FINDINGS, SHEETS };

/* The first of these that a workload has is drawn against its load. */
static const char *const against_load[] = {"output_throughput", "total_throughput", "mean_e2e_ms"};

static size_t end_of(const struct rows *points, size_t first, size_t end, const char *column) {
    size_t index = rows_find(points, column);
    size_t row = first + 1;
    while (row < end && cell_equal(rows_at(points, first, index), rows_at(points, row, index))) {
        row++;
    }
    return row;
}

/* A line for each curve in the rows that has both figures. False if none has. */
static bool add_chart(struct workbook_sheet *sheet, size_t first, size_t end, const char *x,
                      const char *y) {
    const struct rows *points = sheet->rows;
    struct workbook_chart chart = {0};
    size_t curves = 0;
    for (size_t start = first, stop; start < end; start = stop) {
        stop = end_of(points, start, end, "series_id");
        struct workbook_line line = {start, start, rows_find(points, x), rows_find(points, y),
                                     rows_find(points, "setup")};
        /* A point without x would make a spreadsheet number the whole line 1, 2, 3. */
        for (size_t row = start; row < stop; row++) {
            bool known = !isnan(rows_number(points, row, x) + rows_number(points, row, y));
            line.first = known && line.end == line.first ? row : line.first;
            line.end = known ? row + 1 : line.end;
        }
        if (line.end > line.first && curves++ < MOST_LINES) {
            *LIST_PUSH(&chart) = line;
        }
    }
    if (!curves) {
        return false;
    }
    struct text title = {0};
    display_workload(&title, points, first);
    if (curves > MOST_LINES) {
        text_addf(&title, " (the first %d of %zu set-ups)", MOST_LINES, curves);
    }
    chart.title = text_take(&title);
    chart.x_label = display_axis(text_equal(x, "x") ? rows_text(points, first, "x_name") : x);
    chart.y_label = display_axis(y);
    *LIST_PUSH(sheet) = chart;
    return true;
}

static void add_charts(struct workbook_sheet *sheet) {
    const struct rows *points = sheet->rows;
    for (size_t first = 0, end; first < rows_count(points) && sheet->count < MOST_CHARTS;
         first = end) {
        end = end_of(points, first, rows_count(points), "common_model");
        end = end_of(points, first, end_of(points, first, end, "workload"), "kind");
        if (!add_chart(sheet, first, end, "median_intvty", "output_tput_per_cluster_gpu")) {
            add_chart(sheet, first, end, "median_intvty", "output_throughput");
        }
        for (size_t start = first, stop; start < end; start = stop) {
            stop = end_of(points, start, end, "x_name");
            for (size_t i = 0;
                 i < COUNT(against_load) && !add_chart(sheet, start, stop, "x", against_load[i]);
                 i++) {
            }
        }
    }
}

bool report_book(struct text *out, struct store *store, struct error *error) {
    static const struct view_request requests[SHEETS] = {
        [RANKING] = {.name = RANKING_VIEW,
                     .whole = true,
                     .for_people = true,
                     .columns = RANKING_COLUMNS,
                     .sort = RANKING_ORDER},
        [POINTS] = {.name = "named_points",
                    .embedded = true,
                    .whole = true,
                    .for_people = true,
                    .leading = DISPLAY_LEADING,
                    .sort = "common_model,workload,kind,x_name,setup"},
        [FINDINGS] = {.name = "checks", .whole = true, .for_people = true}};
    struct rows rows[SHEETS] = {0};
    struct workbook_sheet sheets[SHEETS] = {
        {.name = "ranking"}, {.name = "points"}, {.name = "findings"}};
    bool ok = true;
    for (size_t i = 0; i < SHEETS; i++) {
        ok = ok && store_read(store, &requests[i], &rows[i], error);
        sheets[i].rows = &rows[i];
        sheets[i].tidy = true;
    }
    if (ok) {
        add_charts(&sheets[POINTS]);
        ok = workbook_write(out, sheets, SHEETS, error);
    }
    workbook_free_charts(&sheets[POINTS]);
    for (size_t i = 0; i < SHEETS; i++) {
        rows_free(&rows[i]);
    }
    return ok;
}
