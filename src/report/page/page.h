/* The HTML report: one page that loads nothing. */
#ifndef BENCHDB_REPORT_PAGE_PAGE_H
#define BENCHDB_REPORT_PAGE_PAGE_H

#include "store/query/query.h"

/* The page for the store's selection. Set-ups are ranked at `at_intvty` tokens/s per user; NaN
 * leaves the choice to the page. */
bool html_report(struct text *page, struct store *store, double at_intvty, struct error *error);

#endif
