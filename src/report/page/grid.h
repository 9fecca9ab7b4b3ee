/* A table of the summary, for web/grid.html. Each row is of a set-up at a load, and a column that
 * is empty throughout is left out. */
#ifndef BENCHDB_REPORT_PAGE_GRID_H
#define BENCHDB_REPORT_PAGE_GRID_H

#include "report/page/data.h"
#include "report/page/fill.h"

enum { GRID_ROWS_ON_PAPER = 12 }; /* as web/print.css has it */

struct grid_column {
    const char *name; /* of the rows' column that grid_add_figures() takes; else NULL */
    const char *heading;
    const char *unit;
    const char *class; /* "n" for figures; it ends in "flag" for words that must stay in sight */
};

/* Starts with only its columns. */
struct grid {
    const struct grid_column *columns;
    size_t width;
    cJSON *rows;
    cJSON *cells; /* of the latest row */
};

/* Starts a row. It frees `load`, which may be NULL. */
cJSON *grid_add_row(struct grid *grid, const struct html_setup *setup, char *load);

/* Each adds the next cell. NULL and NaN give an empty one. A cell may be given a `below`, which
 * is a smaller second line. */
cJSON *grid_add_text(struct grid *grid, const char *text);
cJSON *grid_add_figure(struct grid *grid, const char *before, double figure, const char *after);

/* Adds the next cells from a row, for as long as their columns have a name. */
void grid_add_figures(struct grid *grid, const struct rows *rows, size_t row);

/* Adds the names of the row's warnings. */
void grid_add_warnings(struct grid *grid, const struct rows *rows, size_t row);

/* Hands the table to `parent`, unless it has no row. `load` heads the loads. */
void grid_finish(struct grid *grid, cJSON *parent, const char *name, const char *load);

#endif
