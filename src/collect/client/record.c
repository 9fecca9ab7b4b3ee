#include "collect/client/record.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/redact.h"
#include "collect/client/image.h"
#include "collect/client/result.h"
#include "read/json.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

static void put_number(void *object, const char *key, double value) {
    json_put(object, key, json_make_number(value));
}

/* Leaves out a 0. */
static void put_count(cJSON *record, const char *key, double count) {
    if (count > 0) {
        put_number(record, key, count);
    }
}

static void put_digest(cJSON *object, const char *key, uint32_t hash) {
    char *digest = text_format("x%08x", hash);
    cJSON_AddStringToObject(object, key, digest);
    free(digest);
}

/* A header may choose a route or a priority. A credential doesn't, and it changes. */
static uint32_t digest_headers(const struct strings *headers) {
    uint32_t sum = 0;
    for (size_t i = 0; i < headers->count; i++) {
        const char *header = headers->items[i];
        char *name = mem_strndup(header, strcspn(header, ":"));
        sum += redact_is_private(name) ? 0 : XXH32(header, strlen(header), 0);
        free(name);
    }
    return sum;
}

void record_add_variant(cJSON *variant, const struct workload *workload,
                        const struct dataset *dataset, size_t servers) {
    workload_each_variant(workload, put_number, variant);
    if (dataset) {
        put_digest(variant, "file_digest", dataset->digest);
    }
    if (workload->trace_time_unit) {
        cJSON_AddStringToObject(variant, "time_unit", workload->trace_time_unit);
    }
    if (workload->images > 0) {
        struct image_size size = {0};
        image_size_parse(workload->image_size, &size);
        char *text = text_format("%ux%u", size.width, size.height);
        cJSON_AddStringToObject(variant, "image_size", text);
        free(text);
    }
    if (servers > 1) {
        put_number(variant, "replicas", (double)servers);
    }
    if (digest_headers(&workload->headers)) {
        put_digest(variant, "sent_with", digest_headers(&workload->headers));
    }
}

static cJSON *make_variant(const struct client *client) {
    const struct workload *workload = client->task.workload;
    const struct dataset *dataset = client->task.dataset;
    cJSON *variant = cJSON_CreateObject();
    const struct api *api = client->dialect.api;
    if (api->variant) {
        cJSON_AddStringToObject(variant, "endpoint", api->variant);
    }
    if (api == &api_completions && !client->filler.as_ids && !(dataset && dataset->has_text)) {
        cJSON_AddStringToObject(variant, "input", "words");
    }
    record_add_variant(variant, workload, dataset, client->server_count);
    if (workload->extra_body) {
        put_digest(variant, "extra_body",
                   XXH32(workload->extra_body, strlen(workload->extra_body), 0));
    }
    char *left_out = body_left_out(&client->dialect, "+");
    if (*left_out) {
        cJSON_AddStringToObject(variant, "without", left_out);
    }
    free(left_out);
    return variant;
}

/* A server that doesn't say how much it took from its cache may have taken everything, unless it
 * heeds the guard or is new. */
static void add_cache_doubts(cJSON *record, const struct client *client, size_t reused) {
    if (client->engine.heeds_guard && body_guards_cache(&client->dialect) &&
        api_streams(client->dialect.api)) {
        return;
    }
    put_count(record, "reused_prompts", (double)reused);
    put_count(record, "cache_unknown",
              !client->task.just_started && !json_get(record, "total_cached_tokens"));
}

static void add_dataset(cJSON *record, const struct client *client, const struct order *order,
                        const struct load_outcome *outcome) {
    const struct workload *workload = client->task.workload;
    const struct dataset *dataset = client->task.dataset;
    cJSON_AddStringToObject(record, "dataset_name",
                            dataset ? path_name(workload_file(workload)) : "random");
    bool has_one_osl =
        api_streams(client->dialect.api) && (!dataset || dataset_has_one_osl(dataset));
    if (!dataset) {
        put_number(record, "random_input_len", workload->isl * workload->batch_size);
    }
    if (has_one_osl) {
        put_number(record, "random_output_len", workload->osl);
    }
    if (!dataset) {
        return;
    }
    if (has_one_osl) {
        put_number(record, "sharegpt_output_len", workload->osl); /* SGLang's key, for any file */
    }
    size_t used = outcome->conversations * source_entries_each(workload);
    size_t end = order->first_prompt + used;
    put_number(record, "first_prompt", (double)order->first_prompt);
    put_number(record, "prompts_used", (double)used);
    if (dataset->has_text) { /* a trace's filler is new in every run */
        size_t past_end = end > dataset->count ? end - dataset->count : 0;
        add_cache_doubts(record, client, past_end < used ? past_end : used);
    }
}

static double number_in(const cJSON *record, const char *key) {
    return json_number(json_get(record, key));
}

