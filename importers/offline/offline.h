/* The records of offline benchmarks, whether they were saved or printed. */
#ifndef BENCHDB_IMPORTERS_OFFLINE_OFFLINE_H
#define BENCHDB_IMPORTERS_OFFLINE_OFFLINE_H

#include "importers/kit/importer.h"

void vllm_offline_read(struct reading *reading, struct run *run, const cJSON *record);
void sglang_offline_read(struct reading *reading, struct run *run, const cJSON *record);

#endif
