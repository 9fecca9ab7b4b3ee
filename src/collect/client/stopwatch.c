#include "collect/client/stopwatch.h"

#include "collect/clock.h"

#include <math.h>

void lookout_begin(struct lookout *lookout) {
    stamp_clock_check(&lookout->clock);
    lookout->all_read = lookout->firsts_read = clock_now();
}

void lookout_peek(struct lookout *lookout, int socket) {
    lookout->peeked = socket;
    lookout->waiting = arrival_peek(socket, &lookout->clock, lookout->all_read);
}

void lookout_forget(struct lookout *lookout) {
    lookout->waiting = (struct arrival){0, NAN};
}

struct stopwatch stopwatch_start(struct lookout *lookout, struct reply_reader *reader,
                                 struct reply *reply, double due) {
    double now = clock_now();
    reply_begin(reader, reply, isnan(due) ? now : due);
    return (struct stopwatch){
        .lookout = lookout, .reader = reader, .socket = -1, .issued = now, .is_due = !isnan(due)};
}

void stopwatch_connecting(struct stopwatch *stopwatch, int socket) {
    stopwatch->connected = true;
    arrival_ask_for_stamps(socket);
}

/* Connecting is part of a latency, and the search for a free connection needn't be. */
void stopwatch_sending(struct stopwatch *stopwatch) {
    struct reply *reply = stopwatch->reader->reply;
    double now = clock_now();
    double issued = stopwatch->issued;
    if (isnan(issued)) {
        return; /* it is sent again */
    }
    if (stopwatch->connected) {
        reply->lag = issued - reply->sent + (now - fmax(issued, stopwatch->lookout->firsts_read));
    } else if (stopwatch->is_due) {
        reply->lag = now - reply->sent;
    } else {
        reply->sent = now;
    }
    stopwatch->issued = NAN;
}

/* Bytes beyond those that the peek saw came after it, and its stamp would be too early for them. */
struct moment stopwatch_take(struct stopwatch *stopwatch, size_t bytes) {
    struct lookout *lookout = stopwatch->lookout;
    const struct reply_reader *reader = stopwatch->reader;
    struct arrival *waiting = &lookout->waiting;
    bool is_peeked = stopwatch->socket == lookout->peeked;
    bool stamped = is_peeked && bytes <= waiting->bytes && !isnan(waiting->time);
    if (is_peeked) {
        waiting->bytes = stamped ? waiting->bytes - bytes : 0;
    }
    double earliest = fmax(reader->now.time, reader->reply->sent);
    double time = stamped ? fmax(waiting->time, earliest) : clock_now();
    earliest = fmax(earliest, reader->text_events ? lookout->all_read : lookout->firsts_read);
    return time == reader->now.time ? reader->now
                                    : (struct moment){time, (float)fdim(time, earliest), stamped};
}
