/* Any bytes give the same events however they are split, and a reply can be read from them. */
#include "collect/client/reply.h"
#include "read/sse.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void keep_event(void *context, const struct sse_event *event) {
    text_addf(context, "%d %zu ", event->is_error, event->length);
    text_append(context, event->data, event->length + 1);
}

static bool read_events(const char *bytes, size_t size, size_t step, struct text *events) {
    struct sse sse = {.handle = keep_event, .context = events};
    bool ok = true;
    for (size_t at = 0; ok && at < size; at += step) {
        ok = sse_feed(&sse, bytes + at, size - at < step ? size - at : step);
    }
    sse_finish(&sse);
    sse_free(&sse);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *bytes = (const char *)data;
    struct text whole = {0};
    struct text split = {0};
    if (read_events(bytes, size, size, &whole) &&
        (!read_events(bytes, size, 1 + size % 7, &split) || whole.length != split.length ||
         memcmp(text_string(&whole), text_string(&split), whole.length) != 0)) {
        abort();
    }
    text_free(&whole);
    text_free(&split);

    struct reply reply;
    struct reply_reader reader;
    reply_begin(&reader, &reply, 0);
    bool read_all = reply_feed(&reader, bytes, size, 1);
    reply_end(&reader, size % 2 ? 200 : 500, read_all ? NULL : "too large", 2);
    reply_free(&reply);
    return 0;
}
