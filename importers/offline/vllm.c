/* `vllm bench throughput` and `vllm bench latency`. Neither names its model or its lengths. */
#include "importers/kit/importer.h"

static const struct field_map throughput_fields[] = {
    {"elapsed_time", RUN_DURATION_S, 0},
    {"num_requests", RUN_COMPLETED, 0},
    {"requests_per_second", RUN_REQUEST_THROUGHPUT, 0},
    {"tokens_per_second", RUN_TOTAL_THROUGHPUT, 0}, /* input and output */
    {0},
};

static const struct field_map latency_fields[] = {
    {"avg_latency", RUN_MEAN_E2E_MS, 1000}, /* of a whole batch */
    {"percentiles/50", RUN_MEDIAN_E2E_MS, 1000}, {"percentiles/90", RUN_P90_E2E_MS, 1000},
    {"percentiles/99", RUN_P99_E2E_MS, 1000},    {0},
};

static bool is_latency(const cJSON *record) {
    return json_has(record, "avg_latency") && json_at(record, "latencies|percentiles");
}

static bool recognize(const cJSON *record) {
    return is_latency(record) ||
           (json_has(record, "elapsed_time") && json_has(record, "tokens_per_second"));
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, "vllm", "offline", record);
    run_set_text(run, RUN_FRAMEWORK, "vllm");
    reading_map(reading, run, record, is_latency(record) ? latency_fields : throughput_fields);
    size_t count;
    double *latencies = reading_numbers(reading, json_get(record, "latencies"), &count);
    for (size_t i = 0; i < count; i++) {
        run_add_request(run)->e2e_ms = latencies[i] * 1000;
    }
    free(latencies);
    reading_extras(reading, run, record, "", 0);
}

const struct importer vllm_offline_importer = {
    .name = "vllm-offline",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
