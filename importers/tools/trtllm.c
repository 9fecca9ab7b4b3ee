/* trtllm-bench's report, as JSON and as printed. It drives the engine in its own process, and
 * records no cap on concurrency. In each path below, the JSON's comes first and then the label's.
 */
#include "importers/custom/names.h"
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

static struct pattern marker = {.source = "= PERFORMANCE OVERVIEW"};

static const struct field_map text_fields[] = {
    {"engine/model|model", RUN_MODEL, 0},
    {"machine/name", RUN_HARDWARE, 0},
    {"engine/version|tensorrt_llm_version", RUN_FRAMEWORK_VERSION, 0},
    {0},
};

static const struct field_map fields[] = {
    {"world_info/tp_size|tp_size", RUN_TP, 0},
    {"world_info/pp_size|pp_size", RUN_PP, 0},
    {"world_info/ep_size|ep_size", RUN_EP, 0},
    {"world_info/world_size", RUN_GPUS, 0},
    {"request_info/num_requests|number_of_requests", RUN_COMPLETED, 0},
    {"performance/total_latency_ms|total_latency_ms", RUN_DURATION_S, 1e-3},
    {"performance/request_throughput_req_s|request_throughput_req_sec", RUN_REQUEST_THROUGHPUT, 0},
    {"performance/system_output_throughput_tok_s|total_output_throughput_tokens_sec|"
     "token_throughput_tokens_sec",
     RUN_OUTPUT_THROUGHPUT, 0},
    /* Without that label beside it, this one counts output tokens alone. */
    {"total_token_throughput_tokens_sec", RUN_OUTPUT_THROUGHPUT, 0},
    {"performance/avg_request_latency_ms|average_request_latency_ms", RUN_MEAN_E2E_MS, 0},
    {"decoding_stats/acceptance_length_percentiles/average|al_average", RUN_ACCEPT_LENGTH, 0},
    {0},
};

