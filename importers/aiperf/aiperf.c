/* The JSON summary of aiperf, in every layout, and of genai-perf. */
#include "importers/aiperf/aiperf.h"

#include "base/files.h"
#include "importers/telemetry/server_metrics.h"
#include "model/figures.h"

#include <string.h>

/* aiperf's "inter token latency" is one mean for each request, which is TPOT. */
static const struct {
    const char *tag;
    enum column mean;
} latencies[] = {
    {"time_to_first_token", RUN_MEAN_TTFT_MS}, {"ttft", RUN_MEAN_TTFT_MS},
    {"inter_token_latency", RUN_MEAN_TPOT_MS}, {"inter_chunk_latency", RUN_MEAN_ITL_MS},
    {"request_latency", RUN_MEAN_E2E_MS},
};

static const struct field_map scalar_fields[] = {
    {"request_count/avg", RUN_COMPLETED, 0}, /* successes only */
    {"error_request_count/avg", RUN_FAILED, 0},
    {"request_throughput/avg", RUN_REQUEST_THROUGHPUT, 0},
    {"output_token_throughput/avg", RUN_OUTPUT_THROUGHPUT, 0},
    {"total_token_throughput/avg", RUN_TOTAL_THROUGHPUT, 0},
    {"total_isl/avg|total_input_sequence_length/avg", RUN_TOTAL_INPUT_TOKENS, 0},
    {"total_osl/avg|total_output_sequence_length/avg", RUN_TOTAL_OUTPUT_TOKENS,
     0}, /* with reasoning */
    {"total_usage_prompt_cache_read_tokens/avg", RUN_TOTAL_CACHED_TOKENS, 0},
    {0},
};

double aiperf_to_ms(const cJSON *metric) {
    const char *unit = json_string(json_get(metric, "unit"));
    return text_equal(unit, "ms")           ? 1
           : text_in(unit, "ns")            ? 1e-6
           : text_in(unit, "us")            ? 1e-3
           : text_in(unit, "s sec seconds") ? 1e3
                                            : 1;
}

static void keep_other_metrics(struct run *run, const cJSON *metrics) {
    static const char *const statistics[] = {"avg", "p50", "p99"};
    for (const cJSON *metric = metrics->child; metric; metric = metric->next) {
        if (text_starts_with(metric->string, "http_") || strstr(metric->string, "timestamp")) {
            continue;
        }
        for (size_t i = 0; i < COUNT(statistics); i++) {
            double number = json_number(json_get(metric, statistics[i]));
            if (!isnan(number)) {
                char *key =
                    text_format("%s%s%s", metric->string, i ? "." : "", i ? statistics[i] : "");
                json_put(run->extra, key, cJSON_CreateNumber(number));
                free(key);
            }
        }
    }
}

void aiperf_read_metrics(struct reading *reading, struct run *run, const cJSON *metrics) {
    run->identity.family = FAMILY_REQUESTS;
    reading_map(reading, run, metrics, scalar_fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        char *before = text_format("%s/", latencies[i].tag);
        reading_latency(reading, run, metrics,
                        (struct statistic_names){before, "avg,p50,std,p90,p95,p99", ""},
                        latencies[i].mean, aiperf_to_ms(json_get(metrics, latencies[i].tag)));
        free(before);
    }
    if (run_number(run, RUN_FAILED) > 0 && !json_get(metrics, "request_latency")) {
        run_default(run, RUN_COMPLETED, 0);
    }
    if (text_equal(run_text(run, RUN_TOOL), "aiperf") && !isnan(run_number(run, RUN_COMPLETED))) {
        run_default(run, RUN_FAILED, 0);
    }
    /* What the throughputs divide by is `benchmark_duration` only in some versions. */
    double rate = run_number(run, RUN_REQUEST_THROUGHPUT);
    run_default(run, RUN_DURATION_S, run_number(run, RUN_COMPLETED) / rate);
    if (isnan(run_number(run, RUN_TOTAL_INPUT_TOKENS))) {
        double input =
            reading_number(reading, metrics, "input_sequence_length/avg|num_input_token/avg");
        run_default(run, RUN_TOTAL_THROUGHPUT,
                    run_number(run, RUN_OUTPUT_THROUGHPUT) + input * rate);
    }
    run_set(run, RUN_WINDOW_START_S,
            json_number(json_at(metrics, "min_request_timestamp/avg")) / 1e9);
    run_set(run, RUN_WINDOW_END_S,
            json_number(json_at(metrics, "max_response_timestamp/avg")) / 1e9);
    keep_other_metrics(run, metrics);
    if (!run_restates(run)) {
        aiperf_read_requests_beside(reading, run);
    }
}

