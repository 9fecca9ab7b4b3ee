/* One stretch of load: takes conversations from a source, sends them through a pool when a schedule
 * says so, and keeps their replies. */
#ifndef BENCHDB_COLLECT_CLIENT_LOAD_H
#define BENCHDB_COLLECT_CLIENT_LOAD_H

#include "collect/attempt.h"
#include "collect/client/pool.h"
#include "collect/client/schedule.h"
#include "collect/client/source.h"

/* What a load waits for, once it is ready to send. */
struct gate {
    /* May set `start`, a time of clock_now(), from NaN, which means at once. */
    bool (*pass)(void *context, double *start, struct error *error);
    void *context;
};

struct load {
    struct source *source;
    struct schedule schedule;
    struct share share;
    struct gate gate; /* {0} for none */
    const struct endpoint *servers;
    double context;        /* the most tokens that the servers read; 0 or NaN if it is unknown */
    const struct slo *slo; /* if given, sending stops once it is hopelessly missed */
    const struct attempt *attempt;
    const char *label; /* for the progress bar */
};

/* Sums over the requests of a load. */
enum tally {
    TALLY_WANTED_TOKENS, /* of the replies that didn't fail */
    TALLY_PROMPT_BYTES,
    TALLY_SHARED_BYTES, /* among those, what an earlier prompt began with too */
    TALLY_CUT_PROMPTS,  /* of which the server read only a part */
    TALLY_REASONING_REPLIES,
    TALLY_LATE_GAPS,
    TALLY_COUNT
};

struct load_outcome {
    struct reply *replies; /* in the order sent */
    size_t count;
    size_t capacity;
    size_t failed;
    double start;      /* clock_now() */
    double start_unix; /* the same moment */
    double duration;
    double busy_share; /* of one processor */

    size_t conversations; /* up to the last one that was sent */
    double tally[TALLY_COUNT];
    size_t clients; /* 0 if this process sent it all */
    size_t hosts;
    unsigned named_members; /* as body_members_named() finds them in the refusals */
    bool stopped_early;
};

/* A failed request is part of the outcome. This fails only when interrupted, or when the client
 * itself can't go on; the outcome then has the requests that had ended. Free it either way. */
bool load_run(const struct load *load, struct pool *pool, struct load_outcome *outcome,
              struct error *error);

void load_outcome_free(struct load_outcome *outcome);

#endif
