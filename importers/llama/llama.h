/* What the readers of llama.cpp's files and of its printed tables share. */
#ifndef BENCHDB_IMPORTERS_LLAMA_LLAMA_H
#define BENCHDB_IMPORTERS_LLAMA_LLAMA_H

#include "importers/kit/importer.h"

/* Each fills a run from a record with the keys of the tool's JSON. */
void llama_bench_read(struct reading *reading, struct run *run, const cJSON *record);
void llama_batched_read(struct reading *reading, struct run *run, const cJSON *record);

#endif
