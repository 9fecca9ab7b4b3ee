/* SGLang bench_serving, vLLM serve and its forks in srt-slurm and InferenceX, and `collect http`.
 * They share their keys and formulas, so a record is read the same way whichever wrote it. */
#include "importers/serving/serving.h"

#include "importers/telemetry/server_metrics.h"

static const struct field_map summary_fields[] = {
    {"duration|benchmark_duration", RUN_DURATION_S, 0},
    {"completed", RUN_COMPLETED, 0},
    {"failed", RUN_FAILED, 0},
    {"total_input_tokens", RUN_TOTAL_INPUT_TOKENS, 0},
    {"total_output_tokens", RUN_TOTAL_OUTPUT_TOKENS, 0},
    {"total_cached_tokens|cache_report/total_cached_tokens", RUN_TOTAL_CACHED_TOKENS, 0},
    {"request_throughput", RUN_REQUEST_THROUGHPUT, 0},
    {"output_throughput|output_token_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {"total_token_throughput|total_throughput", RUN_TOTAL_THROUGHPUT, 0},
    {"accept_length|spec_decode_acceptance_length", RUN_ACCEPT_LENGTH, 0},
    {"max_concurrency", RUN_CONCURRENCY, 0}, /* SGLang's `concurrency` is measured, not asked for */
    {"model_id", RUN_MODEL, 0},
    {"dataset_name|dataset-name", RUN_DATASET, 0},
    {"tool_version", RUN_TOOL_VERSION, 0},
    {"benchmark_start_time_unix", RUN_WINDOW_START_S, 0},
    {"benchmark_end_time_unix", RUN_WINDOW_END_S, 0},
    {0},
};

static const struct {
    const char *suffix;
    const char *p50; /* the median, where only percentiles were asked for */
    enum column mean;
} latencies[] = {
    {"_ttft_ms", "p50_ttft_ms", RUN_MEAN_TTFT_MS},
    {"_tpot_ms", "p50_tpot_ms", RUN_MEAN_TPOT_MS},
    {"_itl_ms", "p50_itl_ms", RUN_MEAN_ITL_MS},
    {"_e2el_ms", "p50_e2el_ms", RUN_MEAN_E2E_MS},
    {"_e2e_latency_ms", "p50_e2e_latency_ms", RUN_MEAN_E2E_MS},
};

static bool is_vllm(const cJSON *record) {
    return json_has(record, "model_id") && json_has(record, "duration") &&
           json_has(record, "completed");
}

static const char *tool_of(const cJSON *record) {
    if (text_equal(json_string(json_get(record, "tool")), "benchdb")) {
        return "benchdb";
    }
    return json_has(record, "total_output_tokens_retokenized") ? "sglang"
           : is_vllm(record)                                   ? "vllm"
                                                               : NULL;
}

static bool names_its_tool(const cJSON *record) {
    return tool_of(record) != NULL;
}

static bool recognize(const cJSON *record) {
    if (tool_of(record)) {
        return true;
    }
    /* A record with other names for its latencies or its load is home-made. */
    static struct pattern latency = {
        .source = "^(mean|median|std|p[\\d.]+)_(ttft|tpot|itl|e2el|e2e_latency)_ms$"};
    const cJSON *throughput = json_get(record, "output_throughput");
    bool has_more = json_has(record, "total_token_throughput");
    for (const cJSON *item = record->child; throughput && item && !has_more; item = item->next) {
        has_more = pattern_find(&latency, item->string, NULL);
    }
    double load = json_number(json_get(record, "concurrency"));
    return has_more && throughput && !cJSON_IsObject(throughput) && !cJSON_IsArray(throughput) &&
           (json_has(record, "max_concurrency") || json_has(record, "ttfts") ||
            load != round(load));
}

static void read_workload(struct reading *reading, struct run *run, const cJSON *record) {
    static const struct field_map random_lengths[] = {
        {"random_input_len", RUN_ISL, 0}, {"random_output_len", RUN_OSL, 0}, {0}};
    static const struct field_map sharegpt_lengths[] = {
        {"sharegpt_output_len|sharegpt-output-len", RUN_OSL, 0}, {0}};
    static const struct field_map rate[] = {{"request_rate", RUN_REQUEST_RATE, 0}, {0}};
    const char *dataset = run_text(run, RUN_DATASET);
    /* SGLang writes the random_* keys for every dataset, also where they mean nothing. */
    if (!dataset || text_starts_with(dataset, "random") || text_equal(dataset, "image")) {
        reading_map(reading, run, record, random_lengths);
        run_variant(run, "range_ratio", json_get(record, "random_range_ratio"), "0");
    } else {
        reading_map(reading, run, record, sharegpt_lengths);
    }
    if (text_in(json_string(json_get(record, "request_rate")), "trace")) {
        evidence_variant(&run->evidence, run->rank, "arrivals", "trace");
    } else {
        reading_map(reading, run, record, rate);
    }
    run_variant(run, "burstiness", json_get(record, "burstiness"), "1");
    run_variant(run, "best_of", json_get(record, "best_of"), "1");
    run_variant(run, "beam_search", json_get(record, "use_beam_search"), "0");
}

static void read_counts(struct reading *reading, struct run *run, const cJSON *record) {
    double sent = reading_number(reading, record, "num_prompts");
    double completed = run_number(run, RUN_COMPLETED);
    if (sent >= completed) {
        run_default(run, RUN_FAILED, sent - completed);
    }
    if (run_number(run, RUN_DURATION_S) == 0 && completed > 0) {
        READING_FAIL(reading, "\"duration\" is 0, but %.0f requests completed", completed);
    }
    /* Some versions give no TPOT that would show it. */
    if (run_number(run, RUN_MEAN_TTFT_MS) >= 0.999 * run_number(run, RUN_MEAN_E2E_MS) &&
        isnan(run_number(run, RUN_MEAN_TPOT_MS)) && run_number(run, RUN_MEAN_ITL_MS) == 0) {
        json_put(run->extra, "one_piece", cJSON_CreateTrue());
    }
    run_default(run, RUN_TOTAL_THROUGHPUT,
                reading_number(reading, record, "input_throughput") +
                    run_number(run, RUN_OUTPUT_THROUGHPUT));
}

void serving_read_summary(struct reading *reading, struct run *run, const cJSON *record) {
    reading_map(reading, run, record, summary_fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        struct statistic_names names = {"", "mean,median,std,p90,p95,p99", latencies[i].suffix};
        reading_latency(reading, run, record, names, latencies[i].mean, 1);
        reading_map(reading, run, record,
                    (struct field_map[]){{latencies[i].p50, latencies[i].mean + 1, 1}, {0}});
    }
    read_workload(reading, run, record);
    read_counts(reading, run, record);
    double ended = reading_date(reading, run, json_get(record, "date")); /* taken after the run */
    run_default(run, RUN_WINDOW_END_S, ended);
    run_default(run, RUN_WINDOW_START_S, ended - run_number(run, RUN_DURATION_S));
    serving_read_setup(reading, run, record);
    reading_extras(reading, run, record, "", 0);
    run_keep_strings(run, record, "backend endpoint_type tokenizer_id");
    cJSON *goodput = cJSON_DetachItemFromObjectCaseSensitive(run->extra, "request_goodput:");
    if (goodput) { /* the colon is a slip in some versions */
        json_put(run->extra, "request_goodput", goodput);
    }
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, tool_of(record), "serving", record);
    run->identity.family = FAMILY_SERVING;
    if (!tool_of(record) && !json_at(record, "duration|benchmark_duration|ttfts|run_number")) {
        run->identity.grade = GRADE_TABULATED; /* someone's excerpt of a result */
    }
    serving_read_summary(reading, run, record);
    serving_read_requests(reading, run, record);
    server_metrics_read_beside(reading, run);
}

