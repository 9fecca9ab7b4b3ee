/* Sends requests and times their replies: one thread, epoll, and libcurl's multi interface. */
#ifndef BENCHDB_COLLECT_CLIENT_LOAD_H
#define BENCHDB_COLLECT_CLIENT_LOAD_H

#include "collect/attempt.h"
#include "collect/client/endpoint.h"
#include "collect/client/prompts.h"
#include "collect/client/reply.h"

/* At a concurrency, a request is sent whenever fewer than that are in flight. At a rate, requests
 * are due at Poisson times, scaled so that their mean rate is exact, and each one's latency counts
 * from when it was due. */
struct load {
    struct level level;
    uint64_t seed; /* of the arrival times */
    size_t count;
    const size_t *pieces; /* the length of each prompt */
    struct prompts *prompts;
    const char *label; /* for the progress bar */
};

struct load_outcome {
    struct reply *replies; /* in the order sent */
    size_t count;
    size_t failed;
    double start;      /* clock_now() */
    double start_unix; /* the same moment */
    double duration;
    struct number_list lags; /* how late the client saw each beat of a steady timer */
    double busy_share;       /* of one processor */
};

void load_outcome_free(struct load_outcome *outcome);

/* Connections, which stay open from one load to the next. */
struct pool;

/* NULL on failure. Borrows its arguments. */
struct pool *pool_open(const struct endpoint *endpoint, const struct workload *workload,
                       const struct attempt *attempt, struct error *error);
void pool_close(struct pool *pool);

/* A failed request is part of the outcome. This fails only when interrupted, or when the client
 * itself can't go on; the pool is then good only for closing. Free the outcome either way. */
bool pool_run(struct pool *pool, const struct load *load, struct load_outcome *outcome,
              struct error *error);

#endif
