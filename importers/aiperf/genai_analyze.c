/* The CSV of `genai-perf analyze`: a row for each configuration, with p99 latencies only. */
#include "importers/kit/importer.h"

#include <string.h>

static const struct field_map fields[] = {
    {"concurrency", RUN_CONCURRENCY, 0},
    {"request_rate", RUN_REQUEST_RATE, 0},
    {"isl", RUN_ISL, 0},
    {"p99_time_to_first_token", RUN_P99_TTFT_MS, 0},
    {"p99_inter_token_latency", RUN_P99_TPOT_MS, 0},
    {"p99_request_latency", RUN_P99_E2E_MS, 0},
    {"avg_output_token_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {"request_throughput", RUN_REQUEST_THROUGHPUT, 0},
    {0},
};

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "config_name") && row_has_column(csv, "p99_request_latency");
}

static void read_row(struct reading *reading, const cJSON *row) {
    struct run *run = reading_add_run(reading, "genai-perf", "serving", row);
    reading_map(reading, run, row, fields);
    const char *name = json_string(json_get(row, "config_name"));
    const char *counter = name ? strstr(name, "_run_config_") : NULL;
    if (counter) {
        char *model = mem_strndup(name, (size_t)(counter - name));
        run_set_text(run, RUN_MODEL, model);
        free(model);
    }
    run_variant(run, "num_prompts", json_at(row, "num_prompts|num_dataset_entries"), "");
    run_variant(run, "batch", json_get(row, "batch_size"), "1");
    reading_extras(reading, run, row, "", 0);
    run_keep_strings(run, row, "config_name");
}

static void read_rows(struct reading *reading, struct csv *csv) {
    reading_rows(reading, csv, read_row);
}

const struct importer genai_analyze_importer = {
    .name = "genai-perf-analyze",
    .version = 1,
    .fixed_names = "analyze_export_genai_perf",
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
