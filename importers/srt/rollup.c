/* srt-slurm's benchmark-rollup.csv: medians to three decimals. A row joins its raw result where
 * that is imported too, and stands for it where not. */
#include "importers/kit/importer.h"
#include "model/hardware.h"

#include <string.h>

static const struct field_map fields[] = {
    {"config", RUN_CONFIG, 0},
    {"concurrency", RUN_CONCURRENCY, 0},
    {"total_token_throughput", RUN_TOTAL_THROUGHPUT, 0},
    {"output_token_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {"median_ttft", RUN_MEDIAN_TTFT_MS, 0},
    {"median_tpot", RUN_MEDIAN_TPOT_MS, 0},
    {"median_itl", RUN_MEDIAN_ITL_MS, 0},
    {0},
};

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "total_gpu_count") && row_has_column(csv, "total_token_throughput");
}

/* For an aggregated job, "Decode GPU Count" is the GPUs at work, which may be part of a node. Only
 * the name tells such a row from a disaggregated one. */
static bool is_named_aggregated(const cJSON *row) {
    const char *name = json_string(json_get(row, "config"));
    return name && strcasestr(name, "agg") && !strcasestr(name, "disagg");
}

static void read_row(struct reading *reading, const cJSON *row) {
    struct run *run = reading_add_run(reading, "vllm", "serving", row);
    run->rank = RANK_ROLLUP;
    run->identity = (struct identity){
        .grade = GRADE_ROUNDED, .family = FAMILY_SERVING, .tolerance_ms = 0.000501};
    reading_map(reading, run, row, fields);
    /* As a label of the path's rank, the name gives way with the rest of the path to a raw
     * result's. */
    evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_CONFIG, run_text(run, RUN_CONFIG));
    char *hardware =
        run_text(run, RUN_CONFIG) ? hardware_named_in(run_text(run, RUN_CONFIG)) : NULL;
    evidence_text(&run->evidence, RANK_PATH_HINT, RUN_HARDWARE, hardware);
    free(hardware);
    run_clear(run, RUN_CONFIG);

    /* The later layout divides by the GPUs at work, which may be fewer than those allocated. */
    double total = run_number(run, RUN_TOTAL_THROUGHPUT);
    double gpus = round(total / reading_number(reading, row, "total_token_throughput_per_gpu"));
    double allocated = reading_number(reading, row, "total_gpu_count");
    double working = reading_number(reading, row, "total_working_gpu_count");
    gpus = working >= 1 ? working : gpus >= 1 && gpus <= allocated ? gpus : allocated;
    run_set(run, RUN_GPUS, gpus);
    double decode = reading_number(reading, row, "decode_working_gpu_count");
    bool splits = reading_number(reading, row, "prefill_working_gpu_count") > 0;
    if (isnan(decode)) {
        /* The allocated GPUs tell the split only if all of them worked. */
        decode = reading_number(reading, row, "decode_gpu_count");
        splits = gpus == allocated && !is_named_aggregated(row);
    }
    if (splits && decode > 0 && decode < gpus) {
        run_set(run, RUN_DECODE_GPUS, decode);
        run_set(run, RUN_PREFILL_GPUS, gpus - decode);
    }
    if (total == 0) {
        run_set(run, RUN_COMPLETED, 0);
    }
    reading_extras(reading, run, row, "", 0);
}

static void read_rows(struct reading *reading, struct csv *csv) {
    reading_rows(reading, csv, read_row);
}

const struct importer srt_rollup_importer = {
    .name = "srt-rollup",
    .version = 1,
    .fixed_names = "benchmark-rollup",
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
