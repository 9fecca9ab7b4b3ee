/* The report of transcribe.cpp's transcribe-batch-bench: a row for each batch size. */
#include "importers/kit/importer.h"

static const struct field_map fields[] = {
    {"n_batch", RUN_BATCH_SIZE, 0},
    {"audio_s", RUN_AUDIO_S, 0},
    {"error", RUN_ERROR, 0},
    {"model", RUN_MODEL, 0}, /* added by `collect batch` */
    {0},
};

static bool recognize(const cJSON *record) {
    return json_has(record, "n_batch") && json_has(record, "wall_mean_ms");
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, "batch-bench", "batch", record);
    reading_map(reading, run, record, fields);
    run_set_text(run, RUN_FRAMEWORK, "transcribe.cpp");
    run_variant(run, "backend", json_get(record, "backend"), "");
    run_variant(run, "clip_s", json_get(record, "audio_s"), "");
    run_variant(run, "threads", json_get(record, "threads"), "0");
    double wall_ms = reading_number(reading, record, "wall_mean_ms");
    if (run_text(run, RUN_ERROR) || !(wall_ms > 0)) {
        /* A failed row has zeros, which would rank as the fastest. */
        run_set_text(run, RUN_ERROR, run_text(run, RUN_ERROR) ? NULL : "no time was measured");
        run_set(run, RUN_COMPLETED, 0);
        return;
    }
    double batch = run_number(run, RUN_BATCH_SIZE);
    run_set(run, RUN_MEAN_E2E_MS, wall_ms);
    run_set(run, RUN_COMPLETED, round(reading_number(reading, record, "n_iters")));
    run_set(run, RUN_DURATION_S, reading_number(reading, record, "elapsed_s"));
    run_set(run, RUN_REQUEST_THROUGHPUT, batch * 1000 / wall_ms);
    reading_extras(reading, run, record, "", 0);
}

const struct importer batch_bench_importer = {
    .name = "batch-bench",
    .version = 1,
    .recognize = recognize,
    .read = read_record,
};
