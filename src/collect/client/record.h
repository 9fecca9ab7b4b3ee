/* A run's record: what was asked for, around the figures of result.h. */
#ifndef BENCHDB_COLLECT_CLIENT_RECORD_H
#define BENCHDB_COLLECT_CLIENT_RECORD_H

#include "collect/client/client.h"

/* The caller deletes it. */
cJSON *record_make(const struct client *client, const struct order *order,
                   struct load_outcome *outcome);

/* Adds the settings that make runs unlike and that are known without a server. Files, headers and
 * the extra body may hold anything, so they appear as digests. `dataset` may be NULL. */
void record_add_variant(cJSON *variant, const struct workload *workload,
                        const struct dataset *dataset, size_t servers);

/* Notes whatever should make a reader doubt that record. */
void record_warn(const cJSON *record, const struct attempt *attempt);

#endif
