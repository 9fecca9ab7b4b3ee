#include "collect/crew/wire.h"

#include "base/mem.h"
#include "read/json.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* srun passes on whole lines of up to 1024 bytes. */
enum { MOST_PIECE_BYTES = 900 };

bool wire_write_line(int descriptor, const char *line, size_t length) {
    struct text whole = {0};
    text_append(&whole, line, length);
    text_add_char(&whole, '\n');
    ssize_t written = 0;
    for (size_t at = 0; written >= 0 && at < whole.length; at += (size_t)written) {
        written = write(descriptor, whole.data + at, whole.length - at);
    }
    text_free(&whole);
    return written >= 0;
}

bool wire_say(size_t client, cJSON *message, struct error *error) {
    struct text json = {0};
    json_write(&json, message, 0);
    cJSON_Delete(message);
    bool ok = true;
    for (size_t at = 0; ok && at < json.length; at += MOST_PIECE_BYTES) {
        char *line =
            text_format("@%zu%c%.*s", client, json.length - at > MOST_PIECE_BYTES ? '+' : '.',
                        MOST_PIECE_BYTES, json.data + at);
        ok = wire_write_line(STDOUT_FILENO, line, strlen(line)) ||
             FAIL(error, "can't reach the benchdb that started this client: %s", strerror(errno));
        free(line);
    }
    text_free(&json);
    return ok;
}

bool wire_parse_piece(const char *line, size_t *client, const char **piece, bool *is_last) {
    size_t digits = *line == '@' ? strspn(line + 1, "0123456789") : 0;
    if (!digits || (line[1 + digits] != '+' && line[1 + digits] != '.')) {
        return false;
    }
    *client = strtoul(line + 1, NULL, 10);
    *is_last = line[1 + digits] == '.';
    *piece = line + digits + 2;
    return true;
}

cJSON *wire_message(const char *key, cJSON *value) {
    cJSON *message = cJSON_CreateObject();
    json_put(message, key, value);
    return message;
}

/* One list of a struct's numbers serves both ways: to write them, and to read them back. */
struct passage {
    cJSON *written;    /* the array, while writing */
    const cJSON *next; /* its next element, while reading */
};

static double pass(struct passage *passage, double value) {
    if (passage->written) {
        cJSON_AddItemToArray(passage->written, json_make_number(value));
        return value;
    }
    const cJSON *item = passage->next;
    passage->next = item ? item->next : NULL;
    return json_number(item);
}

#define PASS(passage, number) ((number) = pass(passage, number))
#define PASS_COUNT(passage, count)                                                                 \
    ((count) = (__typeof__(count))fmax(pass(passage, (double)(count)), 0))

static struct passage writing(cJSON *message) {
    return (struct passage){.written = cJSON_AddArrayToObject(message, "numbers")};
}

static struct passage reading(const cJSON *message) {
    return (struct passage){.next = json_at(message, "numbers/0")};
}

static void put_strings(cJSON *message, const char *key, const struct strings *strings) {
    cJSON *list = cJSON_AddArrayToObject(message, key);
    for (size_t i = 0; strings && i < strings->count; i++) {
        cJSON_AddItemToArray(list, cJSON_CreateString(strings->items[i]));
    }
}

static const cJSON *first_of(const cJSON *message, const char *key) {
    const cJSON *list = json_get(message, key);
    return list ? list->child : NULL;
}

/* A search's limits may have come from the warehouse. */
static void pass_slo(struct passage *passage, struct slo *slo) {
    PASS(passage, slo->ttft_ms);
    PASS(passage, slo->tpot_ms);
    PASS(passage, slo->e2e_ms);
    PASS(passage, slo->attainment);
}

cJSON *wire_from_workload(const struct workload *workload) {
    cJSON *message = cJSON_CreateObject();
    put_strings(message, "typed", &workload->typed);
    struct passage passage = writing(message);
    struct slo slo = workload->slo;
    pass_slo(&passage, &slo);
    return message;
}

bool wire_to_workload(const cJSON *message, struct workload *workload, struct error *error) {
    *workload = workload_defaults;
    bool ok = true;
    for (const cJSON *item = first_of(message, "typed"); ok && item; item = item->next) {
        const char *typed = json_string(item) ? item->valuestring : "";
        size_t length = strcspn(typed, "=");
        size_t index = 0;
        while (workload_key(index) && !text_span_in(typed, length, workload_key(index))) {
            index++;
        }
        ok = workload_key(index) && typed[length]
                 ? workload_set(workload, index, workload_key(index), typed + length + 1, error)
                 : FAIL(error, "this benchdb doesn't know the setting %.*s", (int)length, typed);
    }
    struct passage passage = reading(message);
    pass_slo(&passage, &workload->slo);
    return ok;
}

