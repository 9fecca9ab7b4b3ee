/* The whole report as a workbook: the ranking, the points, the findings, and charts of the points.
 */
#ifndef BENCHDB_REPORT_EXPORT_REPORT_BOOK_H
#define BENCHDB_REPORT_EXPORT_REPORT_BOOK_H

#include "store/query/query.h"

/* Adds the file's bytes to `out`. */
bool report_book(struct text *out, struct store *store, struct error *error);

#endif
