/* When one request went out and when each part of its reply came, and how much of that may be the
 * client's own lateness. */
#ifndef BENCHDB_COLLECT_CLIENT_STOPWATCH_H
#define BENCHDB_COLLECT_CLIENT_STOPWATCH_H

#include "collect/client/arrival.h"
#include "collect/client/reply.h"

/* What the client's loop knows, for all of its requests. Starts as {0}. */
struct lookout {
    double all_read;    /* whatever had come by then has been read */
    double firsts_read; /* the same, for the requests that have no token yet */
    struct stamp_clock clock;
    int peeked;             /* the socket that is being read */
    struct arrival waiting; /* there, and not yet handed over */
};

void lookout_begin(struct lookout *lookout);

/* These stand around each reading of a socket. */
void lookout_peek(struct lookout *lookout, int socket);
void lookout_forget(struct lookout *lookout);

struct stopwatch {
    struct lookout *lookout;
    struct reply_reader *reader;
    int socket;     /* -1 until it is known */
    double issued;  /* NaN once the request has gone out */
    bool is_due;    /* its latency counts from a time that was set beforehand */
    bool connected; /* a connection was opened for it */
};

/* Begins the reply too. `due` is NaN if the latency is to count from the send. */
struct stopwatch stopwatch_start(struct lookout *lookout, struct reply_reader *reader,
                                 struct reply *reply, double due);

void stopwatch_connecting(struct stopwatch *stopwatch, int socket);
void stopwatch_sending(struct stopwatch *stopwatch);

/* When the next so many bytes of the reply came. Its headers count too. */
struct moment stopwatch_take(struct stopwatch *stopwatch, size_t bytes);

#endif
