/* The summary's points as the marks of a chart. A `row` is one of HTML_POINTS. */
#ifndef BENCHDB_REPORT_PAGE_MARKS_H
#define BENCHDB_REPORT_PAGE_MARKS_H

#include "report/page/chart.h"
#include "report/page/data.h"

enum { HTML_RULE_SIZE = 32 };

/* A chart of a column that marks.c lists, with the SLO's limit on it if that applies to runs like
 * the row's. It keeps the name of the limit in `rule`. The caller gives it an x axis. */
struct chart html_start_chart(const struct html_data *data, const char *column, size_t row,
                              char rule[HTML_RULE_SIZE]);

/* The row's figure, with its range over the repeats. */
struct chart_point html_point_at(const struct rows *points, size_t row, const char *column,
                                 double x);

/* Adds the point to the latest line, with its verdict, its warning, its tip and its link. `x_label`
 * is NULL where x is the load. */
void html_add_mark(struct chart *chart, const struct html_data *data,
                   const struct html_setup *setup, size_t row, struct chart_point point,
                   const char *x_label);

/* Adds the chart's <svg> elements as one string, unless it has no mark. */
void html_finish_chart(struct strings *charts, struct chart *chart);

#endif
