/* The data that the explorer works on. web/explorer/data.js gives its types. */
#ifndef BENCHDB_REPORT_PAGE_EXPLORER_H
#define BENCHDB_REPORT_PAGE_EXPLORER_H

#include "analysis/history.h"
#include "report/page/data.h"
#include "report/page/fill.h"

enum explorer_source {
    EXPLORER_RUNS, /* by point_id */
    EXPLORER_REQUESTS,
    EXPLORER_QUANTILES,
    EXPLORER_MEASURES,
    EXPLORER_FILES,
    EXPLORER_SETTINGS,
    EXPLORER_SERVER_TRACES,
    EXPLORER_GPU_LOGS, /* those that matter most come first */
    EXPLORER_LOOSE_LOGS,
    EXPLORER_PRICES,
    EXPLORER_SOURCE_COUNT,
};

struct explorer {
    struct rows rows[EXPLORER_SOURCE_COUNT];
    struct rows gpu_traces;
    struct history history;
};

/* `explorer` starts as {0}, and is to be freed also after a failure. */
bool explorer_read(struct explorer *explorer, struct store *store, struct error *error);
void explorer_free(struct explorer *explorer);

/* Fills in the values of web/explorer.html: `json`, which is safe inside a <script>, and notes on
 * what is left out. */
void explorer_fill(cJSON *section, const struct explorer *explorer, const struct html_data *data);

#endif
