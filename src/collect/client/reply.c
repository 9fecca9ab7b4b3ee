#include "collect/client/reply.h"

#include "base/mem.h"
#include "base/redact.h"
#include "read/json.h"

#include <math.h>
#include <string.h>

enum { MOST_BODY_BYTES = 16 << 10 };

void reply_free(struct reply *reply) {
    free(reply->gaps.items);
    free(reply->error);
}

/* The first cause wins. */
static void fail(struct reply *reply, const char *cause) {
    if (!reply->error) {
        reply->error = mem_strdup(cause);
    }
}

static const char *message_in(const cJSON *value) {
    return json_string(json_at(value, "error/message|message|detail/0/msg|detail|error"));
}

static bool carries_token(const cJSON *choice) {
    static const char *const places[] = {"delta/content", "text", "delta/reasoning_content",
                                         "delta/reasoning", "delta/refusal"};
    for (size_t i = 0; i < COUNT(places); i++) {
        if (json_string(json_at(choice, places[i]))) {
            return true;
        }
    }
    return json_at(choice, "delta/tool_calls/0") != NULL;
}

static void take_count(double *count, const cJSON *value, const char *paths) {
    double number = json_number(json_at(value, paths));
    if (number >= 0) {
        *count = number;
    }
}

static void take_chunk(struct reply_reader *reader, const cJSON *chunk) {
    struct reply *reply = reader->reply;
    const cJSON *choice = json_at(chunk, "choices/0");
    if (carries_token(choice)) {
        if (isnan(reply->first_token)) {
            reply->first_token = reader->now;
        } else {
            *LIST_PUSH(&reply->gaps) = reader->now - reply->last_token;
        }
        reply->last_token = reader->now;
    }
    const char *finish = json_string(json_get(choice, "finish_reason"));
    reader->saw_finish |= finish != NULL;
    if (finish && text_in(finish, "abort error")) {
        fail(reply, "the server aborted the request");
    }
    if (json_get(chunk, "usage")) {
        take_count(&reply->input_tokens, chunk, "usage/prompt_tokens");
        take_count(&reply->output_tokens, chunk, "usage/completion_tokens");
        take_count(&reply->cached_tokens, chunk, "usage/prompt_tokens_details/cached_tokens");
    }
}

static void take_event(void *context, const struct sse_event *event) {
    struct reply_reader *reader = context;
    reader->saw_event = true;
    if (reader->saw_done || (!event->length && !event->is_error)) {
        return;
    }
    if (text_starts_with(event->data, "[DONE]")) {
        reader->saw_done = true;
        return;
    }
    cJSON *value = cJSON_ParseWithLength(event->data, event->length);
    if (event->is_error || json_get(value, "error") ||
        text_equal(json_string(json_get(value, "object")), "error")) {
        const char *message = message_in(value);
        fail(reader->reply, message ? message : event->data);
    } else if (cJSON_IsObject(value)) {
        take_chunk(reader, value);
    } else {
        fail(reader->reply, "an event of the stream is no JSON object");
    }
    cJSON_Delete(value);
}

void reply_begin(struct reply_reader *reader, struct reply *reply, double sent) {
    *reply = (struct reply){.sent = sent,
                            .first_token = NAN,
                            .last_token = NAN,
                            .input_tokens = NAN,
                            .output_tokens = NAN,
                            .cached_tokens = NAN};
    *reader =
        (struct reply_reader){.reply = reply, .sse = {.handle = take_event, .context = reader}};
}

bool reply_feed(struct reply_reader *reader, const char *bytes, size_t length, double now) {
    reader->now = now;
    if (!sse_feed(&reader->sse, bytes, length)) {
        fail(reader->reply, "an event of the stream is too large");
        return false;
    }
    if (!reader->saw_event && reader->body.length < MOST_BODY_BYTES) {
        text_append(&reader->body, bytes, length);
    }
    return true;
}

static void fail_with_status(struct reply_reader *reader, const cJSON *body) {
    struct reply *reply = reader->reply;
    const char *message = reply->error ? reply->error : message_in(body);
    message = message ? message : text_string(&reader->body);
    message += strspn(message, " \t\r\n");
    /* A page or a traceback is cut down first, or its telling line would displace the status. */
    char *line = strchr(message, '\n') || *message == '<' ? redact_error(message) : NULL;
    char *cause =
        text_format("HTTP %ld%s%s", reply->status, *message ? ": " : "", line ? line : message);
    free(line);
    free(reply->error);
    reply->error = cause;
}

void reply_end(struct reply_reader *reader, long status, const char *broken, double now) {
    struct reply *reply = reader->reply;
    reply->status = status;
    reply->ended = now;
    if (!broken && reader->sse.line.length && text_ends_with(reader->sse.line.data, "[DONE]")) {
        reply_feed(reader, "\n", 1, now);
    }
    sse_finish(&reader->sse);

    cJSON *body = reader->saw_event ? NULL : cJSON_Parse(text_string(&reader->body));
    /* Some servers send no [DONE]; their last words are the finish reason and the usage. */
    bool whole =
        reader->saw_done || (!broken && reader->saw_finish && !isnan(reply->output_tokens));
    if (status >= 300 || message_in(body)) {
        fail_with_status(reader, body);
    } else if (!whole) {
        fail(reply, broken              ? broken
                    : reader->saw_event ? "the stream was cut before its end"
                                        : "the reply is no event stream");
    }
    if (reply->output_tokens == 0 && !isnan(reply->first_token)) {
        reply->output_tokens = NAN; /* a placeholder, since tokens did come */
    }
    cJSON_Delete(body);
    sse_free(&reader->sse);
    text_free(&reader->body);
    reader->reply = NULL;
}
