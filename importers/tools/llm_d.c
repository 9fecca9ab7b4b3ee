/* llm-d's benchmark report, versions 0.1 and 0.2, in YAML or JSON. It is converted from another
 * tool's result, whose meanings it keeps, and which it restates. Its `native` parts may hold
 * secrets, and are not read. */
#include "importers/tools/inference_perf.h"

static struct pattern yaml_marker = {.source = "^(?:scenario|metrics|results):"};

static const char figures_path[] = "metrics|results/request_performance/aggregate";

static const struct field_map figure_fields[] = {
    {"throughput/requests_per_sec|throughput/request_rate/mean", RUN_REQUEST_THROUGHPUT, 0},
    {"throughput/output_tokens_per_sec|throughput/output_token_rate/mean", RUN_OUTPUT_THROUGHPUT,
     0},
    {"throughput/total_tokens_per_sec|throughput/total_token_rate/mean", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static const struct field_map scenario_fields[] = {
    {"model/name", RUN_MODEL, 0},
    {"model/quantization", RUN_PRECISION, 0},
    {"host/accelerator/0/model", RUN_HARDWARE, 0},
    {0},
};

/* Version 0.1 has only the harness's own settings. */
static const struct {
    const char *path;
    enum column column;
} loads[] = {
    {"standardized/rate_qps|args/request_rate", RUN_REQUEST_RATE},
    {"standardized/concurrency|args/max_concurrency", RUN_CONCURRENCY},
    {"standardized/input_seq_len/value", RUN_ISL},
    {"standardized/output_seq_len/value", RUN_OSL},
};

static bool recognize(const cJSON *record) {
    return json_has(record, "scenario") && json_has(record, "version") &&
           json_get(json_at(record, figures_path), "requests");
}

/* An engine's count of GPUs is that of one pod, and a replica may span several. Returns all. */
static double read_engine(struct reading *reading, struct run *run, const cJSON *engine) {
    double replicas = fmax(reading_number(reading, engine, "replicas"), 1);
    double gpus = reading_number(reading, engine, "accelerator/count") * replicas *
                  fmax(reading_number(reading, engine, "accelerator/parallelism/workers"), 1);
    const double parts[] = {[ROLE_GPUS] = gpus,
                            [ROLE_WORKERS] = replicas,
                            [ROLE_TP] =
                                reading_number(reading, engine, "accelerator/parallelism/tp")};
    const char *role = json_string(json_get(engine, "role"));
    for (enum column i = 0; i < COUNT(parts) && text_in(role, "prefill decode"); i++) {
        enum column column = (text_in(role, "prefill") ? RUN_PREFILL_GPUS : RUN_DECODE_GPUS) + i;
        double value =
            parts[i] + (i == (enum column)ROLE_TP ? 0 : fmax(run_number(run, column), 0));
        run_set(run, column, column_objection(column, value) ? NAN : value);
    }
    return gpus;
}

static void read_system(struct reading *reading, struct run *run, const cJSON *scenario) {
    static const struct field_map engine_fields[] = {
        {"model/name", RUN_MODEL, 0}, {"accelerator/model", RUN_HARDWARE, 0}, {0}};
    reading_map(reading, run, scenario, scenario_fields);
    if (text_in(run_text(run, RUN_MODEL), "unknown")) {
        run_clear(run, RUN_MODEL);
        run_set_text(run, RUN_MODEL, json_string(json_at(scenario, "load/args/server/model_name")));
    }
    double gpus = 0;
    const cJSON *parts = json_at(scenario, "stack|host/accelerator");
    for (const cJSON *part = parts ? parts->child : NULL; part; part = part->next) {
        const cJSON *engine = json_get(part, "standardized");
        if (!engine) {
            gpus += reading_number(reading, part, "count");
        } else if (text_equal(json_string(json_get(engine, "kind")), "inference_engine")) {
            reading_map(reading, run, engine, engine_fields);
            gpus += read_engine(reading, run, engine);
        }
    }
    /* Without a prefill role, llm-d calls its only one decode. */
    for (enum column i = 0; i <= (enum column)ROLE_TP && isnan(run_number(run, RUN_PREFILL_GPUS));
         i++) {
        run_clear(run, RUN_DECODE_GPUS + i);
    }
    run_set(run, RUN_GPUS, column_objection(RUN_GPUS, gpus) ? NAN : gpus);
}

static void read_latencies(struct reading *reading, struct run *run, const cJSON *latencies,
                           const char *harness) {
    bool itl_is_tpot = text_in(harness, "aiperf genai-perf guidellm");
    for (size_t i = 0; i < COUNT(inference_perf_latencies); i++) {
        enum column mean = inference_perf_latencies[i].mean;
        const cJSON *latency = json_get(latencies, inference_perf_latencies[i].name);
        const char *unit = json_string(json_get(latency, "units"));
        double to_ms = text_in(unit, "s s/token") ? 1000 : text_in(unit, "ms ms/token") ? 1 : 0;
        /* guidellm's time per output token can include TTFT. */
        if (to_ms > 0 && !(itl_is_tpot && mean == RUN_MEAN_TPOT_MS)) {
            reading_latency(reading, run, latency,
                            (struct statistic_names){"", "mean,p50,stddev,p90,p95,p99", ""},
                            itl_is_tpot && mean == RUN_MEAN_ITL_MS ? RUN_MEAN_TPOT_MS : mean,
                            to_ms);
        }
    }
}

static void read_record(struct reading *reading, const cJSON *record) {
    const cJSON *figures = json_at(record, figures_path);
    const cJSON *load = json_at(record, "scenario/load");
    const char *harness = json_string(json_at(load, "standardized/tool|name"));
    struct run *run = reading_add_run(reading, "llm-d", "serving", figures);
    run->identity.grade = GRADE_PRINTED;
    run->load_in_path = true;
    bool of_inference_perf = text_in(harness, "inference-perf");
    bool of_aiperf = text_in(harness, "aiperf");
    reading_map(reading, run, figures, figure_fields);
    /* From inference-perf, the duration ends with the last request that was sent. */
    if (!of_inference_perf) {
        reading_map(reading, run, figures,
                    (struct field_map[]){{"time/duration", RUN_DURATION_S, 0}, {0}});
    }
    if (of_aiperf && json_number(json_at(figures, "requests/failures")) > 0) {
        run_doubt(run,
                  "requests failed, but llm-d counts the kinds of aiperf's errors, and not them");
    } else {
        reading_map(reading, run, figures,
                    (struct field_map[]){{"requests/failures", RUN_FAILED, 0}, {0}});
    }
    read_latencies(reading, run, json_get(figures, "latency"), harness);
    read_system(reading, run, json_get(record, "scenario"));
    for (size_t i = 0; i < COUNT(loads); i++) { /* no cap is ".inf", which is no number */
        double number = json_number(json_at(load, loads[i].path));
        run_set(run, loads[i].column, column_objection(loads[i].column, number) ? NAN : number);
    }
    double lost = fmax(reading_number(reading, figures, "requests/incomplete"), 0) +
                  fmax(run_number(run, RUN_FAILED), 0);
    double completed = reading_number(reading, figures, "requests/total") - lost;
    run_set(run, RUN_COMPLETED, column_objection(RUN_COMPLETED, completed) ? NAN : completed);
    run_set_totals(run, completed, reading_number(reading, figures, "requests/input_length/mean"),
                   reading_number(reading, figures, "requests/output_length/mean"));
    run_variant(run, "harness", json_at(load, "standardized/tool|name"), "");
    run_variant(run, "prefix_length", json_at(load, "standardized/prefix/prefix_len/value"), "0");
    reading_date(reading, run, json_at(record, "run/time/start|metrics/time/start"));
    if (of_inference_perf && !isnan(run_number(run, RUN_CONCURRENCY))) {
        run_clear(run, RUN_REQUEST_RATE); /* it is the number of requests */
    }
    if (of_inference_perf) {
        inference_perf_check_tpot(run);
    }
}

static struct pattern own_names = {
    .source =
        "^benchmark_report(_v[\\d._]+)?,?(_stage_\\d+_lifecycle_metrics\\.json|_results(\\.json_\\d+)?)?$"};

const struct importer llm_d_importer = {
    .name = "llm-d",
    .version = 2,
    .own_names = &own_names,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
    .yaml_marker = &yaml_marker,
};
