/* A pivot for people: how its columns look, its chart, and its workbook. */
#ifndef BENCHDB_REPORT_PIVOT_FORMS_H
#define BENCHDB_REPORT_PIVOT_FORMS_H

#include "analysis/pivot.h"
#include "report/text/display.h"

/* One for each column. `value` is the figure in the cells. The caller frees them. */
struct display *pivot_displays(const struct pivot *pivot, const char *value);

/* Lines, where the last label of the rows is a number, with a panel for each value of the others;
 * else bars. Fails if there is nothing to draw. */
bool pivot_draw(struct text *out, const struct pivot *pivot, const char *value,
                struct error *error);

/* A sheet, and the same charts as native ones. */
bool pivot_book(struct text *out, const struct pivot *pivot, const char *value,
                struct error *error);

#endif
