/* A client's unmeasured requests. */
#ifndef BENCHDB_COLLECT_CLIENT_TRIAL_H
#define BENCHDB_COLLECT_CLIENT_TRIAL_H

#include "collect/client/client.h"

/* Asks the server what it is, and sends a few requests to learn what it takes and how it counts a
 * prompt's tokens. Refuses a workload that can't fit its context. */
bool trial_prepare(struct client *client, struct error *error);

/* To all of the client's servers. NULL on failure. */
struct pool *trial_open_pool(const struct client *client, struct error *error);

/* Sends prompts that no run ever does. `pieces` is as in a source. Free the outcome either way. */
bool trial_send(const struct client *client, struct pool *pool, struct load load,
                const struct workload *workload, size_t pieces, struct load_outcome *outcome,
                struct error *error);

/* What to add to the message of a request that failed with this HTTP status; may be "". */
const char *trial_advice(long status);

#endif
