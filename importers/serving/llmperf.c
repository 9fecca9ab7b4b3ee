/* LLMPerf's summary and its individual responses, which join into one run by their numbers, under
 * any names. Its `inter_token_latency_s` includes TTFT, so TPOT comes from the responses alone. */
#include "importers/kit/importer.h"

static const struct field_map summary_fields[] = {
    {"model", RUN_MODEL, 0},
    {"mean_input_tokens", RUN_ISL, 0},
    {"mean_output_tokens", RUN_OSL, 0},
    {"num_concurrent_requests", RUN_CONCURRENCY, 0},
    {"results_num_completed_requests", RUN_COMPLETED, 0},
    {"results_number_errors", RUN_FAILED, 0},
    {"results_mean_output_throughput_token_per_s", RUN_OUTPUT_THROUGHPUT, 0},
    {"results_num_completed_requests_per_min", RUN_REQUEST_THROUGHPUT, 1.0 / 60},
    {0},
};

static bool is_response(const cJSON *record) {
    return json_has(record, "end_to_end_latency_s") && json_has(record, "number_output_tokens");
}

static bool is_summary(const cJSON *record) {
    return json_has(record, "results_num_completed_requests");
}

static bool recognize(const cJSON *record) {
    return is_response(record) || is_summary(record);
}

static void read_summary(struct reading *reading, const cJSON *record) {
    static const char names[] =
        "mean,quantiles_p50,stddev,quantiles_p90,quantiles_p95,quantiles_p99";
    struct run *run = reading_add_run(reading, "llmperf", "serving", record);
    run->identity.family = FAMILY_REQUESTS;
    reading_map(reading, run, record, summary_fields);
    reading_latency(reading, run, record, (struct statistic_names){"results_ttft_s_", names, ""},
                    RUN_MEAN_TTFT_MS, 1000);
    reading_latency(reading, run, record,
                    (struct statistic_names){"results_end_to_end_latency_s_", names, ""},
                    RUN_MEAN_E2E_MS, 1000);
    double completed = run_number(run, RUN_COMPLETED);
    run_set(run, RUN_DURATION_S, completed / run_number(run, RUN_REQUEST_THROUGHPUT));
    run_set(run, RUN_TOTAL_INPUT_TOKENS,
            round(completed * reading_number(reading, record, "results_number_input_tokens_mean")));
    run_set(
        run, RUN_TOTAL_OUTPUT_TOKENS,
        round(completed * reading_number(reading, record, "results_number_output_tokens_mean")));
    reading_date(reading, run, json_get(record, "timestamp"));
    run_variant(run, "isl_stddev", json_get(record, "stddev_input_tokens"), "0");
    run_variant(run, "osl_stddev", json_get(record, "stddev_output_tokens"), "0");
    run_set_text(run, RUN_FRAMEWORK, json_string(json_get(record, "framework")));
    reading_extras(reading, run, record, "", 0);
}

static void read_response(struct reading *reading, const cJSON *record) {
    struct run *run = reading_only_run(reading, "llmperf", record);
    run->identity = (struct identity){
        .grade = GRADE_PROCESSED, .family = FAMILY_REQUESTS, .tolerance_ms = 1e-6};
    struct request *request = run_add_request(run);
    request->input_tokens = reading_number(reading, record, "number_input_tokens");
    const cJSON *code = json_get(record, "error_code");
    if (code) { /* such a row claims one token, in no time */
        const char *message = json_string(json_get(record, "error_msg"));
        char *cause = message ? mem_strdup(message) : text_format("error %g", json_number(code));
        request_fail(request, cause);
        free(cause);
        return;
    }
    double tokens = request->output_tokens =
        reading_number(reading, record, "number_output_tokens");
    request->ttft_ms = reading_number(reading, record, "ttft_s") * 1000;
    request->e2e_ms = reading_number(reading, record, "end_to_end_latency_s") * 1000;
    request->tpot_ms = formula_tpot(fmax(request->e2e_ms - request->ttft_ms, 0), tokens);
}

static void read_record(struct reading *reading, const cJSON *record) {
    (is_response(record) ? read_response : read_summary)(reading, record);
}

/* Part of the responses would pass for all, and would never join their summary. */
static void finish(struct reading *reading) {
    if (error_is_set(&reading->error) && reading->runs.count == 1 &&
        reading->runs.items[0]->requests.count) {
        run_free(reading->runs.items[--reading->runs.count]);
    }
}

const struct importer llmperf_importer = {
    .name = "llmperf",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = is_summary,
    .read = read_record,
    .finish = finish,
};
