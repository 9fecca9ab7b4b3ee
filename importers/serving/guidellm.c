/* guidellm's report, unversioned and version 2. Each of its benchmarks is a run. Requests that were
 * still in flight when time ran out are neither completed nor failed, and are only counted. */
#include "base/redact.h"
#include "importers/kit/importer.h"

#include <string.h>

static const struct field_map fields[] = {
    {"worker/backend_model|config/backend/model", RUN_MODEL, 0},
    {"request_totals/successful|metrics/request_totals/successful", RUN_COMPLETED, 0},
    {"request_totals/errored|metrics/request_totals/errored", RUN_FAILED, 0},
    /* A throughput's mean is the run's throughput; its median is not. */
    {"metrics/requests_per_second/successful/mean", RUN_REQUEST_THROUGHPUT, 0},
    {"metrics/output_tokens_per_second/successful/mean", RUN_OUTPUT_THROUGHPUT, 0},
    {"start_time", RUN_WINDOW_START_S, 0},
    {"end_time", RUN_WINDOW_END_S, 0},
    {0},
};

/* `time_per_output_token_ms` divides by n, and in version 2 includes TTFT, so it is no TPOT. */
static const struct {
    const char *path;
    enum column mean;
    double to_ms;
} latencies[] = {
    {"metrics/time_to_first_token_ms/successful/", RUN_MEAN_TTFT_MS, 1},
    {"metrics/inter_token_latency_ms/successful/", RUN_MEAN_TPOT_MS, 1},
    {"metrics/request_latency/successful/", RUN_MEAN_E2E_MS, 1000},
};

static bool recognize(const cJSON *record) {
    return json_at(record, "benchmarks/0/metrics/request_latency") != NULL;
}

/* From "prompt_tokens=256,output_tokens=128", or the same as JSON. */
static double length_in(const char *data, const char *key) {
    for (const char *at = data; at && (at = strstr(at, key)); at++) {
        const char *value = at + strlen(key) + strspn(at + strlen(key), "=: \"'");
        if (*value >= '1' && *value <= '9') {
            return (double)strtol(value, NULL, 10);
        }
    }
    return NAN;
}

/* The data setting is text up to 0.6, and an object from 0.7. */
static void read_workload(struct run *run, const cJSON *benchmark, const cJSON *report) {
    static const char *const variants[][2] = {
        {"isl_stddev", "prompt_tokens_stdev"}, {"osl_stddev", "output_tokens_stdev"},
        {"prefix_length", "prefix_tokens"},    {"isl_min", "prompt_tokens_min"},
        {"isl_max", "prompt_tokens_max"},      {"osl_min", "output_tokens_min"},
        {"osl_max", "output_tokens_max"},      {"prefix_count", "prefix_count"}};
    const cJSON *settings[] = {json_at(benchmark, "request_loader/data|config/requests/data"),
                               json_at(report, "args/data/0|config/spec/data/0")};
    struct text data = {0};
    for (size_t i = 0; i < COUNT(settings); i++) {
        if (cJSON_IsObject(settings[i])) {
            json_write(&data, settings[i], 0);
        } else if (json_string(settings[i])) {
            text_add(&data, settings[i]->valuestring);
        }
    }
    run_set(run, RUN_ISL, length_in(data.data, "prompt_tokens"));
    run_set(run, RUN_OSL, length_in(data.data, "output_tokens"));
    run_set_text(run, RUN_DATASET, isnan(run_number(run, RUN_ISL)) ? NULL : "synthetic");
    for (size_t i = 0; i < COUNT(variants); i++) {
        evidence_variant_number(&run->evidence, run->rank, variants[i][0],
                                length_in(data.data, variants[i][1]));
    }
    if (data.length && !run_text(run, RUN_DATASET)) { /* a file or a hub's data set */
        char *digest = redact_digest(data.data);
        evidence_variant(&run->evidence, run->rank, "data", digest);
        free(digest);
    }
    double turns = length_in(data.data, "turns");
    evidence_variant_number(&run->evidence, run->rank, "turns", turns > 1 ? turns : NAN);
    text_free(&data);
}

