/* The built-in benchmark client, for one deployment and one workload. */
#ifndef BENCHDB_COLLECT_CLIENT_CLIENT_H
#define BENCHDB_COLLECT_CLIENT_CLIENT_H

#include "collect/client/load.h"
#include "collect/metrics/scraper.h"

/* What a client is for. All of it is borrowed. */
struct assignment {
    const struct strings *urls; /* the server, then its replicas */
    const struct strings *env;  /* may be NULL */
    const struct workload *workload;
    const struct dataset *dataset; /* NULL for random prompts */
    bool just_started;             /* so its model may still be on the way */
    const struct attempt *attempt;
};

struct client {
    struct assignment task;
    struct endpoint *servers;
    size_t server_count;
    struct dialect dialect;
    struct filler filler;
    struct dataset_cursor cursor;
    struct workload plain; /* of the trial and warm-up requests, which share nothing with a run */
    double lone_request_s; /* roughly how long the idle server takes for one request */
};

/* The model that a client would ask for, which the caller frees; NULL if nothing says. */
char *client_default_model(const char *url, const struct strings *env,
                           const struct workload *workload);

/* Asks for the server's models, and sends a few requests to learn what it takes and how it counts
 * a prompt's tokens. The client must not move afterwards. Close it whether or not this succeeds. */
bool client_open(struct client *client, struct assignment task, struct error *error);
void client_close(struct client *client);

/* One run. */
struct order {
    const char *name;
    struct level level;
    double seed;             /* fixes the lengths and the arrival times */
    uint64_t salt;           /* fixes the random prompts */
    size_t first_prompt;     /* of the dataset, counted through every time round */
    struct scraper *scraper; /* is started after the warm-up, and stopped with the load */
};

/* Warms up, measures, and returns the record, which the caller deletes. NULL if the server has
 * gone, or if no request succeeded outside a search. An interrupted run of a fixed duration gives a
 * record with `cut_short`, and the error too. */
cJSON *client_measure(struct client *client, const struct order *order, struct error *error);

#endif
