/* Rows as an Excel workbook. Numbers are numbers at full precision, shown with their unit; text is
 * text, and never a formula. The header has the columns' names, as in CSV, and stays in view. */
#ifndef BENCHDB_REPORT_EXPORT_WORKBOOK_H
#define BENCHDB_REPORT_EXPORT_WORKBOOK_H

#include "report/text/display.h"

/* Places are counted in the sheet's rows and columns, without its header. */
struct workbook_line {
    size_t first;
    size_t end;
    size_t x_column;
    size_t y_column;
    size_t name_column; /* its name is in its first row; SIZE_MAX for the heading of y_column */
};

struct workbook_chart {
    char *title;
    char *x_label;
    char *y_label;
    bool bars; /* the columns up to x_column are then categories */
    struct workbook_line *items;
    size_t count;
    size_t capacity;
};

struct workbook_sheet {
    const char *name;
    const struct rows *rows;
    const struct display *displays; /* one for each column; NULL to go by their names */
    bool tidy;                      /* ids and empty columns are hidden */
    struct workbook_chart *items;   /* they go on a last sheet of their own */
    size_t count;
    size_t capacity;
};

/* Adds the file's bytes to `out`. */
bool workbook_write(struct text *out, const struct workbook_sheet *sheets, size_t count,
                    struct error *error);

void workbook_free_charts(struct workbook_sheet *sheet);

#endif