/* `vllm bench sweep` also gathers its runs in a summary.csv. */
static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "run_number") && row_has_column(csv, "output_throughput");
}

static void read_row(struct reading *reading, const cJSON *row) {
    static const char lists[] =
        "ttfts itls input_lens output_lens errors generated_texts start_times latencies";
    cJSON *scalars = cJSON_CreateObject();
    for (const cJSON *item = row->child; item; item = item->next) {
        if (*item->string && !text_in(item->string, lists) &&
            !text_starts_with(item->string, "p99_9")) {
            json_put(scalars, item->string, cJSON_Duplicate(item, false));
        }
    }
    read_record(reading, scalars);
    struct run *run = reading->runs.items[reading->runs.count - 1];
    run->identity.grade = GRADE_REPUBLISHED;
    run->identity.tolerance_ms = 1e-6;
    cJSON_Delete(scalars);
}

static void read_rows(struct reading *reading, struct csv *csv) {
    reading_rows(reading, csv, read_row);
}

static bool is_sweep_summary(const struct run *run, const char *part, bool is_stem) {
    return is_stem && text_equal(part, "summary") && strstr(run->extra_text, "\"run_number\":");
}

const struct importer serving_importer = {
    .name = "serving",
    .version = 3,
    .big_arrays = "ttfts itls input_lens output_lens start_times latencies",
    .unread_keys = "generated_texts",
    .is_fixed_name = is_sweep_summary,
    .by_products = (const struct by_product[]){{"metric/benchmark_values", "metric",
                                                "a copy of a vLLM result in PyTorch's format"},
                                               {0}},
    .recognize = recognize,
    .recognize_wrapped = names_its_tool,
    .read = read_record,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
