/* The built-in benchmark client, for one server and one workload. */
#ifndef BENCHDB_COLLECT_CLIENT_CLIENT_H
#define BENCHDB_COLLECT_CLIENT_CLIENT_H

#include "collect/client/load.h"

struct client {
    const struct workload *workload;
    const struct attempt *attempt;
    struct endpoint endpoint;
    char *model;
    struct prompts prompts;
    double fixed_tokens; /* what the server adds to a prompt, such as the chat template */
    double tokens_per_piece;
};

/* The first model of the server at `url`, which the caller frees; NULL if it doesn't say. */
char *client_default_model(const char *url);

/* Asks for the server's models, and sends a few requests to learn how it counts a prompt's tokens.
 * The client must not move afterwards. Close it whether or not this succeeds. */
bool client_open(struct client *client, const char *url, const struct workload *workload,
                 const struct attempt *attempt, struct error *error);
void client_close(struct client *client);

/* Warms up, measures, and returns the record, which the caller deletes. The seed fixes prompt
 * lengths and arrival times. NULL if no request succeeded, or if the server has gone. */
cJSON *client_measure(struct client *client, const char *name, struct level level, double seed,
                      struct error *error);

/* Notes whatever should make a reader doubt that record. */
void client_warn(const struct client *client, const cJSON *record);

#endif
