/* gptManagerBenchmark, TensorRT-LLM's older benchmark: a CSV of one row, or the same pairs printed.
 * It records no model, load or lengths. */
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

static struct pattern marker = {.source = "\\[BENCHMARK\\] seq_throughput"};

static const struct field_map fields[] = {
    {"num_samples", RUN_COMPLETED, 0},
    {"num_error_samples", RUN_FAILED, 0},
    {"total_latency", RUN_DURATION_S, 1e-3},
    {"seq_throughput", RUN_REQUEST_THROUGHPUT, 0},
    {"token_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {0},
};

/* Its "inter token latency" is one mean for each request, which is TPOT. */
static const struct {
    const char *after;
    enum column mean;
} latencies[] = {
    {"_sequence_latency", RUN_MEAN_E2E_MS},
    {"_time_to_first_token", RUN_MEAN_TTFT_MS},
    {"_inter_token_latency", RUN_MEAN_TPOT_MS},
};

static void read_record(struct reading *reading, const cJSON *record) {
    if (!json_get(record, "total_latency")) {
        return;
    }
    struct run *run = (reading->block ? printed_add_run : reading_add_run)(
        reading, "gptManagerBenchmark", "serving", record);
    run->load_in_path = true;
    run_set_text(run, RUN_FRAMEWORK, "trtllm");
    reading_map(reading, run, record, fields);
    for (size_t i = 0; i < COUNT(latencies); i++) {
        reading_latency(reading, run, record,
                        (struct statistic_names){"", "avg,p50,std,p90,p95,p99", latencies[i].after},
                        latencies[i].mean, 1);
    }
    reading_extras(reading, run, record, "", 0);
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "seq_throughput") && row_has_column(csv, "total_latency");
}

static void read_rows(struct reading *reading, struct csv *csv) {
    reading_rows(reading, csv, read_record);
}

static void read_line(struct reading *reading, void *state, const char *line) {
    static struct pattern pair = {.source = "\\[BENCHMARK\\] (\\w+)(?:\\([^)]*\\))? (.+)"};
    struct block *block = state;
    struct match match;
    char *name = line && pattern_find(&pair, line, &match) ? match_text(&match, 1) : NULL;
    if (!line ||
        (text_in(name, "num_samples total_latency") && json_has(block->numbers, "total_latency"))) {
        block_close(reading, block, read_record);
    }
    if (name) {
        if (!block->numbers) {
            block_open(block, line, line);
        }
        (void)block_add(reading, block, name, match.groups[2].start);
    }
    free(name);
}

const struct importer gpt_manager_importer = {
    .name = "gptManagerBenchmark",
    .version = 1,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
    .marker = &marker,
    .state_size = sizeof(struct block),
    .read_line = read_line,
};