static void read_load(struct reading *reading, struct run *run, const cJSON *benchmark) {
    static const struct field_map loads[] = {
        {"streams", RUN_CONCURRENCY, 0}, {"rate", RUN_REQUEST_RATE, 0}, {0}};
    const cJSON *strategy = json_at(benchmark, "args/strategy|config/strategy");
    const char *type = json_string(json_get(strategy, "type_"));
    reading_map(reading, run, strategy, loads);
    run_set(run, RUN_CONCURRENCY, text_in(type, "synchronous") ? 1 : NAN);
    run_variant(run, "arrivals", json_get(strategy, "type_"),
                "constant synchronous concurrent throughput");
}

static void read_requests(struct reading *reading, struct run *run, const cJSON *list,
                          bool failed) {
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        /* Warm-up and cool-down are listed too, though the summary leaves them out. */
        if (reading_number(reading, item, "end_time|request_end_time") <
                run_number(run, RUN_WINDOW_START_S) ||
            reading_number(reading, item, "start_time|request_start_time") >
                run_number(run, RUN_WINDOW_END_S)) {
            continue;
        }
        struct request *request = run_add_request(run);
        request->start_s = reading_number(reading, item, "start_time|request_start_time");
        request->input_tokens = reading_number(reading, item, "prompt_tokens");
        request->output_tokens = reading_number(reading, item, "output_tokens");
        if (failed) {
            request_fail(request, json_string(json_at(item, "info/error|error")));
            continue;
        }
        request->ttft_ms = reading_number(reading, item, "time_to_first_token_ms");
        request->e2e_ms = reading_number(reading, item, "request_latency") * 1000;
        request->tpot_ms = request->output_tokens > 1
                               ? reading_number(reading, item, "inter_token_latency_ms")
                               : NAN;
    }
}

static void read_benchmark(struct reading *reading, const cJSON *benchmark, const cJSON *report) {
    static const struct field_map report_fields[] = {
        {"metadata/guidellm_version", RUN_TOOL_VERSION, 0},
        {"args/model|args/backend_kwargs/model|config/spec/backend/model", RUN_MODEL, 0},
        {0}};
    struct run *run = reading_add_run(reading, "guidellm", "serving", benchmark);
    reading_map(reading, run, benchmark, fields);
    reading_map(reading, run, report, report_fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        struct statistic_names names = {
            latencies[i].path,
            "mean,median,std_dev,percentiles/p90,percentiles/p95,percentiles/p99", ""};
        reading_latency(reading, run, benchmark, names, latencies[i].mean, latencies[i].to_ms);
    }
    read_load(reading, run, benchmark);
    read_workload(run, benchmark, report);
    reading_date(reading, run, json_get(benchmark, "start_time"));
    /* Totals come from the means: in old reports `tokens_per_second` counts each prompt twice. */
    double completed = run_number(run, RUN_COMPLETED);
    run_set(run, RUN_DURATION_S, completed / run_number(run, RUN_REQUEST_THROUGHPUT));
    run_set(run, RUN_TOTAL_INPUT_TOKENS,
            round(completed * reading_number(reading, benchmark,
                                             "metrics/prompt_token_count/successful/mean")));
    run_set(run, RUN_TOTAL_OUTPUT_TOKENS,
            round(completed * reading_number(reading, benchmark,
                                             "metrics/output_token_count/successful/mean")));
    read_requests(reading, run, json_at(benchmark, "requests/successful"), false);
    read_requests(reading, run, json_at(benchmark, "requests/errored"), true);
    run->requests_apart = true; /* a report may keep only a sample of them */
    reading_extras(reading, run, json_at(benchmark, "request_totals|metrics/request_totals"),
                   "requests.", 0);
    const cJSON *metrics = json_get(benchmark, "metrics");
    for (const cJSON *metric = cJSON_IsObject(metrics) ? metrics->child : NULL; metric;
         metric = metric->next) {
        double mean = json_number(json_at(metric, "successful/mean"));
        if (!isnan(mean)) {
            json_put(run->extra, metric->string, cJSON_CreateNumber(mean));
        }
    }
}

static void read_record(struct reading *reading, const cJSON *record) {
    for (const cJSON *item = json_get(record, "benchmarks")->child; item; item = item->next) {
        read_benchmark(reading, item, record);
    }
}

static bool is_report_name(const struct run *run, const char *part, bool is_stem) {
    return is_stem && text_equal(run_text(run, RUN_TOOL), "guidellm") &&
           text_equal(part, "benchmarks");
}

const struct importer guidellm_importer = {
    .name = "guidellm",
    .version = 1,
    .unread_texts = "prompt output",
    .is_fixed_name = is_report_name,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
