/* When a socket's bytes arrived, as the kernel stamped them. That doesn't depend on when the client
 * gets round to reading them, and it works below TLS. But TCP merges segments that wait, and keeps
 * the stamp of the last, so only the newest of the waiting bytes have a known time. */
#ifndef BENCHDB_COLLECT_CLIENT_ARRIVAL_H
#define BENCHDB_COLLECT_CLIENT_ARRIVAL_H

#include <stdbool.h>
#include <stddef.h>

/* Stamps are on the wall clock, which may be set at any moment. Starts as {0}. */
struct stamp_clock {
    double offset; /* the wall clock less clock_now() */
    double set_at; /* clock_now() when that was last seen to jump */
};

void stamp_clock_check(struct stamp_clock *clock);

/* A stamp as a time of clock_now(), for bytes that came after `since`. NaN if the wall clock has
 * been set since then. */
double stamp_clock_convert(const struct stamp_clock *clock, double stamp, double since);

/* Where the kernel can't stamp, arrival_peek() says so. */
void arrival_ask_for_stamps(int socket);

struct arrival {
    size_t bytes; /* that wait to be read */
    double time;  /* clock_now() when the last of them came; NaN if that is unknown */
};

/* Reads nothing. `since` is a time at which none of the bytes had come. */
struct arrival arrival_peek(int socket, struct stamp_clock *clock, double since);

#endif