static const struct field_map total_field[] = {
    {"performance/system_total_throughput_tok_s|total_token_throughput_tokens_sec",
     RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static const struct {
    const char *before;
    enum column mean;
} latencies[] = {
    {"performance/request_latency_percentiles_ms/", RUN_MEAN_E2E_MS},
    {"streaming_metrics/ttft_percentiles/", RUN_MEAN_TTFT_MS},
    {"streaming_metrics/tpot_percentiles/", RUN_MEAN_TPOT_MS},
    {"latency_", RUN_MEAN_E2E_MS},
    {"ttft_", RUN_MEAN_TTFT_MS},
    {"tpot_", RUN_MEAN_TPOT_MS},
};

/* A key of variant, where its value stands, and its defaults. */
static const char *const variants[][3] = {
    {"backend", "engine/backend|backend", "pytorch"},
    {"kv_cache_dtype", "engine/kv_cache_dtype|kv_cache_dtype", "auto none"},
    {"spec", "decoding_stats/mode", "none"},
    {"max_batch_size", "world_info/max_batch_size|max_runtime_batch_size", ""},
    {"max_num_tokens", "world_info/max_num_tokens|max_runtime_tokens", ""},
    {"scheduling_policy", "world_info/scheduling_policy|scheduling_policy", "guaranteed_no_evict"},
};

static void read_setup(struct reading *reading, struct run *run, const cJSON *numbers,
                       const cJSON *texts) {
    reading_map(reading, run, texts, text_fields);
    const char *quantization = json_string(json_at(texts, "engine/quantization|quantization"));
    run_set_text(run, RUN_PRECISION,
                 quantization && !text_in(quantization, "none")
                     ? quantization
                     : json_string(json_at(texts, "engine/dtype|dtype")));
    if (quantization && !text_in(quantization, "none")) { /* else it is the precision */
        run_variant(run, "dtype", json_at(texts, "engine/dtype|dtype"), "auto bfloat16");
    }
    run_set_text(run, RUN_FRAMEWORK, "trtllm");
    run_default(run, RUN_GPUS, run_number(run, RUN_TP) * run_number(run, RUN_PP));
    for (size_t i = 0; i < COUNT(variants); i++) {
        run_variant(run, variants[i][0], json_at(texts, variants[i][1]), variants[i][2]);
    }
    double share =
        json_number(json_at(numbers, "world_info/kv_cache_percentage|kv_memory_percentage"));
    evidence_variant_number(&run->evidence, run->rank, "kv_cache_percent",
                            round(share <= 1 ? 100 * share : share));
}

static void read_report(struct reading *reading, struct run *run, const cJSON *numbers,
                        const cJSON *texts) {
    reading_map(reading, run, numbers, fields);
    if (json_at(numbers, "performance|total_output_throughput_tokens_sec")) {
        reading_map(reading, run, numbers, total_field);
    }
    for (size_t i = 0; i < COUNT(latencies); i++) {
        reading_latency(
            reading, run, numbers,
            (struct statistic_names){latencies[i].before, "average,p50,std,p90,p95,p99", ""},
            latencies[i].mean, 1);
    }
    run_set_totals(run, run_number(run, RUN_COMPLETED),
                   reading_number(reading, numbers,
                                  "request_info/avg_input_length|average_input_length_tokens"),
                   reading_number(reading, numbers,
                                  "request_info/avg_output_length|average_output_length_tokens"));
    double in_flight = reading_number(
        reading, numbers, "request_info/avg_num_concurrent_requests|number_of_concurrent_requests");
    json_put(run->extra, "mean_concurrency", json_make_number(in_flight));
    /* Sent all at once, about half are in flight. Far fewer show a cap, which keeps runs apart. */
    if (3 * in_flight < run_number(run, RUN_COMPLETED) &&
        isnan(name_states(reading->path, AS_CONCURRENCY))) {
        double step = pow(10, fmax(floor(log10(in_flight)) - 1, 0));
        evidence_variant_number(&run->evidence, run->rank, "in_flight",
                                step * round(in_flight / step));
    }
    read_setup(reading, run, numbers, texts);
    run->load_in_path = true;
}

static void set_length(struct run *run, enum column column, double least, double most) {
    run_set(run, column, least == most && !column_objection(column, least) ? least : NAN);
}

static bool recognize(const cJSON *record) {
    return json_has(record, "world_info") && json_has(record, "engine") &&
           json_has(record, "performance");
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, "trtllm-bench", "serving", record);
    read_report(reading, run, record, record);
    for (enum column column = RUN_ISL; column <= RUN_OSL; column++) {
        const cJSON *lengths =
            json_at(record, column == RUN_ISL ? "dataset/isl_stats" : "dataset/osl_stats");
        set_length(run, column, json_number(json_get(lengths, "minimum")),
                   json_number(json_get(lengths, "maximum")));
    }
}

static void read_block(struct reading *reading, const cJSON *numbers) {
    if (!json_at(numbers,
                 "total_latency_ms|request_throughput_req_sec|token_throughput_tokens_sec")) {
        return;
    }
    const cJSON *texts = reading->block->texts;
    struct run *run = printed_add_run(reading, "trtllm-bench", "serving", numbers);
    read_report(reading, run, numbers, texts);
    key_add_text(&run->hash, run_text(run, RUN_MODEL));
    /* The dataset's rows have the input's length and then the output's. */
    char *least = (char *)json_string(json_get(texts, "min"));
    char *most = (char *)json_string(json_get(texts, "max"));
    for (enum column column = RUN_ISL; least && most && *least && *most && column <= RUN_OSL;
         column++) {
        double number = strtod(least, &least);
        set_length(run, column, number > 0 ? number : NAN, strtod(most, &most));
    }
}

static void read_line(struct reading *reading, void *state, const char *line) {
    static struct pattern title = {
        .source =
            "= (?:(ENGINE DETAILS)|([A-Z ]+ BACKEND)|WORLD \\+ RUNTIME|REQUEST DETAILS|PERFORMANCE OVERVIEW)"};
    static struct pattern log_line = {.source = "\\[TRT-?LLM\\]|\\[TensorRT-LLM\\]"};
    struct block *block = state;
    struct match match;
    bool is_title = line && pattern_find(&title, line, &match);
    bool is_first = is_title && (match.groups[1].start || match.groups[2].start);
    /* A report that lost its head begins with any section that comes after another's figures. */
    if (!line || is_first || (is_title && json_has(block->numbers, "total_latency_ms"))) {
        block_close(reading, block, read_block);
    }
    if (is_title && !block->numbers) {
        block_open(block, line, match.groups[0].start);
        if (match.groups[1].start) {
            (void)block_add(reading, block, "backend", "TRT");
        }
    } else if (block->numbers && !pattern_find(&log_line, block_text(block, line), NULL)) {
        (void)block_add_line(reading, block, line);
    }
}

const struct importer trtllm_importer = {
    .name = "trtllm-bench",
    .version = 2,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
    .marker = &marker,
    .state_size = sizeof(struct block),
    .read_line = read_line,
};
