/* transformers' benchmark_v2, in both generations. Each scenario is a run, and each iteration one
 * of its requests. `extra` holds the flat row of `export scenarios`, and the raw lists under
 * "samples". */
#include "base/files.h"
#include "base/redact.h"
#include "importers/kit/importer.h"
#include "stats/summary.h"

static const struct field_map fields[] = {
    {"metadata/commit_id", RUN_COMMIT_ID, 0},
    {"metadata/hardware_info/gpu_name", RUN_HARDWARE, 0},
    {"metadata/config/model_id|metadata/model_id", RUN_MODEL, 0},
    {"metadata/config/torch_dtype", RUN_PRECISION, 0},
    {"scenario_name|config/name", RUN_CONFIG, 0},
    {"metadata/config/batch_size|config/batch_size", RUN_BATCH_SIZE, 0},
    {"metadata/config/sequence_length|config/sequence_length", RUN_ISL, 0},
    {"metadata/config/num_tokens_to_generate|config/num_tokens_to_generate", RUN_OSL, 0},
    {0},
};

static const char hardware_keys[] =
    "gpu_name gpu_memory_total_mb cpu_count memory_total_mb python_version torch_version cuda_version";
static const char config_keys[] =
    "model_id variant warmup_iterations measurement_iterations num_tokens_to_generate device "
    "torch_dtype compile_mode use_cache batch_size sequence_length attn_implementation sdpa_backend";

static void put_scalar(struct run *run, const char *prefix, const char *key, const cJSON *value) {
    char *name = text_format("%s%s", prefix, key);
    bool keep = value && !value->child && !redact_is_private(key);
    json_put(run->extra, name, keep ? cJSON_Duplicate(value, false) : cJSON_CreateNull());
    free(name);
}

static void put_keys(struct run *run, const cJSON *object, const char *keys) {
    struct strings list = strings_split(keys, ' ');
    for (size_t i = 0; i < list.count; i++) {
        put_scalar(run, "", list.items[i], json_get(object, list.items[i]));
    }
    strings_free(&list);
}

static void put_members(struct run *run, const char *prefix, const cJSON *object) {
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        if (!cJSON_IsArray(item) && !text_equal(item->string, "measurements")) {
            put_scalar(run, prefix, item->string, item);
        }
    }
}

static void put_name(struct run *run, const char *key, const char *name) {
    json_put(run->extra, key, cJSON_CreateString(name ? name : "unknown"));
}

static struct run *start_run(struct reading *reading, const cJSON *scenario,
                             const char *model_name) {
    struct run *run = reading_add_run(reading, "transformers", "offline", scenario);
    const cJSON *config = json_at(scenario, "metadata/config|config");
    reading_map(reading, run, scenario, fields);
    run_set_text(run, RUN_FRAMEWORK, "transformers");
    reading_date(reading, run, json_at(scenario, "metadata/timestamp"));
    if (!run_text(run, RUN_MODEL)) {
        run_set_text(run, RUN_MODEL, model_name);
    }
    put_name(run, "model_name", model_name);
    put_name(run, "scenario_name", run_text(run, RUN_CONFIG));
    put_keys(run, json_get(scenario, "metadata"), "timestamp commit_id");
    put_keys(run, json_at(scenario, "metadata/hardware_info"), hardware_keys);
    put_scalar(run, "", "config_name", json_get(config, "name"));
    put_keys(run, config, config_keys);
    return run;
}

struct samples {
    double *values; /* s */
    size_t count;
};

static struct samples keep_samples(struct reading *reading, cJSON *kept, const char *name,
                                   const cJSON *list) {
    struct samples samples;
    samples.values = reading_numbers(reading, list, &samples.count);
    size_t known = 0;
    for (size_t i = 0; i < samples.count; i++) {
        samples.values[known] = samples.values[i];
        known += isnan(samples.values[i]) ? 0 : 1;
    }
    samples.count = known;
    json_put(kept, name, cJSON_CreateDoubleArray(samples.values, (int)samples.count));
    return samples;
}

