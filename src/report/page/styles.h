/* Which set-up gets which colour and mark. */
#ifndef BENCHDB_REPORT_PAGE_STYLES_H
#define BENCHDB_REPORT_PAGE_STYLES_H

#include "report/page/data.h"

/* A style goes by the set-up's name, so that no rank, SLO or workload changes it. Set-ups of one
 * workload differ in colour as far as there are colours, and then in their marks. */
void html_choose_styles(struct html_data *data);

#endif
