/* Sorts the points into sweeps of a length, which cross workloads. */
#ifndef BENCHDB_REPORT_PAGE_SWEEPS_H
#define BENCHDB_REPORT_PAGE_SWEEPS_H

#include "report/page/data.h"

/* `axis` is what varies: "input_length", "depth", or "x", which gives no sweep. */
void html_find_sweeps(struct html_data *data, const char *axis);

#endif