bool aiperf_skip_phase(struct reading *reading) {
    char *phase = path_folder(reading->path);
    char *phases = path_folder(phase);
    char *manifest = reading_beside(reading, "../../phase_manifest.json");
    if (text_equal(path_name(phases), "phases") &&
        (manifest || text_in(path_name(phase), "warmup profiling"))) {
        reading->skipped = "one phase of an aiperf run, which is read from its summary";
    }
    free(manifest);
    free(phases);
    free(phase);
    return reading->skipped != NULL;
}

/* Telemetry lists whichever GPUs an exporter showed: it may name the hardware, but never counts it.
 */
static void read_gpu_name(struct run *run, const cJSON *endpoints) {
    const char *name = NULL;
    for (const cJSON *endpoint = endpoints ? endpoints->child : NULL; endpoint;
         endpoint = endpoint->next) {
        const cJSON *gpus = json_get(endpoint, "gpus");
        for (const cJSON *gpu = gpus ? gpus->child : NULL; gpu; gpu = gpu->next) {
            const char *own = json_string(json_get(gpu, "gpu_name"));
            if (name && !text_equal(name, own)) {
                return;
            }
            name = own;
        }
    }
    if (name) {
        evidence_text(&run->evidence, RANK_LOG, RUN_HARDWARE, name);
        json_put(run->extra, "gpu_name", cJSON_CreateString(name));
    }
}

static const cJSON *metrics_of(const cJSON *record) {
    const cJSON *nested = json_get(record, "records");
    return cJSON_IsObject(nested) ? nested : record;
}

static bool recognize(const cJSON *record) {
    const cJSON *metrics = metrics_of(record);
    return json_at(metrics, "request_latency/unit|error_request_count/unit") ||
           (json_has(record, "input_config") && json_has(metrics, "request_latency"));
}

static void read_record(struct reading *reading, const cJSON *record) {
    static const struct field_map fields[] = {{"aiperf_version", RUN_TOOL_VERSION, 0}, {0}};
    if (aiperf_skip_phase(reading)) {
        return;
    }
    bool aiperf =
        json_has(record, "was_cancelled") || json_at(record, "start_time|aiperf_version|records");
    struct run *run = reading_add_run(reading, aiperf ? "aiperf" : "genai-perf", "serving", record);
    reading_map(reading, run, record, fields);
    aiperf_read_settings(reading, run, json_get(record, "input_config"));
    aiperf_read_metrics(reading, run, metrics_of(record));
    /* These two are the client's local time, so the Unix times above come first. */
    run_default(run, RUN_WINDOW_END_S, reading_date(reading, run, json_get(record, "end_time")));
    run_default(run, RUN_WINDOW_START_S,
                reading_date(reading, run, json_get(record, "start_time")));
    if (run_number(run, RUN_COMPLETED) == 0) {
        run_set_text(run, RUN_ERROR,
                     json_string(json_at(record, "error_summary/0/error_details/message")));
    }
    if (json_flag(json_get(record, "was_cancelled")) == 1 ||
        json_flag(json_get(record, "is_complete")) == 0) {
        evidence_variant(&run->evidence, run->rank, "interrupted", "1");
    }
    server_metrics_read_beside(reading, run);
    read_gpu_name(run, json_at(record, "telemetry_data/endpoints"));
    run_keep_strings(run, record, "benchmark_id schema_version");
}

const struct importer aiperf_importer = {
    .name = "aiperf",
    .version = 1,
    .set_endings = "_aiperf",
    .fixed_names = "profile_export_aiperf profile_export_genai_perf profile_export profile_runs",
    .unread_keys = "request_inputs response_outputs",
    .by_products =
        (const struct by_product[]){
            {"timeslices", "timeslices", "aiperf's time slices of a run"},
            {"phases/0/metrics_json", "phases", "aiperf's list of a run's phases"},
            {"aiperf_version", "summary/endpoints_configured",
             "aiperf's summary of the server's metrics"},
            {"aiperf_version", "metrics", "aiperf's aggregate of other runs"},
            {"aggregation_type", "num_profile_runs", "aiperf's aggregate of other runs"},
            {"benchmark_id", "cfg", "aiperf's settings for a run"},
            {"experiments", "service_kind|version",
             "genai-perf's raw export, which has no token counts"},
            {0}},
    .bundled = true,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
