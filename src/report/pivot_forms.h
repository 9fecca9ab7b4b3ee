/* A pivot for people: its table, its charts, and its workbook. `title` is NULL for the figure's
 * name. */
#ifndef BENCHDB_REPORT_PIVOT_FORMS_H
#define BENCHDB_REPORT_PIVOT_FORMS_H

#include "analysis/pivot.h"
#include "report/text/format.h"

/* In any format of text. For people, it gains its geometric means, and winners are marked. */
bool pivot_write(struct text *out, struct pivot *pivot, const char *title, struct presentation how,
                 struct error *error);

/* Adds <svg> elements for a pivot of one figure: lines, where the last label of the rows is a
 * number, with a panel for each value of the others; else bars. Returns whether all is drawn. */
bool pivot_draw(struct text *charts, const struct pivot *pivot, const char *title);

/* A sheet, and the same charts as native ones. */
bool pivot_book(struct text *out, const struct pivot *pivot, const char *title,
                struct error *error);

/* How each of its columns looks. The caller frees them. */
struct display *pivot_displays(const struct pivot *pivot);

#endif
