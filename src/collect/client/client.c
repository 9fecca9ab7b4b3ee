#include "collect/client/client.h"

#include "base/mem.h"
#include "collect/client/random.h"
#include "collect/client/result.h"
#include "read/json.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum {
    ANSWER_TIMEOUT_S = 15,
    USUAL_VOCABULARY = 32000, /* the smallest among common models */
    PROBE_TRIES = 3,
    PROBE_OUTPUT_TOKENS = 16,
    NOTICEABLE_LAG_MS = 5,
};

/* The entries of /v1/models; NULL if there is no such list. `status` is 0 if nothing answers. */
static cJSON *list_models(const struct endpoint *endpoint, long *status, struct error *error) {
    struct text body = {0};
    *status = endpoint_get(endpoint, "/v1/models", ANSWER_TIMEOUT_S, &body, error);
    cJSON *answer = *status == 200 ? cJSON_Parse(text_string(&body)) : NULL;
    cJSON *models = cJSON_DetachItemFromObjectCaseSensitive(answer, "data");
    cJSON_Delete(answer);
    text_free(&body);
    return models;
}

static char *first_model(const cJSON *models) {
    return mem_strdup(json_string(json_at(models, "0/id")));
}

char *client_default_model(const char *url) {
    struct endpoint endpoint;
    struct error ignored = {0};
    long status;
    cJSON *models =
        endpoint_open(&endpoint, url, &ignored) ? list_models(&endpoint, &status, &ignored) : NULL;
    char *model = first_model(models);
    cJSON_Delete(models);
    endpoint_close(&endpoint);
    return model;
}

static const char *key_advice(long status) {
    return status == 401 || status == 403 ? "; the key comes from $OPENAI_API_KEY" : "";
}

/* Also gives the size of the model's vocabulary, which llama.cpp tells. */
static bool choose_model(struct client *client, size_t *vocabulary, struct error *error) {
    long status;
    cJSON *models = list_models(&client->endpoint, &status, error);
    const char *wanted = client->workload->model;
    client->model = wanted ? mem_strdup(wanted) : first_model(models);
    double size = json_number(json_at(models, "0/meta/n_vocab"));
    *vocabulary = size >= 2 && size < USUAL_VOCABULARY ? (size_t)size : USUAL_VOCABULARY;
    cJSON_Delete(models);
    return status &&
           (client->model ||
            FAIL(error, "%s/v1/models names no model (HTTP %ld)%s", client->endpoint.shown, status,
                 *key_advice(status) ? key_advice(status) : "; give --model"));
}

struct probe {
    size_t pieces;
    double tokens; /* as the server counted them; NaN if it didn't */
    long status;
};

/* Sends one request, again if it fails in a way that may pass. */
static bool send_probe(struct client *client, struct probe *probe, struct error *error) {
    struct load load = {.level = {.concurrency = 1},
                        .count = 1,
                        .pieces = &probe->pieces,
                        .prompts = &client->prompts,
                        .label = "trial request"};
    prompts_ask_for(&client->prompts, fmin(client->workload->osl, PROBE_OUTPUT_TOKENS));
    struct pool *pool = pool_open(&client->endpoint, client->workload, client->attempt, error);
    bool ok = false;
    for (int tries = 1; pool && !ok && !error_is_set(error); tries++) {
        struct load_outcome outcome;
        if (pool_run(pool, &load, &outcome, error)) {
            const struct reply *reply = outcome.replies;
            ok = !reply->error;
            probe->status = reply->status;
            probe->tokens = reply->input_tokens > 0 ? reply->input_tokens : NAN;
            if (!ok && (tries == PROBE_TRIES || reply->status / 100 == 4 ||
                        text_starts_with(reply->error, "timed out"))) {
                error_set(error, 0, "a trial request to %s failed: %s%s", client->endpoint.shown,
                          reply->error, key_advice(reply->status));
            }
        }
        load_outcome_free(&outcome);
    }
    pool_close(pool);
    prompts_ask_for(&client->prompts, client->workload->osl);
    return ok;
}

static size_t pieces_for(const struct client *client, double tokens) {
    double pieces = round((tokens - client->fixed_tokens) / client->tokens_per_piece);
    return (size_t)fmax(pieces, client->prompts.as_ids ? 1 : PROMPTS_COUNTING_PIECES);
}

