/* InferenceX's processed (`agg_`) rows, in every layout: flat, agentic and from the dashboard's
 * API. Latencies are in seconds, and throughput is per GPU, so the totals are worked back from the
 * GPU counts. Interactivity is never read: its meaning differs between layouts. */
#include "importers/kit/importer.h"

#include <string.h>

static const struct field_map label_fields[] = {
    {"conc", RUN_CONCURRENCY, 0},
    {"model", RUN_MODEL, 0},
    {"hw|hardware", RUN_HARDWARE, 0},
    {"framework", RUN_FRAMEWORK, 0},
    {"precision", RUN_PRECISION, 0},
    {"isl", RUN_ISL, 0},
    {"osl", RUN_OSL, 0},
    {"scenario_type", RUN_DATASET, 0},
    {"kv_cache_pool_tokens", RUN_KV_POOL_TOKENS, 0},
    {"num_requests_successful|metrics/num_requests_successful", RUN_COMPLETED, 0},
    {"request_accounting/records_error_dropped", RUN_FAILED, 0},
    {"request_metrics/throughput/duration_seconds|duration_seconds", RUN_DURATION_S, 0},
    {"request_metrics/throughput/total/tokens_per_second|total_tput_tps", RUN_TOTAL_THROUGHPUT, 0},
    {"request_metrics/throughput/output/tokens_per_second|output_tput_tps", RUN_OUTPUT_THROUGHPUT,
     0},
    {0},
};

static const struct {
    const char *name;
    enum column mean;
} latencies[] = {{"ttft", RUN_MEAN_TTFT_MS},
                 {"tpot", RUN_MEAN_TPOT_MS},
                 {"itl", RUN_MEAN_ITL_MS},
                 {"e2el", RUN_MEAN_E2E_MS}};

static bool recognize(const cJSON *record) {
    return json_has(record, "conc") && json_at(record, "hw|hardware") &&
           json_at(record, "tput_per_gpu|metrics|request_metrics|num_requests_total");
}

/* In these rows, 0 and "-" mean unknown. */
static double size_at(const cJSON *record, const char *role, const char *key) {
    char *path = text_format("%s%s", role, key);
    double size = json_number(json_at(record, path));
    free(path);
    return size >= 1 && size < 1e9 ? round(size) : NAN;
}

static void read_latencies(struct reading *reading, struct run *run, const cJSON *record,
                           const cJSON *metrics) {
    bool agentic = json_at(record, "scenario_type|request_metrics") ||
                   text_in(json_string(json_get(record, "benchmark_type")), "agentic_traces");
    for (size_t i = 0; i < COUNT(latencies); i++) {
        /* Agentic rows come from aiperf, whose "ITL" is TPOT; they have no chunk gaps. */
        enum column mean =
            agentic && latencies[i].mean == RUN_MEAN_ITL_MS ? RUN_MEAN_TPOT_MS : latencies[i].mean;
        char *flat = text_format("_%s", latencies[i].name);
        char *nested = text_format("request_metrics/latency/%s/", latencies[i].name);
        reading_latency(reading, run, metrics,
                        (struct statistic_names){"", "mean,median,std,p90,p95,p99", flat}, mean,
                        1000);
        reading_latency(reading, run, record,
                        (struct statistic_names){nested, "mean,p50,std,p90,p95,p99", ""}, mean,
                        1000);
        free(flat);
        free(nested);
    }
}

/* `dp_attention` is a flag in InferenceX's rows, and the DP size in those of `benchdb agg`. */
static void read_role(struct run *run, const cJSON *record, const char *role, enum column first) {
    char *key = text_format("%sdp_attention", role);
    const cJSON *attention = json_get(record, key);
    free(key);
    static const char *const others[][2] = {
        {"pp", "0 1"}, {"dcp_size", "0 1"}, {"pcp_size", "0 1"}, {"hw", ""}};
    for (size_t i = 0; i < COUNT(others); i++) {
        key = text_format("%s%s", role, others[i][0]);
        if (!cJSON_Compare(json_get(record, key), json_get(record, others[i][0]), false)) {
            run_variant(run, key, json_get(record, key), others[i][1]);
        }
        free(key);
    }
    double tp = size_at(record, role, "tp");
    double dp = size_at(record, role, "dp_attention");
    run_set(run, first + ROLE_TP, tp);
    run_set(run, first + ROLE_EP, size_at(record, role, "ep"));
    run_set(run, first + ROLE_WORKERS, size_at(record, role, "num_workers"));
    run_set(run, first + ROLE_DP, isnan(dp) && json_flag(attention) == 1 ? tp : dp);
}

struct per_gpu {
    double total;
    double output;
    double input;
};

static void read_disaggregated(struct run *run, const cJSON *record, struct per_gpu per_gpu,
                               bool split) {
    double prefill = size_at(record, "", "num_prefill_gpu");
    double decode = size_at(record, "", "num_decode_gpu");
    double gpus = prefill + decode;
    if (isnan(gpus)) { /* in the first layout, `tp` is the count of all GPUs */
        gpus = size_at(record, "", "tp");
        decode = round(gpus * (per_gpu.total - per_gpu.input) / (per_gpu.output - per_gpu.input));
        decode = split && decode >= 1 && decode < gpus ? decode : NAN;
        prefill = gpus - decode;
    }
    run_set(run, RUN_GPUS, gpus);
    run_set(run, RUN_PREFILL_GPUS, prefill);
    run_set(run, RUN_DECODE_GPUS, decode);
    read_role(run, record, "prefill_", RUN_PREFILL_GPUS);
    read_role(run, record, "decode_", RUN_DECODE_GPUS);
    run_default(run, RUN_OUTPUT_THROUGHPUT, per_gpu.output * (split ? decode : gpus));
}

