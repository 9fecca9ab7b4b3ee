/* What a chart draws that needs no axis: its paper, texts, marks and legend. Places are in pixels.
 */
#ifndef BENCHDB_REPORT_PAGE_CHART_PARTS_H
#define BENCHDB_REPORT_PAGE_CHART_PARTS_H

#include "report/page/chart.h"

enum { CHART_MARGIN = 14, CHART_LINE_HEIGHT = 15 };

bool chart_is_drawn(const struct chart_point *point);
bool chart_has_points(const struct chart_line *line);

/* An <svg> with its paper and title around `body`. */
void chart_enclose(struct text *out, const char *title, const char *body, double height);

void chart_text(struct text *out, double x, double y, const char *attributes, const char *string);
void chart_draw_mark(struct text *out, size_t style, double x, double y,
                     const struct chart_point *point);

/* Each starts a line at `y`, and returns the `y` of its last. */
double chart_wrap(struct text *out, double x, double y, const char *string);
double chart_draw_legend(struct text *out, const struct chart_panel *panel, double y);

#endif