/* Failed iterations shorten the lists unevenly. */
static void add_iterations(struct run *run, struct samples e2e, struct samples ttft,
                           struct samples tpot) {
    for (size_t i = 0; i < e2e.count || i < ttft.count; i++) {
        struct request *request = run_add_request(run);
        request->output_tokens = run_number(run, RUN_OSL);
        request->e2e_ms = i < e2e.count ? e2e.values[i] * 1000 : NAN;
        request->ttft_ms = i < ttft.count ? ttft.values[i] * 1000 : NAN;
        request->tpot_ms = i < tpot.count ? tpot.values[i] * 1000 : NAN;
    }
}

static void read_scenario(struct reading *reading, const cJSON *scenario, const char *model_name) {
    static const struct statistic_names names = {"", "mean,median,std,p90,p95,p99", ""};
    static const struct field_map speed[] = {{"tokens_per_second/mean", RUN_OUTPUT_THROUGHPUT, 0},
                                             {0}};
    struct run *run = start_run(reading, scenario, model_name);
    const cJSON *measurements = json_get(scenario, "measurements");
    cJSON *kept = cJSON_CreateObject();
    struct samples e2e = {0};
    struct samples ttft = {0};
    for (const cJSON *metric = cJSON_IsObject(measurements) ? measurements->child : NULL; metric;
         metric = metric->next) {
        char *prefix = text_format("%s_", metric->string);
        put_members(run, prefix, metric);
        free(prefix);
        struct samples samples =
            keep_samples(reading, kept, metric->string, json_get(metric, "measurements"));
        bool is_e2e = text_in(metric->string, "latency_seconds latency");
        struct samples *use = is_e2e                                                    ? &e2e
                              : text_starts_with(metric->string, "time_to_first_token") ? &ttft
                                                                                        : NULL;
        if (use) {
            reading_latency(reading, run, metric, names,
                            is_e2e ? RUN_MEAN_E2E_MS : RUN_MEAN_TTFT_MS, 1000);
            free(use->values);
            *use = samples;
        } else {
            free(samples.values);
        }
    }
    put_members(run, "gpu_", json_get(scenario, "gpu_metrics"));
    json_put(run->extra, "samples", kept);
    reading_map(reading, run, measurements, speed);
    add_iterations(run, e2e, ttft, (struct samples){0});
    /* The file's own TPOT includes prefill. TTFT was timed in calls of its own, so only the centres
     * can be subtracted; no single iteration has a TPOT. */
    for (enum column i = 0; i <= (enum column)STAT_MEDIAN; i++) {
        double decoding =
            run_number(run, RUN_MEAN_E2E_MS + i) - run_number(run, RUN_MEAN_TTFT_MS + i);
        run_set(run, RUN_MEAN_TPOT_MS + i,
                decoding > 0 ? formula_tpot(decoding, run_number(run, RUN_OSL)) : NAN);
    }
    free(e2e.values);
    free(ttft.values);
}

/* The early form of the second generation has each token's offset instead of TTFT and TPOT. */
static void read_offsets(struct reading *reading, const cJSON *iterations, cJSON *ttfts,
                         cJSON *tpots) {
    for (const cJSON *item = iterations ? iterations->child : NULL; item; item = item->next) {
        size_t count;
        double *offsets = reading_numbers(reading, item, &count);
        if (count) {
            cJSON_AddItemToArray(ttfts, json_make_number(offsets[0]));
            cJSON_AddItemToArray(tpots, json_make_number(formula_tpot(
                                            offsets[count - 1] - offsets[0], (double)count)));
        }
        free(offsets);
    }
}

/* Puts a list's statistics into the flat row, under the first generation's names. */
static void put_statistics(struct run *run, const char *name, struct samples samples) {
    static const struct {
        const char *name;
        double q;
    } statistics[] = {{"mean", -1},  {"median", 0.5}, {"std", -2},  {"min", 0},    {"max", 1},
                      {"p25", 0.25}, {"p75", 0.75},   {"p90", 0.9}, {"p95", 0.95}, {"p99", 0.99}};
    for (size_t i = 0; i < COUNT(statistics); i++) {
        char *key = text_format("%s_%s", name, statistics[i].name);
        double q = statistics[i].q;
        json_put(run->extra, key,
                 json_make_number(q >= 0    ? stats_quantile(samples.values, samples.count, q)
                                  : q == -1 ? stats_mean(samples.values, samples.count)
                                            : stats_deviation(samples.values, samples.count)));
        free(key);
    }
}