static void read_aggregated(struct run *run, const cJSON *record, struct per_gpu per_gpu) {
    /* The API's num_*_gpu are tp x ep for such a row, which is too many. */
    bool multinode = json_flag(json_get(record, "is_multinode")) == 1;
    double tp = fmax(size_at(record, "", "tp"), size_at(record, "", "prefill_tp|decode_tp"));
    double pp = size_at(record, "", "pp|prefill_pp");
    run_set(run, RUN_GPUS, round(run_number(run, RUN_TOTAL_THROUGHPUT) / per_gpu.total));
    run_default(run, RUN_GPUS, size_at(record, "", "num_gpus"));
    if (multinode && !json_has(record, "metrics")) {
        run_default(run, RUN_GPUS,
                    fmax(size_at(record, "", "num_prefill_gpu"), 0) +
                        fmax(size_at(record, "", "num_decode_gpu"), 0));
    }
    run_default(run, RUN_GPUS,
                formula_gpus(tp, pp, NAN, false) * fmax(size_at(record, "", "pcp_size"), 1) *
                    (multinode ? fmax(size_at(record, "", "prefill_num_workers"), 1) : 1));
    run_set(run, RUN_TP, tp);
    run_set(run, RUN_PP, pp);
    run_set(run, RUN_EP, size_at(record, "", "ep|prefill_ep"));
    run_set(run, RUN_DP_ATTENTION, json_flag(json_at(record, "dp_attention|prefill_dp_attention")));
    run_default(run, RUN_OUTPUT_THROUGHPUT, per_gpu.output * run_number(run, RUN_GPUS));
}

static void read_throughput(struct reading *reading, struct run *run, const cJSON *record,
                            const cJSON *metrics) {
    struct per_gpu per_gpu = {
        reading_number(reading, metrics,
                       "tput_per_gpu|request_metrics/throughput/per_gpu/total_tput_tps"),
        reading_number(reading, metrics,
                       "output_tput_per_gpu|request_metrics/throughput/per_gpu/output_tput_tps"),
        reading_number(reading, metrics,
                       "input_tput_per_gpu|request_metrics/throughput/per_gpu/input_tput_tps"),
    };
    /* Figures that don't add up were divided by the GPUs of their own role. */
    double said = json_flag(json_get(record, "disagg"));
    double slack = said == 0 ? 1e-3 : 1e-6;
    bool split = fabs(per_gpu.output + per_gpu.input - per_gpu.total) > slack * per_gpu.total;
    bool has_roles =
        !isnan(size_at(record, "", "num_prefill_gpu") + size_at(record, "", "num_decode_gpu"));
    const char *framework = run_text(run, RUN_FRAMEWORK);
    bool early_dynamo = isnan(said) && framework && text_starts_with(framework, "dynamo");
    if (split || (said == 1 && has_roles) || early_dynamo) {
        read_disaggregated(run, record, per_gpu, split);
    } else {
        read_aggregated(run, record, per_gpu);
    }
    run_default(run, RUN_TOTAL_THROUGHPUT, per_gpu.total * run_number(run, RUN_GPUS));
    if (per_gpu.total == 0) {
        run_default(run, RUN_COMPLETED, 0);
    }
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, "inferencex", "serving", record);
    const cJSON *metrics =
        cJSON_IsObject(json_get(record, "metrics")) ? json_get(record, "metrics") : record;
    run->rank = RANK_PROCESSED;
    run->identity =
        (struct identity){.grade = metrics == record ? GRADE_PROCESSED : GRADE_REPUBLISHED,
                          .family = FAMILY_SERVING,
                          .tolerance_ms = 1e-6};
    reading_map(reading, run, record, label_fields);
    if (run_number(run, RUN_ISL) == 0 && run_number(run, RUN_OSL) == 0) {
        run->numbers[RUN_ISL] = run->numbers[RUN_OSL] = NAN;
    }
    read_latencies(reading, run, record, metrics);
    read_throughput(reading, run, record, metrics);
    reading_date(reading, run, json_get(record, "date"));
    const char *image = json_string(json_get(record, "image"));
    run_set_text(run, RUN_FRAMEWORK_VERSION,
                 image && strrchr(image, ':') ? strrchr(image, ':') + 1 : image);
    run_variant(run, "spec", json_at(record, "spec_decoding|spec_method"), "");
    if (json_flag(json_get(record, "mtp")) == 1) {
        evidence_variant(&run->evidence, run->rank, "spec", "mtp");
    }
    run_variant(run, "offload", json_at(record, "kv_offloading|offload_mode"), "");
    run_variant(run, "offload_backend",
                json_at(record, "kv_offload_backend/name|kv_offload_backend"), "");
    run_variant(run, "dcp", json_get(record, "dcp_size"), "0 1");
    run_variant(run, "pcp", json_get(record, "pcp_size"), "0 1");
    reading_extras(reading, run, metrics, "", 3);
    cJSON_DeleteItemFromObjectCaseSensitive(run->extra,
                                            "std_intvty"); /* 1000 / std means nothing */
    run_keep_strings(run, record, "hw image infmax_model_prefix run_url");
}

const struct importer inferencex_importer = {
    .name = "inferencex",
    .version = 2,
    .recognize = recognize,
    .read = read_record,
};
