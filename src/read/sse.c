#include "read/sse.h"

#include <string.h>

static void dispatch(struct sse *sse) {
    if (sse->has_data) {
        struct sse_event event = {text_string(&sse->data), sse->data.length, sse->is_error,
                                  sse->is_named};
        sse->handle(sse->context, &event);
    }
    text_truncate(&sse->data, 0);
    sse->has_data = false;
    sse->is_error = false;
    sse->is_named = false;
}

static bool is_word(const char *bytes, size_t length, const char *word) {
    return length == strlen(word) && memcmp(bytes, word, length) == 0;
}

static void take_line(struct sse *sse) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    const char *line = text_string(&sse->line);
    const char *end = line + sse->line.length;
    if (!sse->past_first_line && text_starts_with(line, byte_order_mark)) {
        line += strlen(byte_order_mark);
    }
    sse->past_first_line = true;

    const char *colon = memchr(line, ':', (size_t)(end - line));
    size_t name_length = (size_t)((colon ? colon : end) - line);
    const char *value = colon ? colon + 1 + (colon[1] == ' ') : end;
    bool is_error_field = is_word(line, name_length, "error");
    if (line == end) {
        dispatch(sse);
    } else if (is_error_field || is_word(line, name_length, "data")) {
        text_append(&sse->data, "\n", sse->has_data);
        text_append(&sse->data, value, (size_t)(end - value));
        sse->has_data = true;
        sse->is_error |= is_error_field;
    } else if (is_word(line, name_length, "event")) {
        sse->is_error = is_word(value, (size_t)(end - value), "error");
        sse->is_named = value < end && !is_word(value, (size_t)(end - value), "message");
    }
    text_truncate(&sse->line, 0);
}

bool sse_feed(struct sse *sse, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        bool ends_crlf = sse->after_cr && bytes[at] == '\n';
        sse->after_cr = false;
        size_t stop = at;
        while (stop < length && bytes[stop] != '\n' && bytes[stop] != '\r') {
            stop++;
        }
        if (sse->data.length + sse->line.length + (stop - at) > SSE_MOST_EVENT_BYTES) {
            return false;
        }
        text_append(&sse->line, bytes + at, stop - at);
        if (stop < length && !ends_crlf) {
            sse->after_cr = bytes[stop] == '\r';
            take_line(sse);
        }
        at = stop + 1;
    }
    return true;
}

void sse_finish(struct sse *sse) {
    if (!sse->line.length) {
        dispatch(sse);
    }
}

void sse_free(struct sse *sse) {
    text_free(&sse->line);
    text_free(&sse->data);
}
