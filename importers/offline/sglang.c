/* SGLang's bench_one_batch, bench_one_batch_server and bench_offline_throughput. Times are in s. */
#include "importers/offline/offline.h"

static const struct field_map batch_fields[] = {
    {"batch_size", RUN_BATCH_SIZE, 0},
    {"input_len", RUN_ISL, 0},
    {"output_len", RUN_OSL, 0},
    {"total_latency|latency", RUN_DURATION_S, 0},
    {"overall_throughput", RUN_TOTAL_THROUGHPUT, 0},
    {"median_decode_latency", RUN_MEDIAN_ITL_MS, 1000}, /* over steps, not over requests */
    {0},
};

static const struct field_map throughput_fields[] = {
    {"successful_requests", RUN_COMPLETED, 0},
    {"total_latency", RUN_DURATION_S, 0},
    {"total_input_tokens", RUN_TOTAL_INPUT_TOKENS, 0},
    {"total_output_tokens", RUN_TOTAL_OUTPUT_TOKENS, 0},
    {"request_throughput", RUN_REQUEST_THROUGHPUT, 0},
    {"output_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {"total_throughput", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static bool is_batch(const cJSON *record) {
    return json_has(record, "batch_size") && json_at(record, "prefill_latency|last_ttft");
}

static bool recognize(const cJSON *record) {
    return is_batch(record) ||
           (json_has(record, "successful_requests") && json_has(record, "total_latency"));
}

static void read_batch(struct reading *reading, struct run *run, const cJSON *record) {
    reading_map(reading, run, record, batch_fields);
    run_variant(run, "run_name", json_get(record, "run_name"), "default");
    if (json_has(record, "last_ttft")) {
        evidence_variant(&run->evidence, run->rank, "bench", "one_batch_server");
    }
    /* The server bench's own `output_throughput` leaves prefill out, so it stays in `extra`. */
    double batch = run_number(run, RUN_BATCH_SIZE);
    double output = run_number(run, RUN_OSL);
    double whole = run_number(run, RUN_DURATION_S);
    double prefill = reading_number(reading, record, "prefill_latency|last_ttft");
    run_set(run, RUN_COMPLETED, batch);
    run_set(run, RUN_TOTAL_INPUT_TOKENS, batch * run_number(run, RUN_ISL));
    run_set(run, RUN_TOTAL_OUTPUT_TOKENS, batch * output);
    run_set_in_step(run, prefill, whole > prefill ? formula_tpot(whole - prefill, output) : NAN,
                    whole);
    double accepted = json_number(json_get(record, "acc_length")); /* -1 without speculation */
    run_set(run, RUN_ACCEPT_LENGTH, accepted > 0 ? accepted : NAN);
}

void sglang_offline_read(struct reading *reading, struct run *run, const cJSON *record) {
    run_set_text(run, RUN_FRAMEWORK, "sglang");
    if (is_batch(record)) {
        read_batch(reading, run, record);
    } else {
        reading_map(reading, run, record, throughput_fields);
        /* All requests are sent at once, so their number is the load. */
        run_set(run, RUN_BATCH_SIZE, run_number(run, RUN_COMPLETED));
        run_variant(run, "backend", json_get(record, "backend"), "engine");
    }
    reading_extras(reading, run, record, "", 0);
}

static void read_record(struct reading *reading, const cJSON *record) {
    sglang_offline_read(reading, reading_add_run(reading, "sglang", "offline", record), record);
}

const struct importer sglang_offline_importer = {
    .name = "sglang-offline",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
