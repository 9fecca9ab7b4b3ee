/* The parts of the serving importer. */
#ifndef BENCHDB_IMPORTERS_SERVING_SERVING_H
#define BENCHDB_IMPORTERS_SERVING_SERVING_H

#include "importers/kit/importer.h"

/* All but the requests, from a record with the keys of the JSON. */
void serving_read_summary(struct reading *reading, struct run *run, const cJSON *record);

/* The per-request arrays, if the record has any. Call it once `completed` is set. */
void serving_read_requests(struct reading *reading, struct run *run, const cJSON *record);

/* What SGLang's `server_info` and vLLM's `--metadata` say about the set-up. */
void serving_read_setup(struct reading *reading, struct run *run, const cJSON *record);

#endif
