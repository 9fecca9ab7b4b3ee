/* inference-perf's lifecycle metrics: a file for each stage of the load. Times are in seconds. */
#include "importers/tools/inference_perf.h"

#include "base/files.h"
#include "read/yaml.h"

const struct named_latency inference_perf_latencies[4] = {
    {"time_to_first_token", RUN_MEAN_TTFT_MS},
    {"time_per_output_token", RUN_MEAN_TPOT_MS},
    {"inter_token_latency", RUN_MEAN_ITL_MS},
    {"request_latency", RUN_MEAN_E2E_MS},
};

static const struct field_map fields[] = {
    {"load_summary/concurrency", RUN_CONCURRENCY, 0},
    {"successes/count", RUN_COMPLETED, 0},
    {"failures/count", RUN_FAILED, 0},
    {"benchmark_time_seconds", RUN_DURATION_S, 0},
    {"successes/throughput/requests_per_sec", RUN_REQUEST_THROUGHPUT, 0},
    {"successes/throughput/output_tokens_per_sec", RUN_OUTPUT_THROUGHPUT, 0},
    {"successes/throughput/total_tokens_per_sec", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

void inference_perf_check_tpot(struct run *run) {
    double length = run_number(run, RUN_TOTAL_OUTPUT_TOKENS) / run_number(run, RUN_COMPLETED);
    double implied =
        (run_number(run, RUN_MEAN_E2E_MS) - run_number(run, RUN_MEAN_TTFT_MS)) / (length - 1);
    double stated = run_number(run, RUN_MEAN_TPOT_MS);
    if (length > 1 && stated < 0.7 * implied) {
        char *reason =
            text_format("the file gives a TPOT of %.1f ms, but its other means give %.1f "
                        "ms, so TPOT and ITL are unknown; some versions of "
                        "inference-perf count tokens twice",
                        stated, implied);
        run_drop_latency(run, RUN_MEAN_TPOT_MS, reason);
        run_drop_latency(run, RUN_MEAN_ITL_MS, reason);
        free(reason);
    }
}

static bool recognize(const cJSON *record) {
    return json_has(record, "load_summary") && json_has(record, "successes");
}

static bool has_stages_beside(const struct reading *reading) {
    enum { STAGES_TRIED = 10 };
    const char *name = path_name(reading->path);
    const char *summary = strstr(name, "summary_");
    bool found = false;
    for (int stage = 0; summary && stage < STAGES_TRIED && !found; stage++) {
        char *other =
            text_format("%.*sstage_%d_lifecycle_metrics.json", (int)(summary - name), name, stage);
        char *path = reading_beside(reading, other);
        found = path != NULL;
        free(path);
        free(other);
    }
    return found;
}

static void read_model(const struct reading *reading, struct run *run) {
    /* All of a run's files may have one prefix. */
    static struct pattern own = {.source = "(stage_\\d+|summary)_lifecycle"};
    const char *name = path_name(reading->path);
    struct match match;
    int prefix = pattern_find(&own, name, &match) ? (int)(match.groups[0].start - name) : 0;
    char *config_name = text_format("%.*sconfig.yaml", prefix, name);
    char *path = reading_beside(reading, config_name);
    free(config_name);
    cJSON *config = path ? yaml_load(path, &(struct error){0}) : NULL;
    run_set_text(run, RUN_MODEL, json_string(json_at(config, "server/model_name")));
    cJSON_Delete(config);
    free(path);
}

static void read_record(struct reading *reading, const cJSON *record) {
    static struct pattern adapter = {.source = "(^|_)adapter_.+_lifecycle"};
    bool pools = !json_at(record, "load_summary/requested_rate|load_summary/concurrency");
    reading->skipped =
        !json_has(json_get(record, "successes"), "latency")
            ? "inference-perf's figures from the server's metrics; its lifecycle files have the runs"
        : pattern_find(&adapter, path_name(reading->path), NULL) ||
                (pools && has_stages_beside(reading))
            ? "inference-perf's other view of the requests that its stages' files have"
            : NULL;
    if (reading->skipped) {
        return;
    }
    struct run *run = reading_add_run(reading, "inference-perf", "serving", record);
    if (pools) {
        run->identity.grade = GRADE_PRINTED; /* with one stage, it restates that */
        evidence_variant(&run->evidence, run->rank, "stages", "pooled");
    }
    reading_map(reading, run, record, fields);
    /* Under a cap, it is only the number of requests. */
    if (isnan(run_number(run, RUN_CONCURRENCY))) {
        run_set(run, RUN_REQUEST_RATE,
                reading_number(reading, record, "load_summary/requested_rate"));
    }
    for (size_t i = 0; i < COUNT(inference_perf_latencies); i++) {
        const struct named_latency *latency = &inference_perf_latencies[i];
        reading_latency(reading, run, json_get(json_at(record, "successes/latency"), latency->name),
                        (struct statistic_names){"", "mean,median|p50,std,p90,p95,p99", ""},
                        latency->mean, 1000);
    }
    double completed = run_number(run, RUN_COMPLETED);
    run_default(run, RUN_DURATION_S, completed / run_number(run, RUN_REQUEST_THROUGHPUT));
    run_set_totals(
        run, completed,
        reading_number(reading, record, "successes/prompt_len/mean|successes/prompt_tokens/mean"),
        reading_number(reading, record, "successes/output_tokens/mean|successes/output_len/mean"));
    inference_perf_check_tpot(run);
    read_model(reading, run);
}

static struct pattern own_names = {.source = "(^|_)(stage_\\d+|summary)_lifecycle_metrics$"};

const struct importer inference_perf_importer = {
    .name = "inference-perf",
    .version = 2,
    .own_names = &own_names,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