/* Draws the line through two probes, or through one at the present slope. */
static void fit(struct client *client, const struct probe *small, const struct probe *large) {
    double slope = (large->tokens - small->tokens) / (double)(large->pieces - small->pieces);
    if (slope > 0 && isfinite(slope)) {
        client->tokens_per_piece = slope;
    }
    if (!isnan(small->tokens)) {
        client->fixed_tokens = small->tokens - (double)small->pieces * client->tokens_per_piece;
    }
}

/* The last probe stays well short of the full length, which a rough slope could overshoot. */
static bool calibrate_words(struct client *client, struct probe *small, struct error *error) {
    prompts_open(&client->prompts, client->workload, client->model, 0);
    *small = (struct probe){.pieces = PROMPTS_COUNTING_PIECES};
    struct probe large = {.pieces = 4 * small->pieces};
    if (!send_probe(client, small, error) || !send_probe(client, &large, error)) {
        return false;
    }
    fit(client, small, &large);
    size_t half = pieces_for(client, client->workload->isl) / 2;
    if (half <= large.pieces || isnan(large.tokens)) {
        return true;
    }
    large.pieces = half;
    bool ok = send_probe(client, &large, error);
    fit(client, small, &large);
    return ok;
}

static bool calibrate(struct client *client, size_t vocabulary, struct probe *probe,
                      struct error *error) {
    if (text_equal(client->workload->endpoint, "chat")) {
        return calibrate_words(client, probe, error);
    }
    prompts_open(&client->prompts, client->workload, client->model, vocabulary);
    *probe = (struct probe){.pieces = (size_t)client->workload->isl};
    struct error refusal = {0};
    if (send_probe(client, probe, &refusal)) {
        fit(client, probe, probe);
        return true;
    }
    if (probe->status != 400 && probe->status != 422 && probe->status != 500) {
        return FAIL(error, "%s", refusal.message);
    }
    /* If words of the same length pass, it was the ids that the server refused. */
    prompts_close(&client->prompts);
    if (!calibrate_words(client, probe, error) ||
        !send_probe(client, &(struct probe){.pieces = pieces_for(client, client->workload->isl)},
                    error)) {
        return false;
    }
    attempt_note(client->attempt, "the server refuses token ids, so prompts are words");
    return true;
}

bool client_open(struct client *client, const char *url, const struct workload *workload,
                 const struct attempt *attempt, struct error *error) {
    *client = (struct client){.workload = workload, .attempt = attempt, .tokens_per_piece = 1};
    size_t vocabulary;
    struct probe probe;
    if (!endpoint_open(&client->endpoint, url, error) ||
        !choose_model(client, &vocabulary, error) ||
        !calibrate(client, vocabulary, &probe, error)) {
        return false;
    }
    double shortest =
        client->fixed_tokens + (double)pieces_for(client, 0) * client->tokens_per_piece;
    if (isnan(probe.tokens)) {
        attempt_note(attempt, "the server reports no usage, so token counts, token throughput and "
                              "TPOT will be unknown");
    } else if (round(shortest) > workload->isl) {
        attempt_note(attempt,
                     "prompts will have %.0f tokens, not %.0f, since the server adds %.0f to each; "
                     "the completions endpoint has no template",
                     shortest, workload->isl, client->fixed_tokens);
    }
    return true;
}

void client_close(struct client *client) {
    prompts_close(&client->prompts);
    endpoint_close(&client->endpoint);
    free(client->model);
}

static bool send_load(struct client *client, struct pool *pool, struct load load,
                      struct load_outcome *outcome, struct error *error) {
    const struct workload *workload = client->workload;
    size_t *pieces = mem_zeroed(load.count, sizeof *pieces);
    uint64_t random = ~load.seed; /* apart from the arrival times */
    for (size_t i = 0; i < load.count; i++) {
        pieces[i] = pieces_for(client, workload->isl + workload->stddev * random_normal(&random));
    }
    load.pieces = pieces;
    load.prompts = &client->prompts;
    bool ok = pool_run(pool, &load, outcome, error);
    free(pieces);
    return ok;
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
        return true;
    }
    const struct reply *first = first_failure(outcome);
    if (outcome->failed == outcome->count) {
        return FAIL(error, "%s: every request to %s failed; the first: %s%s", name,
                    client->endpoint.shown, first->error, key_advice(first->status));
    }
    struct error gone = {0};
    double patience_s = fmax(client->workload->timeout, ANSWER_TIMEOUT_S); /* it may be swamped */
    if (!endpoint_get(&client->endpoint, "/v1/models", patience_s, NULL, &gone)) {
        return FAIL(error, "%s: the server went away during the run (%s)", name, gone.message);
    }
    attempt_note(client->attempt, "%s: %zu of %zu requests failed; the first: %s", name,
                 outcome->failed, outcome->count, first->error);
    return true;
}

