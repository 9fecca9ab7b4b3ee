/* The record of one measured point, in the shape of SGLang's bench_serving. */
#ifndef BENCHDB_COLLECT_CLIENT_RESULT_H
#define BENCHDB_COLLECT_CLIENT_RESULT_H

#include "collect/client/load.h"

/* Adds the times, counts, throughputs and latency statistics. Failed and empty replies are in no
 * statistic, and what rests on a count that the server didn't give is null. If most replies were
 * held back on their way, they lose their TPOT. */
void result_summarize(cJSON *record, struct load_outcome *outcome, const struct api *api);

/* Adds the arrays that have an entry for each request. */
void result_add_requests(cJSON *record, const struct load_outcome *outcome, const struct api *api);

#endif
