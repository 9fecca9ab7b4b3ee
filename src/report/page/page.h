/* The page: one HTML file that loads nothing. A summary that needs no script comes first, and then
 * the explorer of web/explorer/. */
#ifndef BENCHDB_REPORT_PAGE_PAGE_H
#define BENCHDB_REPORT_PAGE_PAGE_H

#include "store/query/query.h"

struct html_request {
    const char *title;   /* NULL for none */
    const char *filters; /* as typed; "" for none */
    double at_intvty;    /* tokens/s per user; NaN for none */
    bool by_cost;        /* these two are what store_ask_ranking() was told */
    double demand_rps;
};

bool html_report(struct text *page, struct store *store, const struct html_request *request,
                 struct error *error);

#endif