/* Of the input, what a prefix cache is meant to serve: what the prompts share, and the template. */
static double shared_share(const struct client *client, const cJSON *record,
                           const struct load_outcome *outcome) {
    double mean_input = number_in(record, "total_input_tokens") / number_in(record, "completed");
    double template = fmin(fmax(client->filler.fixed_tokens / mean_input, 0), 1);
    double share = template + (1 - template) * outcome->tally[TALLY_SHARED_BYTES] /
                                  outcome->tally[TALLY_PROMPT_BYTES];
    return round(share * 1000) / 1000;
}

cJSON *record_make(const struct client *client, const struct order *order,
                   struct load_outcome *outcome) {
    struct level level = order->level;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "tool", "benchdb");
    cJSON_AddStringToObject(record, "tool_version", BENCHDB_VERSION);
    char *model = model_plain_name(client->dialect.model);
    cJSON_AddStringToObject(record, "model_id", model);
    free(model);
    engine_add_labels(&client->engine, record);
    put_count(record, "context_length", client->engine.context);
    double slots = level.concurrency + client->task.workload->max_concurrency;
    put_number(record, "max_concurrency", slots > 0 ? slots : NAN);
    json_put(record, "request_rate",
             level.concurrency + level.rate == 0
                 ? cJSON_CreateString("trace")
                 : json_make_number(level.rate > 0 ? level.rate : NAN));
    put_number(record, "seed", order->seed);
    json_put(record, "variant", make_variant(client));
    result_summarize(record, outcome, client->dialect.api);
    add_dataset(record, client, order, outcome);
    put_number(record, "shared_input_share", shared_share(client, record, outcome));
    put_count(record, "wanted_output_tokens", outcome->tally[TALLY_WANTED_TOKENS]);
    put_count(record, "cut_prompts", outcome->tally[TALLY_CUT_PROMPTS]);
    put_count(record, "reasoning_replies", outcome->tally[TALLY_REASONING_REPLIES]);
    put_count(record, "stopped_early", outcome->stopped_early);
    put_count(record, "clients", (double)outcome->clients);
    put_count(record, "client_hosts", (double)outcome->hosts);
    result_add_requests(record, outcome, client->dialect.api);
    return record;
}

void record_warn(const cJSON *record, const struct attempt *attempt) {
    static const struct {
        const char *key;
        const char *said;
    } counts[] = {
        {"untimed_replies", "replies have tokens that came at no known time, so they have no TPOT"},
        {"buffered_replies",
         "replies arrived mostly in one piece, so they have no TPOT, and their TTFT is not the "
         "server's; does a proxy buffer the stream?"},
        {"reused_prompts", "prompts had been sent before, since the file ran out and was used "
                           "again; a prefix cache can serve them"},
        {"cut_prompts",
         "prompts were cut by the server, which counted only a part of them; is its context too short?"},
        {"client_late_gaps",
         "tokens waited together for a busy client, so the gaps between single tokens (ITL) are in doubt"},
    };
    for (size_t i = 0; i < COUNT(counts); i++) {
        if (number_in(record, counts[i].key) > 0) {
            attempt_note(attempt, "%.0f %s", number_in(record, counts[i].key), counts[i].said);
        }
    }
    double lag_ms = number_in(record, "client_lag_p99_ms");
    double latency_ms = json_number(json_at(record, "p99_ttft_ms|p99_e2e_latency_ms"));
    if (lag_ms > fmax(1000 * NOTICEABLE_LAG_S, NOTICEABLE_LAG_SHARE * latency_ms)) {
        attempt_note(
            attempt,
            "the client fell behind by %.1f ms (p99; median %.1f ms) while using %.0f%% of "
            "a core, which is part of these figures; give it an idle core, or more --clients",
            lag_ms, number_in(record, "client_lag_median_ms"),
            100 * number_in(record, "client_cpu_share"));
    }
    double completed = number_in(record, "completed");
    double mean_output = number_in(record, "total_output_tokens") / completed;
    double mean_wanted = number_in(record, "wanted_output_tokens") / completed;
    if (mean_output < 0.9 * mean_wanted) {
        attempt_note(attempt,
                     "replies had %.1f tokens on average, not %.0f; the server's context may be "
                     "too short, or it may not know ignore_eos",
                     mean_output, mean_wanted);
    }
    if (number_in(record, "p99_client_wait_ms") > 1000 * NOTICEABLE_LAG_S) {
        attempt_note(
            attempt,
            "requests waited %.0f ms for the cap on average (p99 %.0f ms), which is in no latency",
            number_in(record, "mean_client_wait_ms"), number_in(record, "p99_client_wait_ms"));
    }
    if (!json_get(record, "request_rate") &&
        number_in(record, "num_prompts") < number_in(record, "max_concurrency")) {
        attempt_note(attempt, "%.0f requests can't fill a concurrency of %.0f",
                     number_in(record, "num_prompts"), number_in(record, "max_concurrency"));
    }
}