static void pass_run(struct passage *passage, struct client *client, struct order *order) {
    uint32_t salt[2] = {(uint32_t)(order->salt >> 32), (uint32_t)order->salt};
    PASS_COUNT(passage, salt[0]);
    PASS_COUNT(passage, salt[1]);
    order->salt = (uint64_t)salt[0] << 32 | salt[1];
    PASS(passage, order->level.concurrency);
    PASS(passage, order->level.rate);
    PASS(passage, order->seed);
    PASS_COUNT(passage, order->first_prompt);
    PASS(passage, client->engine.context);
    PASS_COUNT(passage, client->dialect.guard);
    PASS_COUNT(passage, client->dialect.endings);
    PASS_COUNT(passage, client->dialect.refused);
    PASS(passage, client->filler.fixed_tokens);
    PASS(passage, client->filler.tokens_per_piece);
    for (size_t i = 0; i < client->server_count; i++) {
        PASS_COUNT(passage, client->servers[i].under_v1);
    }
}

cJSON *wire_from_run(const struct client *client, const struct order *order) {
    cJSON *message = cJSON_CreateObject();
    put_strings(message, "urls", client->task.urls);
    put_strings(message, "env", client->task.env);
    cJSON_AddStringToObject(message, "model", client->dialect.model);
    cJSON_AddNumberToObject(message, "vocabulary", (double)client->filler.vocabulary);
    struct passage passage = writing(message);
    struct client own_client = *client;
    struct order own_order = *order;
    pass_run(&passage, &own_client, &own_order);
    return message;
}

static void take_strings(const cJSON *message, const char *key, struct strings *strings) {
    for (const cJSON *item = first_of(message, key); json_string(item); item = item->next) {
        strings_add(strings, item->valuestring);
    }
}

void wire_to_addresses(const cJSON *message, struct strings *urls, struct strings *env) {
    take_strings(message, "urls", urls);
    take_strings(message, "env", env);
}

void wire_to_run(const cJSON *message, struct client *client, struct order *order) {
    free(client->dialect.model);
    client->dialect.model = mem_strdup(json_string(json_get(message, "model")));
    filler_open(&client->filler, (size_t)fmax(json_number(json_get(message, "vocabulary")), 0));
    *order = (struct order){.name = "run"};
    struct passage passage = reading(message);
    pass_run(&passage, client, order);
}

static void pass_reply(struct passage *passage, struct reply *reply) {
    PASS(passage, reply->sent);
    PASS(passage, reply->ended);
    PASS(passage, reply->waited);
    PASS(passage, reply->idle);
    PASS(passage, reply->lag);
    PASS(passage, reply->input_tokens);
    PASS(passage, reply->output_tokens);
    PASS(passage, reply->cached_tokens);
    PASS_COUNT(passage, reply->status);
    PASS(passage, reply->timing.first_token);
    PASS(passage, reply->timing.last_token);
    PASS(passage, reply->timing.tpot);
    PASS_COUNT(passage, reply->timing.untimed);
    PASS_COUNT(passage, reply->timing.in_one_piece);
}

/* The gaps follow the rest, in the result file's unit of 0.1 microseconds, which keeps them short.
 */
static const double ticks_per_s = 1e7;

cJSON *wire_from_reply(const struct reply *reply, double start) {
    cJSON *message = cJSON_CreateObject();
    if (reply->error) {
        cJSON_AddStringToObject(message, "error", reply->error);
    }
    struct reply own = *reply;
    own.sent -= start;
    own.ended -= start;
    own.timing.first_token -= start;
    own.timing.last_token -= start;
    struct passage passage = writing(message);
    pass_reply(&passage, &own);
    for (size_t i = 0; i < reply->timing.gaps.count; i++) {
        pass(&passage, round(reply->timing.gaps.items[i] * ticks_per_s));
    }
    return message;
}

struct reply wire_to_reply(const cJSON *message) {
    const cJSON *error = json_get(message, "error");
    struct reply reply = {.error = cJSON_IsString(error) ? mem_strdup(error->valuestring) : NULL};
    struct passage passage = reading(message);
    pass_reply(&passage, &reply);
    while (passage.next) {
        double gap = pass(&passage, 0) / ticks_per_s;
        *LIST_PUSH(&reply.timing.gaps) = gap;
    }
    return reply;
}

static void pass_outcome(struct passage *passage, struct load_outcome *outcome) {
    PASS(passage, outcome->duration);
    PASS(passage, outcome->busy_share);
    PASS_COUNT(passage, outcome->conversations);
    PASS_COUNT(passage, outcome->stopped_early);
    for (enum tally i = 0; i < TALLY_COUNT; i++) {
        PASS(passage, outcome->tally[i]);
    }
}

cJSON *wire_from_outcome(const struct load_outcome *outcome) {
    cJSON *message = wire_message("replies", cJSON_CreateNumber((double)outcome->count));
    struct passage passage = writing(message);
    struct load_outcome own = *outcome;
    pass_outcome(&passage, &own);
    return message;
}

void wire_add_outcome(const cJSON *message, struct load_outcome *outcome) {
    struct load_outcome part = {0};
    struct passage passage = reading(message);
    pass_outcome(&passage, &part);
    outcome->duration = fmax(outcome->duration, part.duration);
    outcome->busy_share = fmax(outcome->busy_share, part.busy_share);
    outcome->conversations =
        part.conversations > outcome->conversations ? part.conversations : outcome->conversations;
    outcome->stopped_early |= part.stopped_early;
    for (enum tally i = 0; i < TALLY_COUNT; i++) {
        outcome->tally[i] += part.tally[i];
    }
}
