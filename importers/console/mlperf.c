/* MLPerf LoadGen's summary, mlperf_log_summary.txt: lines of "label : value" under a banner. Only a
 * language model's has token figures. The system and the model stand only in the path. */
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

static struct pattern banner = {.source = "MLPerf Results Summary"};

/* A rate marked "(inferred)" is no count of tokens; its label keeps the mark, and so fills nothing.
 */
static const struct field_map fields[] = {
    {"samples_per_second|completed_samples_per_second|qps_w_loadgen_overhead",
     RUN_REQUEST_THROUGHPUT, 0},
    {"tokens_per_second|completed_tokens_per_second|tps_w_loadgen_overhead", RUN_OUTPUT_THROUGHPUT,
     0},
    {0},
};

static const struct {
    const char *label;
    enum column mean;
} latencies[] = {
    {"_latency_ns", RUN_MEAN_E2E_MS},
    {"_first_token_latency_ns", RUN_MEAN_TTFT_MS},
    {"_time_to_output_token_ns", RUN_MEAN_TPOT_MS},
    {"_time_per_output_token_ns", RUN_MEAN_TPOT_MS},
};

/* results/<system>/<model>/<scenario>/performance/run_1/ */
static void read_model(struct run *run, const char *path) {
    static struct pattern layout = {.source = "/([^/]+)/[^/]+/performance/run_\\d+/[^/]+$"};
    struct match match;
    if (pattern_find(&layout, path, &match)) {
        char *model = match_text(&match, 1);
        evidence_text(&run->evidence, RANK_PATH_HINT, RUN_MODEL, model);
        free(model);
    }
}

static void read_summary(struct reading *reading, const cJSON *values) {
    static const char statistics[] =
        "mean,50_00_percentile,std,90_00_percentile,95_00_percentile,99_00_percentile";
    if (!json_at(values, fields[1].path) && !json_get(values, "mean_first_token_latency_ns")) {
        reading->skipped = "an MLPerf summary without token figures";
        return;
    }
    const cJSON *texts = reading->block->texts;
    const char *scenario = json_string(json_get(texts, "scenario"));
    if (text_in(scenario, "Server") && !json_get(values, "target_qps") && !reading->line_is_whole) {
        READING_FAIL(reading, "the summary ends before \"target_qps\"; was the file cut short?");
    }
    struct run *run = printed_add_run(reading, "mlperf", "serving", values);
    run->load_in_path = false;
    key_add_text(&run->hash, scenario);
    reading_map(reading, run, values, fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        reading_latency(reading, run, values,
                        (struct statistic_names){"", statistics, latencies[i].label},
                        latencies[i].mean, 1e-6);
    }
    run_set(run, RUN_REQUEST_RATE,
            text_in(scenario, "Server") ? reading_number(reading, values, "target_qps") : NAN);
    run_set(run, RUN_CONCURRENCY, text_in(scenario, "SingleStream") ? 1 : NAN);
    run_variant(run, "scenario", json_get(texts, "scenario"), "");
    run_keep_strings(run, texts, "result_is");
    if (text_in(json_string(json_get(texts, "result_is")), "INVALID")) {
        run_doubt(run,
                  "LoadGen calls the result INVALID: the run was too short, or missed its limits");
    }
    read_model(run, reading->path);
}

static void read_line(struct reading *reading, void *state, const char *line) {
    struct block *block = state;
    struct match match;
    if (!line || pattern_find(&banner, line, &match)) {
        block_close(reading, block, read_summary);
        if (line) {
            block_open(block, line, match.groups[0].start);
        }
    } else if (block->numbers) {
        (void)block_add_line(reading, block, line);
    }
}

static struct pattern layout_names = {.source = "^(mlperf_log_summary|performance)$"};

const struct importer mlperf_importer = {
    .name = "mlperf",
    .version = 2,
    .own_names = &layout_names,
    .marker = &banner,
    .state_size = sizeof(struct block),
    .read_line = read_line,
};
