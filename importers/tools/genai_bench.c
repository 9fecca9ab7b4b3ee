/* genai-bench: a file for each scenario and concurrency, beside one that describes the experiment.
 */
#include "importers/kit/importer.h"

static const struct field_map fields[] = {
    {"num_concurrency", RUN_CONCURRENCY, 0},
    {"num_completed_requests", RUN_COMPLETED, 0},
    {"num_error_requests", RUN_FAILED, 0},
    {"run_duration", RUN_DURATION_S, 0},
    {"requests_per_second", RUN_REQUEST_THROUGHPUT, 0},
    {"requests_per_minute", RUN_REQUEST_THROUGHPUT, 1.0 / 60},
    {"mean_output_throughput_tokens_per_s", RUN_OUTPUT_THROUGHPUT, 0},
    {"mean_total_tokens_throughput_tokens_per_s", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static const struct field_map experiment_fields[] = {
    {"model", RUN_MODEL, 0},
    {"server_engine", RUN_FRAMEWORK, 0},
    {"server_version", RUN_FRAMEWORK_VERSION, 0},
    {"server_gpu_type", RUN_HARDWARE, 0},
    {"server_gpu_count", RUN_GPUS, 0},
    {0},
};

static const struct {
    const char *before;
    enum column mean;
} latencies[] = {
    {"stats/ttft/", RUN_MEAN_TTFT_MS},
    {"stats/tpot/", RUN_MEAN_TPOT_MS},
    {"stats/e2e_latency/", RUN_MEAN_E2E_MS},
};

static bool recognize(const cJSON *record) {
    return json_at(record, "aggregated_metrics/stats") != NULL;
}

static void read_scenario(struct run *run, const cJSON *scenario) {
    static struct pattern fixed = {.source = "^D\\((\\d{1,9}), ?(\\d{1,9})\\)$"};
    struct match match;
    if (json_string(scenario) && pattern_find(&fixed, scenario->valuestring, &match)) {
        run_set(run, RUN_ISL, strtod(match.groups[1].start, NULL));
        run_set(run, RUN_OSL, strtod(match.groups[2].start, NULL));
    } else {
        run_variant(run, "scenario", scenario, "");
    }
}

static void read_requests(struct reading *reading, struct run *run, const cJSON *list,
                          double to_ms) {
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next) {
        struct request *request = run_add_request(run);
        if (json_get(item, "error_code")) {
            request_fail(request, json_string(json_get(item, "error_message")));
            continue;
        }
        request->input_tokens = reading_number(reading, item, "num_input_tokens");
        request->output_tokens = reading_number(reading, item, "num_output_tokens");
        request->ttft_ms = reading_number(reading, item, "ttft") * to_ms;
        request->tpot_ms = reading_number(reading, item, "tpot") * to_ms;
        request->e2e_ms = reading_number(reading, item, "e2e_latency") * to_ms;
    }
}

/* Its statistics leave out the first and last requests, as warm-up and cool-down, and its list has
 * them all. The others are the stretch whose latencies add up to the sum in those statistics. */
static void keep_measured_requests(struct reading *reading, struct run *run, const cJSON *e2e,
                                   double to_ms) {
    double sum = json_number(json_get(e2e, "sum")) * to_ms;
    double kept = round(sum / (json_number(json_get(e2e, "mean")) * to_ms));
    struct request *items = run->requests.items;
    size_t start = 0;
    double inside = 0;
    for (size_t end = 0; end < run->requests.count && kept < run_number(run, RUN_COMPLETED);
         end++) {
        inside += items[end].status == REQUEST_OK;
        sum -= fmax(items[end].e2e_ms, 0);
        for (; inside > kept && start < end; start++) {
            inside -= items[start].status == REQUEST_OK;
            sum += fmax(items[start].e2e_ms, 0);
        }
        if (inside == kept && fabs(sum) < 1e-3) {
            size_t count = 0;
            for (size_t i = 0; i < run->requests.count; i++) {
                items[count] = items[i];
                count += (i >= start && i <= end) || items[i].status != REQUEST_OK;
            }
            reading->rows[ROW_READ] += count;
            reading->rows[ROW_WARM_UP] += run->requests.count - count;
            run->requests.count = count;
            run_set(run, RUN_COMPLETED, kept);
        }
    }
}

static void read_record(struct reading *reading, const cJSON *record) {
    const cJSON *metrics = json_get(record, "aggregated_metrics");
    double to_ms = text_in(json_string(json_get(record, "_time_unit")), "ms") ? 1 : 1000;
    struct run *run = reading_add_run(reading, "genai-bench", "serving", metrics);
    reading_map(reading, run, metrics, fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        reading_latency(
            reading, run, metrics,
            (struct statistic_names){latencies[i].before, "mean,p50,stddev,p90,p95,p99", ""},
            latencies[i].mean, to_ms);
    }
    read_requests(reading, run, json_get(record, "individual_request_metrics"), to_ms);
    keep_measured_requests(reading, run, json_at(metrics, "stats/e2e_latency"), to_ms);
    bool embeds = text_in(json_string(json_get(metrics, "iteration_type")), "batch_size");
    if (embeds) {
        reading_map(reading, run, metrics,
                    (struct field_map[]){{"batch_size", RUN_BATCH_SIZE, 0}, {0}});
    }
    run_set_totals(run, run_number(run, RUN_COMPLETED),
                   reading_number(reading, metrics, "stats/num_input_tokens/mean"),
                   reading_number(reading, metrics, "stats/num_output_tokens/mean"));
    read_scenario(run, json_get(metrics, "scenario"));
    if (embeds) {
        run_drop_absent_output(run);
    }
    cJSON *experiment = reading_load_beside(reading, "experiment_metadata.json");
    reading_map(reading, run, experiment, experiment_fields);
    cJSON_Delete(experiment);
}

static struct pattern own_names = {.source = "_(num_concurrency|batch_size)_\\d+_time_\\d+s$"};

const struct importer genai_bench_importer = {
    .name = "genai-bench",
    .version = 2,
    .own_names = &own_names,
    .by_products =
        (const struct by_product[]){
            {"traffic_scenario", "num_concurrency",
             "genai-bench's description of an experiment, which is read with its runs"},
            {0}},
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
