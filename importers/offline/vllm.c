/* `vllm bench throughput` and `vllm bench latency`. Neither names its model or its lengths. */
#include "importers/custom/names.h"
#include "importers/offline/offline.h"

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

/* The latency is that of a whole batch, whose size and lengths the file's name may give. */
static void read_batch(struct reading *reading, struct run *run) {
    double size = name_states(reading->path, AS_BATCH_SIZE);
    run_default(run, RUN_BATCH_SIZE, column_objection(RUN_BATCH_SIZE, size) ? NAN : size);
    double lengths[] = {run_number(run, RUN_ISL), run_number(run, RUN_OSL)};
    for (enum sense i = 0; i < COUNT(lengths); i++) {
        lengths[i] = isnan(lengths[i]) ? name_states(reading->path, AS_ISL + i) : lengths[i];
    }
    double rate = 1000 * run_number(run, RUN_BATCH_SIZE) / run_number(run, RUN_MEAN_E2E_MS);
    run_set(run, RUN_REQUEST_THROUGHPUT, rate);
    run_set(run, RUN_OUTPUT_THROUGHPUT, rate * lengths[1]);
    run_set(run, RUN_TOTAL_THROUGHPUT, rate * (lengths[0] + lengths[1]));
}

void vllm_offline_read(struct reading *reading, struct run *run, const cJSON *record) {
    bool of_batch = json_has(record, "avg_latency") && !json_has(record, "tokens_per_second");
    run_set_text(run, RUN_FRAMEWORK, "vllm");
    reading_map(reading, run, record,
                of_batch || is_latency(record) ? latency_fields : throughput_fields);
    if (of_batch) {
        read_batch(reading, run);
    }
    size_t count;
    double *latencies = reading_numbers(reading, json_get(record, "latencies"), &count);
    for (size_t i = 0; i < count; i++) {
        run_add_request(run)->e2e_ms = latencies[i] * 1000;
    }
    free(latencies);
    reading_extras(reading, run, record, "", 0);
}

static void read_record(struct reading *reading, const cJSON *record) {
    vllm_offline_read(reading, reading_add_run(reading, "vllm", "offline", record), record);
}

const struct importer vllm_offline_importer = {
    .name = "vllm-offline",
    .version = 2,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
