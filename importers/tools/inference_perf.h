/* What inference-perf's files share with the llm-d reports that are made from them. */
#ifndef BENCHDB_IMPORTERS_TOOLS_INFERENCE_PERF_H
#define BENCHDB_IMPORTERS_TOOLS_INFERENCE_PERF_H

#include "importers/kit/importer.h"

/* The names of its latencies. */
struct named_latency {
    const char *name;
    enum column mean;
};
extern const struct named_latency inference_perf_latencies[4];

/* Some versions count each token twice, and files have no version. Drops TPOT and ITL where they
 * lie far under what the other means give. Call it once the totals are set. */
void inference_perf_check_tpot(struct run *run);

#endif
