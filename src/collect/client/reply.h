/* One reply: when its tokens came, how many the server counted, and why it failed. */
#ifndef BENCHDB_COLLECT_CLIENT_REPLY_H
#define BENCHDB_COLLECT_CLIENT_REPLY_H

#include "collect/client/api.h"
#include "collect/client/timing.h"
#include "collect/client/usage.h"
#include "read/sse.h"

/* What a stream may end with, besides [DONE]. */
enum { ENDING_REASON = 1, ENDING_USAGE = 2 };

/* Times are clock_now()'s. What is unknown is NaN. A reply that is no stream has only the
 * `last_token` of its timing. */
struct reply {
    double sent;
    double ended;
    double waited; /* seconds before it was sent, for a cap on concurrency */
    double idle;   /* seconds that its slot stood empty before it, at a concurrency; else 0 */
    double lag;    /* the most seconds by which the client has made it look slower; never NaN */
    struct timing timing;
    double input_tokens;
    double output_tokens;
    double cached_tokens;
    long status;        /* HTTP's; 0 if none came */
    char *error;        /* NULL for a success */
    double retry_after; /* seconds, if a refusal says; else 0 */
    unsigned endings;
    bool has_reasoning;
};

void reply_free(struct reply *reply);

/* Nearly every event repeats the one before it but for its text, and needn't be parsed. */
struct shape {
    struct text event;
    size_t before; /* bytes before the text */
    size_t after;
    enum mark_kind kind;
};

/* What a request leads one to expect. All of it may be 0, for any stream. */
struct expectation {
    const struct api *api;
    size_t texts;         /* in a batch */
    double wanted_tokens; /* a reply that has them is whole, however it ends */
    unsigned endings;     /* that this server's whole replies have */
    struct text *answer;  /* gets the reply's text, for the next turn of a conversation */
};

struct reply_reader {
    struct expectation expected; /* may be set after reply_begin() */

    struct reply *reply;
    struct testimony testimony;
    struct usage usage;
    size_t text_events;
    struct shape shape;
    struct sse sse;
    struct text body; /* of a stream only its start, in case it is an error */
    struct moment now;
    bool saw_event;
    bool saw_choice;
    bool saw_finish;
    bool odd_finish;
    bool saw_done;
};

/* The reader must not move until reply_end(). */
void reply_begin(struct reply_reader *reader, struct reply *reply, double sent);

/* Takes bytes that arrived at `now`. False if the rest isn't worth reading. */
bool reply_feed(struct reply_reader *reader, const char *bytes, size_t length, double now);

/* The same, where that time isn't exact. */
bool reply_feed_at(struct reply_reader *reader, const char *bytes, size_t length, struct moment at);

/* Decides whether the request succeeded, and releases the reader. `broken` is why the transfer
 * didn't end properly, or NULL. The error is in the server's words, and not yet redacted. */
void reply_end(struct reply_reader *reader, long status, const char *broken, double now);

#endif
