/* One stretch of load: takes conversations from a source, sends them through a pool when a schedule
 * says so, and keeps their replies. */
#ifndef BENCHDB_COLLECT_CLIENT_LOAD_H
#define BENCHDB_COLLECT_CLIENT_LOAD_H

#include "collect/attempt.h"
#include "collect/client/pool.h"
#include "collect/client/schedule.h"
#include "collect/client/source.h"

struct load {
    struct source *source;
    struct schedule schedule;
    const struct endpoint *servers;
    const struct slo *slo; /* if given, sending stops once it is hopelessly missed */
    const struct attempt *attempt;
    const char *label; /* for the progress bar */
};

struct load_outcome {
    struct reply *replies; /* in the order sent */
    size_t count;
    size_t capacity;
    size_t failed;
    double start;      /* clock_now() */
    double start_unix; /* the same moment */
    double duration;
    struct number_list lags; /* how late the client saw each beat of a steady timer */
    double busy_share;       /* of one processor */

    size_t conversations;
    size_t most_in_flight;
    double wanted_tokens;   /* of the replies that didn't fail */
    double prompt_bytes;    /* of all requests */
    double shared_bytes;    /* among those, what an earlier prompt began with too */
    unsigned named_members; /* as body_members_named() finds them in the refusals */
    bool stopped_early;
};

/* A failed request is part of the outcome. This fails only when interrupted, or when the client
 * itself can't go on; the outcome then has the requests that had ended. Free it either way. */
bool load_run(const struct load *load, struct pool *pool, struct load_outcome *outcome,
              struct error *error);

void load_outcome_free(struct load_outcome *outcome);

#endif
