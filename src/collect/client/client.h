/* The built-in benchmark client, for one deployment and one workload. */
#ifndef BENCHDB_COLLECT_CLIENT_CLIENT_H
#define BENCHDB_COLLECT_CLIENT_CLIENT_H

#include "collect/client/engine.h"
#include "collect/client/load.h"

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
    struct engine engine;
    struct dialect dialect;
    struct filler filler;
    struct dataset_cursor cursor;
    struct workload plain; /* of the trial and warm-up requests, which share nothing with a run */
    double lone_request_s; /* roughly how long the idle server takes for one request */
};

/* Adds the `model` that a client would ask for, and the labels of engine_add_labels(), as far as
 * they can be known. `url` is NULL for a server that is yet to start. */
void client_identify(cJSON *identity, const char *url, const struct strings *env,
                     const struct workload *workload);

/* Contacts nothing: trial_prepare() or another client's lessons must follow. The client must not
 * move afterwards. Close it whether or not this succeeds. */
bool client_open(struct client *client, struct assignment task, struct error *error);
void client_close(struct client *client);

/* One run. */
struct order {
    const char *name;
    struct level level;
    double seed;         /* fixes the lengths and the arrival times */
    uint64_t salt;       /* fixes the random prompts, and the part of the cache that is used */
    size_t first_prompt; /* of the dataset, counted through every time round */
};

/* Warms up, passes the gate, and sends its share of the load. Fails as load_run() does. Free the
 * outcome either way. */
bool client_send(struct client *client, const struct order *order, struct share share,
                 struct gate gate, struct load_outcome *outcome, struct error *error);

/* The record of a whole load, which the caller deletes. `error` is as the sending left it. NULL if
 * the server has gone, or if no request succeeded outside a search. An interrupted run of a fixed
 * duration gives a record with `cut_short`, and keeps the error. */
cJSON *client_conclude(const struct client *client, const struct order *order,
                       struct load_outcome *outcome, struct error *error);

#endif