static void add_variant(cJSON *record, const struct client *client) {
    const struct workload *workload = client->workload;
    cJSON *variant = cJSON_AddObjectToObject(record, "variant");
    if (!text_equal(workload->endpoint, workload_defaults.endpoint)) {
        cJSON_AddStringToObject(variant, "endpoint", workload->endpoint);
        if (!client->prompts.as_ids) {
            cJSON_AddStringToObject(variant, "input", "words");
        }
    }
    if (workload->stddev > 0) {
        cJSON_AddNumberToObject(variant, "stddev", workload->stddev);
    }
    if (workload->extra_body) { /* a digest, since it may hold anything */
        char *digest =
            text_format("x%08x", XXH32(workload->extra_body, strlen(workload->extra_body), 0));
        cJSON_AddStringToObject(variant, "extra_body", digest);
        free(digest);
    }
}

static cJSON *make_record(const struct client *client, const struct load *load,
                          const struct load_outcome *outcome) {
    struct level level = load->level;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "tool", "benchdb");
    cJSON_AddStringToObject(record, "tool_version", BENCHDB_VERSION);
    cJSON_AddStringToObject(record, "model_id", client->model);
    cJSON_AddStringToObject(record, "dataset_name", "random");
    cJSON_AddNumberToObject(record, "random_input_len", client->workload->isl);
    cJSON_AddNumberToObject(record, "random_output_len", client->workload->osl);
    json_put(record, "max_concurrency", json_make_number(level.rate > 0 ? NAN : level.concurrency));
    json_put(record, "request_rate", json_make_number(level.rate > 0 ? level.rate : NAN));
    cJSON_AddNumberToObject(record, "seed", (double)load->seed);
    add_variant(record, client);
    result_summarize(record, outcome);
    result_add_requests(record, outcome);
    return record;
}

cJSON *client_measure(struct client *client, const char *name, struct level level, double seed,
                      struct error *error) {
    char *warming = text_format("%s, warming up", name);
    struct load warmup = {.level = {.concurrency = level.concurrency + ceil(level.rate)},
                          .count = workload_warmups(client->workload, level),
                          .label = warming};
    struct load load = {.level = level,
                        .seed = (uint64_t)seed,
                        .count = workload_requests(client->workload, level),
                        .label = name};
    struct load_outcome outcome = {0};
    struct pool *pool = pool_open(&client->endpoint, client->workload, client->attempt, error);
    bool ok = pool && send_load(client, pool, warmup, &outcome, error);
    load_outcome_free(&outcome);
    ok = ok && send_load(client, pool, load, &outcome, error);
    pool_close(pool);
    ok = ok && check_failures(client, name, &outcome, error);
    cJSON *record = ok ? make_record(client, &load, &outcome) : NULL;
    load_outcome_free(&outcome);
    free(warming);
    return record;
}

static double number_in(const cJSON *record, const char *key) {
    return json_number(json_get(record, key));
}

void client_warn(const struct client *client, const cJSON *record) {
    const struct attempt *attempt = client->attempt;
    double lag_ms = number_in(record, "client_lag_p99_ms");
    if (lag_ms > NOTICEABLE_LAG_MS) {
        attempt_note(
            attempt,
            "the client fell behind by %.1f ms (p99; median %.1f ms) while using %.0f%% of "
            "a core, which is part of these latencies; give it an idle core",
            lag_ms, number_in(record, "client_lag_median_ms"),
            100 * number_in(record, "client_cpu_share"));
    }
    double mean_output = number_in(record, "total_output_tokens") / number_in(record, "completed");
    if (mean_output < 0.9 * client->workload->osl) {
        attempt_note(attempt,
                     "replies had %.1f tokens on average, not %.0f; the server's context may be "
                     "too short, or it may not know ignore_eos",
                     mean_output, client->workload->osl);
    }
    if (number_in(record, "num_prompts") < number_in(record, "max_concurrency")) {
        attempt_note(attempt, "%.0f requests can't fill a concurrency of %.0f",
                     number_in(record, "num_prompts"), number_in(record, "max_concurrency"));
    }
}
