/* Charts as a file of their own. */
#ifndef BENCHDB_REPORT_PAGE_PICTURE_H
#define BENCHDB_REPORT_PAGE_PICTURE_H

#include "store/query/query.h"

/* Makes one SVG document of the <svg> elements in `charts`, side by side, and frees them. Unless
 * they are `whole`, it says that some were left out. Fails if there is none. */
bool picture_finish(struct text *out, struct text *charts, bool whole, struct error *error);

/* Where a length varies and the load doesn't, the charts over that length. Otherwise the main chart
 * of each workload: throughput against interactivity, or else against the load. `at_intvty` is as
 * in an html_request. */
bool picture_of_report(struct text *out, struct store *store, double at_intvty,
                       struct error *error);

#endif
