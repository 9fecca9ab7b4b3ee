#include "collect/client/reply.h"

#include "base/mem.h"
#include "base/redact.h"
#include "collect/client/batch_reply.h"
#include "read/json.h"

#include <math.h>
#include <string.h>

enum { MOST_BODY_BYTES = 16 << 10, MOST_SHAPE_BYTES = 1 << 10, MOST_BATCH_BYTES = 256 << 20 };

static const char whole_endings[] = "stop length tool_calls function_call eos eos_token "
                                    "stop_sequence end_turn max_tokens tool_use";

static const struct {
    const char *reasons;
    const char *cause;
} broken_endings[] = {
    {"abort aborted error cancelled canceled timeout insufficient_system_resource",
     "the server aborted the request"},
    {"content_filter content_filtered safety recitation sensitive guardrail_intervened",
     "the server's content filter cut the reply"},
};

/* Members of a delta, at any depth, that say something about the text and are none. */
static const char no_text[] = "role id type index format signature channel finish_reason";

void reply_free(struct reply *reply) {
    free(reply->timing.gaps.items);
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

/* Servers keep inventing members for tokens, so any text in a delta counts. */
static size_t text_bytes(const cJSON *node) {
    if (!node || (node->string && text_in(node->string, no_text))) {
        return 0;
    }
    size_t bytes = cJSON_IsString(node) ? strlen(node->valuestring) : 0;
    for (const cJSON *child = node->child; child; child = child->next) {
        bytes += text_bytes(child);
    }
    return bytes;
}

static void add_mark(struct reply_reader *reader, enum mark_kind kind, size_t bytes) {
    *LIST_PUSH(&reader->testimony.marks) = (struct mark){reader->now, (unsigned)bytes, kind};
    reader->text_events += bytes > 0;
    reader->reply->has_reasoning |= kind == MARK_THOUGHT;
}

/* Where the JSON string that starts at `at`, inside its quotes, ends. */
static const char *string_end(const char *at) {
    while (*at && *at != '"') {
        at += at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

/* `text` is the only member that differs between such events. */
static void learn_shape(struct shape *shape, const struct sse_event *event, const cJSON *text,
                        enum mark_kind kind) {
    char *key = text_format("\"%s\"", text->string);
    const char *at = strstr(event->data, key);
    if (at && !strstr(at + 1, key) && event->length < MOST_SHAPE_BYTES) {
        at += strlen(key) + strspn(at + strlen(key), ": ");
        if (*at == '"') {
            text_truncate(&shape->event, 0);
            text_append(&shape->event, event->data, event->length);
            shape->before = (size_t)(at + 1 - event->data);
            shape->after = event->length - (size_t)(string_end(at + 1) - event->data);
            shape->kind = kind;
        }
    }
    free(key);
}

/* The length of the event's text if the rest of it is as in the shape; else 0. */
static size_t text_in_shape(const struct shape *shape, const struct sse_event *event) {
    const struct text *known = &shape->event;
    if (!known->length || event->is_error || event->length <= shape->before + shape->after) {
        return 0;
    }
    const char *end = event->data + event->length - shape->after;
    bool fits = memcmp(event->data, known->data, shape->before) == 0 &&
                memcmp(end, known->data + known->length - shape->after, shape->after) == 0 &&
                string_end(event->data + shape->before) == end;
    return fits ? event->length - shape->before - shape->after : 0;
}

static void take_finish(struct reply_reader *reader, const char *reason) {
    reader->saw_finish = true;
    reader->odd_finish |= !text_in(reason, whole_endings);
    for (size_t i = 0; i < COUNT(broken_endings); i++) {
        if (text_in(reason, broken_endings[i].reasons)) {
            fail(reader->reply, broken_endings[i].cause);
        }
    }
}

/* `event` is NULL if the chunk holds more than this choice. */
static void take_choice(struct reply_reader *reader, const cJSON *choice,
                        const struct sse_event *event) {
    const cJSON *delta = json_get(choice, "delta");
    const cJSON *answer = json_at(choice, "delta/content|text");
    size_t answer_bytes = text_bytes(answer) + (json_at(delta, "tool_calls/0") != NULL);
    size_t bytes = text_bytes(delta) + text_bytes(json_get(choice, "text"));
    bytes = bytes > answer_bytes ? bytes : answer_bytes;
    const char *finish = json_string(json_get(choice, "finish_reason"));
    bool is_first_choice = !(json_number(json_get(choice, "index")) > 0);
    bool opens = !reader->saw_choice && json_get(delta, "role");
    if (!is_first_choice) {
        reader->testimony.other_events += bytes > 0;
    } else if (bytes) {
        enum mark_kind kind = answer_bytes ? MARK_ANSWER : MARK_THOUGHT;
        add_mark(reader, kind, bytes);
        const cJSON *text = answer_bytes ? answer : json_at(delta, "reasoning_content|reasoning");
        if (reader->expected.answer && json_string(answer)) {
            text_add(reader->expected.answer, answer->valuestring);
        }
        if (event && !finish && !reader->expected.answer && json_string(text) &&
            text_bytes(text) == bytes) {
            learn_shape(&reader->shape, event, text, kind);
        }
    } else if (!opens && !reader->saw_finish) {
        add_mark(reader, finish ? MARK_FINISH : MARK_BLANK, 0);
    }
    reader->saw_choice |= is_first_choice;
    if (finish) {
        take_finish(reader, finish);
    }
}

static void take_chunk(struct reply_reader *reader, const cJSON *chunk,
                       const struct sse_event *event) {
    const cJSON *choices = json_get(chunk, "choices");
    const cJSON *usage = json_at(chunk, "usage|choices/0/usage|x_groq/usage");
    const cJSON *first = cJSON_IsArray(choices) ? choices->child : NULL;
    bool had_text = reader->text_events > 0;
    for (const cJSON *choice = first; choice; choice = choice->next) {
        take_choice(reader, choice, usage || first->next ? NULL : event);
    }
    if (usage) {
        usage_read(&reader->usage, usage, (double)reader->text_events);
        if (reader->text_events && !had_text) {
            reader->testimony.first_tokens = reader->usage.output;
        }
    }
}

static void take_event(void *context, const struct sse_event *event) {
    struct reply_reader *reader = context;
    reader->saw_event = true;
    if (reader->saw_done || (!event->length && !event->is_error)) {
        return;
    }
    size_t bytes = text_in_shape(&reader->shape, event);
    if (bytes) {
        add_mark(reader, reader->shape.kind, bytes);
        return;
    }
    if (text_starts_with(event->data, "[DONE]")) {
        reader->saw_done = true;
        reader->reply->ended = reader->now.time;
        return;
    }
    cJSON *value = cJSON_ParseWithLength(event->data, event->length);
    if (event->is_error || json_get(value, "error") ||
        text_equal(json_string(json_get(value, "object")), "error")) {
        const char *message = message_in(value);
        fail(reader->reply, message ? message : event->data);
    } else if (cJSON_IsObject(value)) {
        take_chunk(reader, value, event);
    } else if (!event->is_named) { /* such as a ping, which is no part of the reply */
        fail(reader->reply, "an event of the stream is no JSON object");
    }
    cJSON_Delete(value);
}

void reply_begin(struct reply_reader *reader, struct reply *reply, double sent) {
    *reply = (struct reply){.sent = sent,
                            .waited = NAN,
                            .timing = {.first_token = NAN, .last_token = NAN, .tpot = NAN},
                            .input_tokens = NAN,
                            .output_tokens = NAN,
                            .cached_tokens = NAN};
    *reader = (struct reply_reader){.reply = reply,
                                    .sse = {.handle = take_event, .context = reader},
                                    .usage = usage_unknown,
                                    .testimony = {.first_tokens = NAN}};
}

static bool is_stream(const struct reply_reader *reader) {
    return !reader->expected.api || api_streams(reader->expected.api);
}

bool reply_feed_at(struct reply_reader *reader, const char *bytes, size_t length,
                   struct moment at) {
    reader->now = at;
    if (is_stream(reader) ? !sse_feed(&reader->sse, bytes, length)
                          : reader->body.length > MOST_BATCH_BYTES) {
        fail(reader->reply,
             is_stream(reader) ? "an event of the stream is too large" : "the reply is too large");
        return false;
    }
    if (!is_stream(reader) || (!reader->saw_event && reader->body.length < MOST_BODY_BYTES)) {
        text_append(&reader->body, bytes, length);
    }
    return true;
}

bool reply_feed(struct reply_reader *reader, const char *bytes, size_t length, double now) {
    return reply_feed_at(reader, bytes, length, (struct moment){now, 0, true});
}

static void fail_with_status(struct reply_reader *reader, const cJSON *body) {
    struct reply *reply = reader->reply;
    const char *message = reply->error ? reply->error : message_in(body);
    message = message ? message : text_string(&reader->body);
    message += strspn(message, " \t\r\n");
    /* A page or a traceback is cut down first, or its telling line would displace the status. */
    char *line = strchr(message, '\n') || *message == '<' ? redact_error(message) : NULL;
    const char *member = json_string(json_at(body, "error/param|detail/0/loc/1"));
    member = member && !strstr(message, member) ? member : NULL;
    char *cause = text_format("HTTP %ld%s%s%s%s", reply->status, member ? " for " : "",
                              member ? member : "", *message ? ": " : "", line ? line : message);
    free(line);
    free(reply->error);
    reply->error = cause;
}

static void end_batch(struct reply_reader *reader, const char *broken) {
    struct reply *reply = reader->reply;
    struct error fault = {0};
    if (broken || !batch_reply_read(reader->expected.api, &reader->body, reader->expected.texts,
                                    &reply->input_tokens, &fault)) {
        fail(reply, broken ? broken : fault.message);
    }
    reply->timing.last_token = reader->now.time;
    reply->timing.lag = reader->now.stamped ? 0 : reader->now.slack;
}

static void end_stream(struct reply_reader *reader, const char *broken) {
    struct reply *reply = reader->reply;
    const struct usage *usage = &reader->usage;
    reply->endings =
        (reader->saw_finish ? ENDING_REASON : 0U) | (isnan(usage->output) ? 0U : ENDING_USAGE);
    /* Some servers send no [DONE]; their last words are the finish reason and the usage. */
    if (!reader->saw_done && (broken || reply->endings != (ENDING_REASON | ENDING_USAGE))) {
        fail(reply, broken              ? broken
                    : reader->saw_event ? "the stream was cut before its end"
                                        : "the reply is no event stream");
    }
    double wanted = reader->expected.wanted_tokens;
    if (reader->odd_finish && usage->output < wanted) {
        fail(reply, "the server ended the reply early, for an unknown reason");
    }
    /* A proxy may add [DONE] to a stream that broke off. */
    if (reader->expected.endings & ~reply->endings &&
        fmax(usage->output, (double)reader->text_events) < wanted) {
        fail(reply, "the stream was cut: it is short, and lacks the server's usual ending");
    }
    reply->input_tokens = usage->input;
    reply->cached_tokens = usage->cached;
    /* A count of 0 is a placeholder, if tokens did come. */
    reply->output_tokens = usage->output == 0 && reader->text_events ? NAN : usage->output;
    reply->has_reasoning |= usage->reasoning > 0;
    reader->testimony.sent = reply->sent;
    reader->testimony.tokens = usage->output;
    reader->testimony.reasoning_tokens = usage->reasoning;
    reply->timing = timing_judge(&reader->testimony);
}

void reply_end(struct reply_reader *reader, long status, const char *broken, double now) {
    struct reply *reply = reader->reply;
    reply->status = status;
    if (!broken && reader->sse.line.length && text_ends_with(reader->sse.line.data, "[DONE]")) {
        reply_feed_at(reader, "\n", 1, reader->now);
    }
    sse_finish(&reader->sse);
    if (!reader->saw_done) {
        reply->ended = !broken && reader->now.time > 0 ? reader->now.time : now;
    }
    bool may_be_error =
        !reader->saw_event && (status >= 300 || reader->body.length < MOST_BODY_BYTES);
    cJSON *body = may_be_error ? cJSON_Parse(text_string(&reader->body)) : NULL;
    if (status >= 300 || message_in(body)) {
        fail_with_status(reader, body);
    }
    (is_stream(reader) ? end_stream : end_batch)(reader, broken);
    reply->lag += reply->timing.lag;
    cJSON_Delete(body);
    free(reader->testimony.marks.items);
    text_free(&reader->shape.event);
    sse_free(&reader->sse);
    text_free(&reader->body);
    reader->reply = NULL;
}
