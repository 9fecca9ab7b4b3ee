/* Colours and marks. A chart carries its light colours as attributes, so that it stands alone; a
 * page's style sheet swaps them for the dark ones. */
#ifndef BENCHDB_REPORT_PAGE_CHART_STYLE_H
#define BENCHDB_REPORT_PAGE_CHART_STYLE_H

#include "base/text.h"

/* A style is a colour and a shape. The first CHART_LINES differ in both, and fill one panel. */
enum { CHART_LINES = 8, CHART_COLOURS = 12, CHART_STYLES = CHART_LINES * CHART_COLOURS };

/* What is not data has a colour too. */
enum { CHART_PAPER = CHART_STYLES, CHART_GRID, CHART_FAINT, CHART_INK, CHART_WARNING };

/* "#0072b2" */
const char *chart_style_colour(size_t style, bool dark);

/* The shape as a character. */
const char *chart_style_glyph(size_t style);

/* Opens a group in which text and marks have that colour. */
void chart_style_open(struct text *out, size_t style);

/* The shape as an SVG path that starts from its middle. */
const char *chart_style_shape(size_t style);

/* The rules that give the classes k0, k1 and so on their colours in one scheme. */
void chart_style_rules(struct text *out, bool dark);

#endif
