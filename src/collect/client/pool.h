/* Connections to a deployment, and the requests in flight on them: one thread, epoll, and libcurl's
 * multi interface. It knows neither what is sent nor when. */
#ifndef BENCHDB_COLLECT_CLIENT_POOL_H
#define BENCHDB_COLLECT_CLIENT_POOL_H

#include "collect/client/endpoint.h"
#include "collect/client/reply.h"

/* All of it is borrowed. */
struct route {
    const struct endpoint *servers;
    size_t server_count;
    const struct api *api;
    double timeout_s;
};

/* Its connections stay open from one pool_begin() to the next. */
struct pool;

/* NULL on failure. */
struct pool *pool_open(struct route route, struct error *error);
void pool_close(struct pool *pool);

struct watcher {
    /* Takes over what the reply holds. It is NULL for a request that pool_end() gave up. */
    void (*on_reply)(void *context, void *tag, struct reply *reply);
    void *context;
};

/* What it points to must last until its reply has come. */
struct shipment {
    const struct text *body;
    size_t server;
    double due; /* from when its latency counts; NaN for the moment it is sent */
    struct expectation expected;
    void *tag;
};

void pool_begin(struct pool *pool, struct watcher watcher);

/* These fail only if the client itself can't go on. pool_end() must follow all the same. */
bool pool_send(struct pool *pool, const struct shipment *shipment, struct error *error);

/* Takes what has arrived. If nothing has, waits for that, but not beyond clock_now() of `until`. */
bool pool_wait(struct pool *pool, double until, struct error *error);

/* Of the requests in flight, those that still have no token. */
size_t pool_count_unanswered(const struct pool *pool, double sent_before);

bool pool_end(struct pool *pool, struct error *error);

#endif
