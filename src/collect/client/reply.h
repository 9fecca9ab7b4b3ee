/* One streamed reply: when its tokens came, how many the server counted, and why it failed. */
#ifndef BENCHDB_COLLECT_CLIENT_REPLY_H
#define BENCHDB_COLLECT_CLIENT_REPLY_H

#include "collect/client/timing.h"
#include "read/sse.h"

/* Times are clock_now()'s. What is unknown is NaN. */
struct reply {
    double sent;
    double ended;
    struct timing timing;
    double input_tokens;
    double output_tokens;
    double cached_tokens;
    long status;        /* HTTP's; 0 if none came */
    char *error;        /* NULL for a success */
    double retry_after; /* seconds, if a refusal says; else 0 */
};

void reply_free(struct reply *reply);

/* Nearly every event repeats the one before it but for its text, and needn't be parsed. */
struct shape {
    struct text event;
    size_t before; /* bytes before the text */
    size_t after;
    enum mark_kind kind;
};

struct reply_reader {
    /* These two may be set after reply_begin(). */
    struct text *answer;  /* gets the reply's text, for the next turn of a conversation */
    double wanted_tokens; /* a reply that has them is whole, whatever its finish reason */

    struct reply *reply;
    struct testimony testimony;
    struct shape shape;
    struct sse sse;
    struct text body; /* its start, in case it is an error and no stream */
    double now;
    bool saw_event;
    bool saw_choice;
    bool saw_text;
    bool saw_finish;
    bool odd_finish;
    bool saw_done;
};

/* The reader must not move until reply_end(). */
void reply_begin(struct reply_reader *reader, struct reply *reply, double sent);

/* Takes bytes that arrived at `now`. False if the rest isn't worth reading. */
bool reply_feed(struct reply_reader *reader, const char *bytes, size_t length, double now);

/* Decides whether the request succeeded, and releases the reader. `broken` is why the transfer
 * didn't end properly, or NULL. The error is in the server's words, and not yet redacted. */
void reply_end(struct reply_reader *reader, long status, const char *broken, double now);

#endif
