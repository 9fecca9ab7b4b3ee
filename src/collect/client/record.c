#include "collect/client/record.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/redact.h"
#include "collect/client/result.h"
#include "read/json.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { NOTICEABLE_LAG_MS = 5 };

static void put_number(void *object, const char *key, double value) {
    json_put(object, key, json_make_number(value));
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
    if (!client->dialect.is_chat) {
        cJSON_AddStringToObject(variant, "endpoint", workload->endpoint);
        if (!client->filler.as_ids && !(dataset && dataset->has_text)) {
            cJSON_AddStringToObject(variant, "input", "words");
        }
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

static void add_dataset(cJSON *record, const struct client *client, const struct order *order,
                        const struct load_outcome *outcome) {
    const struct workload *workload = client->task.workload;
    const struct dataset *dataset = client->task.dataset;
    cJSON_AddStringToObject(record, "dataset_name",
                            dataset ? path_name(workload_file(workload)) : "random");
    if (!dataset) {
        put_number(record, "random_input_len", workload->isl);
    }
    if (!dataset || dataset_has_one_osl(dataset)) {
        put_number(record, "random_output_len", workload->osl);
    }
    if (!dataset) {
        return;
    }
    if (dataset_has_one_osl(dataset)) {
        put_number(record, "sharegpt_output_len", workload->osl); /* SGLang's key, for any file */
    }
    size_t end = order->first_prompt + outcome->conversations;
    put_number(record, "first_prompt", (double)order->first_prompt);
    put_number(record, "prompts_used", (double)outcome->conversations);
    if (dataset->has_text && end > dataset->count) { /* a trace's filler is new in every run */
        put_number(record, "reused_prompts",
                   fmin((double)(end - dataset->count), (double)outcome->conversations));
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
    double share = template + (1 - template) * outcome->shared_bytes / outcome->prompt_bytes;
    return round(share * 1000) / 1000;
}

cJSON *record_make(const struct client *client, const struct order *order,
                   struct load_outcome *outcome) {
    struct level level = order->level;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "tool", "benchdb");
    cJSON_AddStringToObject(record, "tool_version", BENCHDB_VERSION);
    cJSON_AddStringToObject(record, "model_id", client->dialect.model);
    add_dataset(record, client, order, outcome);
    put_number(record, "max_concurrency", level.concurrency > 0 ? level.concurrency : NAN);
    json_put(record, "request_rate",
             level.concurrency + level.rate == 0
                 ? cJSON_CreateString("trace")
                 : json_make_number(level.rate > 0 ? level.rate : NAN));
    put_number(record, "seed", order->seed);
    json_put(record, "variant", make_variant(client));
    result_summarize(record, outcome);
    put_number(record, "wanted_output_tokens", outcome->wanted_tokens);
    put_number(record, "most_in_flight", (double)outcome->most_in_flight);
    put_number(record, "shared_input_share", shared_share(client, record, outcome));
    if (outcome->stopped_early) {
        put_number(record, "stopped_early", 1);
    }
    result_add_requests(record, outcome);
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
    };
    for (size_t i = 0; i < COUNT(counts); i++) {
        if (number_in(record, counts[i].key) > 0) {
            attempt_note(attempt, "%.0f %s", number_in(record, counts[i].key), counts[i].said);
        }
    }
    double lag_ms = number_in(record, "client_lag_p99_ms");
    if (lag_ms > NOTICEABLE_LAG_MS) {
        attempt_note(
            attempt,
            "the client fell behind by %.1f ms (p99; median %.1f ms) while using %.0f%% of "
            "a core, which is part of these latencies; give it an idle core",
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
    if (number_in(record, "num_prompts") < number_in(record, "max_concurrency")) {
        attempt_note(attempt, "%.0f requests can't fill a concurrency of %.0f",
                     number_in(record, "num_prompts"), number_in(record, "max_concurrency"));
    }
}
