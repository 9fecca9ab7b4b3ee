/* Server-sent events out of a byte stream that may be split anywhere. Lines end in LF, CRLF or CR,
 * comments and unknown fields are passed over, and the data lines of one event are joined by LF. */
#ifndef BENCHDB_READ_SSE_H
#define BENCHDB_READ_SSE_H

#include "base/text.h"

enum { SSE_MOST_EVENT_BYTES = 4 << 20 };

struct sse_event {
    const char *data; /* NUL-terminated, and valid during the call only */
    size_t length;
    bool is_error; /* `event: error`, or the `error:` field that llama.cpp once sent for `data:` */
    bool is_named; /* it has an `event:` other than "message" */
};

/* Start with {.handle = ..., .context = ...}. */
struct sse {
    void (*handle)(void *context, const struct sse_event *event);
    void *context;
    struct text line;
    struct text data;
    bool has_data;
    bool is_error;
    bool is_named;
    bool after_cr;
    bool past_first_line;
};

/* Calls `handle` for each event that these bytes complete. False once an event is too large. */
bool sse_feed(struct sse *sse, const char *bytes, size_t length);

/* At the end of the stream: hands over a last event that lacks only its blank line. */
void sse_finish(struct sse *sse);
void sse_free(struct sse *sse);

#endif
