#include "collect/client/client.h"

#include "base/mem.h"
#include "collect/client/record.h"
#include "collect/client/trial.h"
#include "collect/interrupt.h"
#include "read/json.h"

#include <math.h>

enum { ANSWER_TIMEOUT_S = 15, PLAIN_TOKENS_FOR_A_FILE = 256 };

/* The extra body overrules the flag in each request, so it does in the record too. */
static char *named_model(const struct workload *workload) {
    cJSON *extra = workload->extra_body ? cJSON_Parse(workload->extra_body) : NULL;
    const char *own = json_string(json_get(extra, "model"));
    char *model = mem_strdup(own ? own : workload->model);
    cJSON_Delete(extra);
    return model;
}

void client_identify(cJSON *identity, const char *url, const struct strings *env,
                     const struct workload *workload) {
    char *named = named_model(workload);
    struct endpoint endpoint = {0};
    struct models models = {0};
    struct error ignored = {0};
    bool answers =
        url &&
        endpoint_open(&endpoint, url, (struct access){env, &workload->headers, false}, &ignored) &&
        models_ask(&models, &endpoint, &ignored);
    const char *model = named ? named : models.first;
    if (model) {
        char *plain = model_plain_name(model);
        cJSON_AddStringToObject(identity, "model", plain);
        free(plain);
    }
    if (model && answers) {
        struct engine engine = engine_ask(&endpoint, &models, model);
        engine_add_labels(&engine, identity);
    }
    models_free(&models);
    endpoint_close(&endpoint);
    free(named);
}

bool client_open(struct client *client, struct assignment task, struct error *error) {
    const struct workload *workload = task.workload;
    *client = (struct client){
        .task = task,
        .servers = mem_zeroed(task.urls->count, sizeof *client->servers),
        .server_count = task.urls->count,
        .dialect = {.model = named_model(workload),
                    .api = workload_api(workload),
                    .extra = workload->extra_body ? cJSON_Parse(workload->extra_body) : NULL},
        .cursor = {.dataset = task.dataset},
        .plain = workload_defaults};
    client->plain.isl = task.dataset ? PLAIN_TOKENS_FOR_A_FILE : workload->isl;
    client->plain.stddev = workload->stddev;
    client->plain.osl = workload->osl;
    client->plain.endpoint = workload->endpoint;
    client->plain.batch_size = workload->batch_size;
    client->plain.images = workload->images;
    client->plain.image_size = workload->image_size;
    bool ok = true;
    for (size_t i = 0; ok && i < client->server_count; i++) {
        ok = endpoint_open(&client->servers[i], task.urls->items[i],
                           (struct access){task.env, &workload->headers, false}, error);
    }
    return ok;
}

void client_close(struct client *client) {
    for (size_t i = 0; i < client->server_count; i++) {
        endpoint_close(&client->servers[i]);
    }
    free(client->servers);
    filler_close(&client->filler);
    dataset_cursor_close(&client->cursor);
    free(client->dialect.model);
    cJSON_Delete(client->dialect.extra);
    *client = (struct client){0};
}

static const struct reply *first_failure(const struct load_outcome *outcome) {
    const struct reply *reply = outcome->replies;
    while (!reply->error) {
        reply++;
    }
    return reply;
}

/* Failures under load are a finding. A server that is down measures nothing. */
static bool check_failures(const struct client *client, const char *name,
                           const struct load_outcome *outcome, struct error *error) {
    if (!outcome->failed) {
        return outcome->count || FAIL(error, "%s: no request was due within the duration", name);
    }
    const struct workload *workload = client->task.workload;
    const struct reply *first = first_failure(outcome);
    bool is_overload = workload->search && (first->status / 100 != 4 || first->status == 429);
    if (outcome->failed == outcome->count && !is_overload) {
        return FAIL(error, "%s: every request to %s failed; the first: %s%s", name,
                    client->servers->shown, first->error, trial_advice(first->status));
    }
    double patience_s = fmax(workload->timeout, ANSWER_TIMEOUT_S); /* it may be swamped */
    for (size_t i = 0; i < client->server_count; i++) {
        struct error gone = {0};
        if (!endpoint_get(&client->servers[i], "models", patience_s, NULL, &gone)) {
            return FAIL(error, "%s: the server went away during the run (%s)", name, gone.message);
        }
    }
    attempt_note(client->task.attempt, "%s: %zu of %zu requests failed; the first: %s", name,
                 outcome->failed, outcome->count, first->error);
    return true;
}

static bool warm_up(const struct client *client, struct pool *pool, const struct order *order,
                    struct share share, struct error *error) {
    const struct workload *workload = client->task.workload;
    char *label = text_format("%s, warming up", order->name);
    double connections = fmax(order->level.concurrency + ceil(order->level.rate), 1);
    connections =
        workload->max_concurrency > 0 ? fmin(connections, workload->max_concurrency) : connections;
    struct load load = {.schedule =
                            schedule_plain(connections, workload_warmups(workload, order->level)),
                        .share = share,
                        .label = label};
    struct load_outcome outcome;
    bool ok = trial_send(client, pool, load, &client->plain, 0, &outcome, error);
    load_outcome_free(&outcome);
    free(label);
    return ok;
}

static bool send_load(struct client *client, struct pool *pool, const struct order *order,
                      struct share share, struct gate gate, struct load_outcome *outcome,
                      struct error *error) {
    const struct workload *workload = client->task.workload;
    const struct dataset *dataset = client->task.dataset;
    struct source source = {.workload = workload,
                            .dialect = &client->dialect,
                            .filler = &client->filler,
                            .cursor = dataset ? &client->cursor : NULL,
                            .servers = client->server_count,
                            .seed = (uint64_t)order->seed,
                            .salt = order->salt,
                            .first_prompt = order->first_prompt};
    source_open(&source);
    struct load load = {.source = &source,
                        .schedule =
                            schedule_of(workload, order->level, source.seed,
                                        source_mean_turns(&source), dataset ? dataset->count : 0),
                        .share = share,
                        .gate = gate,
                        .servers = client->servers,
                        .context = client->engine.context,
                        .slo = workload->search ? &workload->slo : NULL,
                        .attempt = client->task.attempt,
                        .label = order->name};
    bool ok = load_run(&load, pool, outcome, error);
    source_close(&source);
    return ok;
}

bool client_send(struct client *client, const struct order *order, struct share share,
                 struct gate gate, struct load_outcome *outcome, struct error *error) {
    *outcome = (struct load_outcome){0};
    bool ok = !client->task.dataset || dataset_seek(&client->cursor, order->first_prompt, error);
    struct pool *pool = ok ? trial_open_pool(client, error) : NULL;
    ok = pool && warm_up(client, pool, order, share, error) &&
         send_load(client, pool, order, share, gate, outcome, error);
    pool_close(pool);
    return ok;
}

cJSON *client_conclude(const struct client *client, const struct order *order,
                       struct load_outcome *outcome, struct error *error) {
    bool cut_short = error_is_set(error) && interrupt_count() &&
                     client->task.workload->duration > 0 && outcome->count > outcome->failed;
    bool ok = !error_is_set(error) && check_failures(client, order->name, outcome, error);
    cJSON *record = ok || cut_short ? record_make(client, order, outcome) : NULL;
    if (cut_short) {
        cJSON_AddNumberToObject(record, "cut_short", 1);
        json_put(cJSON_GetObjectItemCaseSensitive(record, "variant"), "cut_short",
                 cJSON_CreateNumber(1));
    }
    return record;
}
