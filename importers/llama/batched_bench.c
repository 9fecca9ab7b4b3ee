/* llama-batched-bench's JSONL: `pl` sequences are prefilled together, then decoded in step. */
#include "importers/llama/llama.h"

static const struct field_map fields[] = {
    {"pp", RUN_ISL, 0},
    {"tg", RUN_OSL, 0},
    {"pl", RUN_BATCH_SIZE, 0},
    {"t", RUN_DURATION_S, 0},
    {"speed", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static const char *const options[][2] = {
    {"is_pp_shared", "0"}, {"flash_attn", "0"},        {"n_batch", "2048"},
    {"n_ubatch", "512"},   {"n_gpu_layers", "-1 999"}, {"n_threads", ""},
};

static bool recognize(const cJSON *record) {
    return json_has(record, "speed_tg") && json_has(record, "pl");
}

/* A printed time has three decimals, and its speed more digits. */
static double time_of(struct reading *reading, const cJSON *record, const char *time,
                      const char *speed, double tokens) {
    double written = reading_number(reading, record, time);
    double exact = tokens / json_number(json_get(record, speed));
    return cJSON_IsString(json_get(record, time)) && written < 1 && fabs(exact - written) < 0.00051
               ? exact
               : written;
}

void llama_batched_read(struct reading *reading, struct run *run, const cJSON *record) {
    reading_map(reading, run, record, fields);
    run_set_text(run, RUN_FRAMEWORK, "llama.cpp");
    for (size_t i = 0; i < COUNT(options); i++) {
        run_variant(run, options[i][0], json_get(record, options[i][0]), options[i][1]);
    }
    /* `speed_tg` leaves prefill out; output throughput is over the whole time, as for every tool.
     */
    double steps = run_number(run, RUN_OSL);
    run_set(run, RUN_COMPLETED, run_number(run, RUN_BATCH_SIZE));
    run_set(run, RUN_TOTAL_OUTPUT_TOKENS, run_number(run, RUN_BATCH_SIZE) * steps);
    double batch = run_number(run, RUN_BATCH_SIZE);
    run_set_in_step(run,
                    time_of(reading, record, "t_pp", "speed_pp", batch * run_number(run, RUN_ISL)),
                    time_of(reading, record, "t_tg", "speed_tg", batch * steps) / steps,
                    run_number(run, RUN_DURATION_S));
    reading_extras(reading, run, record, "", 0);
}

static void read_record(struct reading *reading, const cJSON *record) {
    llama_batched_read(reading, reading_add_run(reading, "llama-batched-bench", "offline", record),
                       record);
}

const struct importer llama_batched_importer = {
    .name = "llama-batched-bench",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
};
