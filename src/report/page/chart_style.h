/* Colours and marker shapes. A chart carries its light colours as attributes, so that it stands
 * alone; a page's style sheet swaps them for the dark ones. */
#ifndef BENCHDB_REPORT_PAGE_CHART_STYLE_H
#define BENCHDB_REPORT_PAGE_CHART_STYLE_H

#include "base/text.h"

/* Styles from 0 tell unlike things apart. Those from CHART_RAMP are in order, for rising loads. */
enum { CHART_STYLES = 8, CHART_RAMP = CHART_STYLES, CHART_RAMP_STYLES = 6 };

/* What is not data has a colour too. */
enum { CHART_PAPER = CHART_RAMP + CHART_RAMP_STYLES, CHART_GRID, CHART_FAINT, CHART_INK };

/* Opens a group in which text and marks have that colour. */
void chart_style_open(struct text *out, size_t style);

/* `tip` may be NULL. */
void chart_style_mark(struct text *out, size_t style, double x, double y, bool hollow,
                      const char *tip);

/* The rules of the dark scheme. */
void chart_style_dark(struct text *out);

#endif