static void read_hashed(struct reading *reading, const cJSON *scenario) {
    char *folder = path_folder(reading->path);
    const char *model = json_string(json_at(scenario, "metadata/model_id"));
    struct run *run = start_run(reading, scenario, model ? model : path_name(folder));
    put_name(run, "model_id", run_text(run, RUN_MODEL));
    json_put(run->extra, "gpu_memory_total_mb",
             json_make_number(1024 * json_number(json_at(
                                         scenario, "metadata/hardware_info/gpu_memory_total_gb"))));
    free(folder);
    const cJSON *measured = json_get(scenario, "measurements");
    cJSON *ttfts = cJSON_CreateArray();
    cJSON *tpots = cJSON_CreateArray();
    read_offsets(reading, json_at(measured, "token_generation_times|dt_tokens"), ttfts, tpots);
    cJSON *kept = cJSON_CreateObject();
    struct samples e2e =
        keep_samples(reading, kept, "e2e_latency", json_get(measured, "e2e_latency"));
    struct samples ttft =
        keep_samples(reading, kept, "time_to_first_token",
                     ttfts->child ? ttfts : json_get(measured, "time_to_first_token"));
    struct samples tpot =
        keep_samples(reading, kept, "inter_token_latency",
                     tpots->child ? tpots : json_get(measured, "inter_token_latency"));
    add_iterations(run, e2e, ttft, tpot);
    put_statistics(run, "latency_seconds", e2e);
    put_statistics(run, "time_to_first_token_seconds", ttft);
    put_statistics(run, "inter_token_latency_seconds", tpot);
    double tokens = fmax(run_number(run, RUN_BATCH_SIZE), 1) * run_number(run, RUN_OSL);
    for (size_t i = 0; i < e2e.count; i++) {
        e2e.values[i] = tokens / e2e.values[i];
    }
    e2e.count = isnan(stats_mean(e2e.values, e2e.count)) ? 0 : e2e.count;
    put_statistics(run, "tokens_per_second", e2e);
    run_set(run, RUN_OUTPUT_THROUGHPUT, stats_mean(e2e.values, e2e.count));
    run_set(run, RUN_TOTAL_OUTPUT_TOKENS, tokens * (double)run->requests.count);
    json_put(run->extra, "samples", kept);
    if (!run->requests.count) {
        run_set(run, RUN_COMPLETED, 0);
        run_set_text(run, RUN_ERROR, "the scenario has no measurements");
    }
    run_variant(run, "attention", json_at(scenario, "config/attn_implementation"), "");
    run_variant(run, "compile", json_at(scenario, "config/compile_mode|config/compile_kwargs/mode"),
                "");
    run_variant(run, "kernelize", json_at(scenario, "config/kernelize"), "0");
    run_variant(run, "continuous_batching", json_at(scenario, "config/continuous_batching"), "0");
    free(e2e.values);
    free(ttft.values);
    free(tpot.values);
    cJSON_Delete(ttfts);
    cJSON_Delete(tpots);
}

static bool is_hashed(const cJSON *node) {
    return json_has(node, "config") && json_has(node, "metadata") &&
           json_has(json_get(node, "measurements"), "e2e_latency");
}

static bool recognize(const cJSON *record) {
    return json_has(record, "benchmark_scenarios") || is_hashed(record) || is_hashed(record->child);
}

static void read_record(struct reading *reading, const cJSON *record) {
    const cJSON *scenarios = json_get(record, "benchmark_scenarios");
    for (const cJSON *item = scenarios ? scenarios->child : record->child; item;
         item = item->next) {
        if (scenarios && cJSON_IsObject(item)) {
            read_scenario(reading, item, json_string(json_get(record, "model_name")));
        } else if (is_hashed(item)) {
            read_hashed(reading, item);
        }
    }
    if (is_hashed(record)) { /* a row as pushed to the Hub */
        read_hashed(reading, record);
    }
    if (!reading->runs.count) {
        reading->skipped = "a transformers file in which no scenario succeeded";
    }
}

const struct importer transformers_importer = {
    .name = "transformers",
    .version = 1,
    .unread_keys = "decoded_outputs shape_and_decoded_outputs",
    .by_products =
        (const struct by_product[]){{"run_metadata", "benchmark_results",
                                     "a transformers summary, which holds no measurements"},
                                    {0}},
    .recognize = recognize,
    .read = read_record,
};
