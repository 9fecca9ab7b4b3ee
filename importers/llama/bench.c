/* llama-bench, in JSON, JSONL and CSV. A row is a prompt test, a generation test, or both in one.
 */
#include "base/files.h"
#include "importers/llama/llama.h"
#include "model/figures.h"
#include "model/settings.h"

#include <string.h>

static const struct field_map fields[] = {
    {"build_commit", RUN_COMMIT_ID, 0},
    {"build_number", RUN_FRAMEWORK_VERSION, 0},
    {"n_prompt", RUN_ISL, 0},
    {"n_gen", RUN_OSL, 0},
    {0},
};

/* The key set varies by build, so every key that is not listed here counts as an option. */
static const char not_options[] =
    "build_commit build_number cpu_info gpu_info model_filename model_type model_n_params "
    "n_prompt n_gen test_time avg_ns stddev_ns avg_ts stddev_ts";

static const struct {
    const char *keys;
    const char *values;
} defaults[] = {
    {"n_batch", "2048"},     {"n_ubatch", "512"},      {"cpu_mask", "0x0"},
    {"poll", "50"},          {"type_k type_v", "f16"}, {"n_gpu_layers", "99 -1"},
    {"split_mode", "layer"}, {"devices", "auto"},      {"use_mmap", "1"},
};

static void read_options(struct run *run, const cJSON *record) {
    for (const cJSON *item = record->child; item; item = item->next) {
        const char *usual = "0";
        for (size_t i = 0; i < COUNT(defaults); i++) {
            usual = text_in(item->string, defaults[i].keys) ? defaults[i].values : usual;
        }
        if (!text_in(item->string, not_options)) {
            run_variant(run, text_equal(item->string, "n_depth") ? "depth" : item->string, item,
                        usual);
            settings_put(&run->settings, item->string, item);
        }
    }
}

static void read_system(struct run *run, const cJSON *record) {
    const char *file = json_string(json_get(record, "model_filename"));
    const char *gpus = json_string(json_get(record, "gpu_info"));
    /* A table names its GPUs only if the lines above it were kept. */
    bool on_cpu =
        json_number(json_get(record, "n_gpu_layers")) == 0 ||
        (run_restates(run) ? text_in(json_string(json_get(record, "backends")), "cpu blas")
                           : !gpus);
    bool on_gpu = gpus && !on_cpu;
    run_set_text(run, RUN_FRAMEWORK, "llama.cpp");
    run_set_text(run, RUN_MODEL,
                 file ? path_name(file) : json_string(json_at(record, "model_type|model")));
    run_set_text(run, RUN_HARDWARE, on_cpu ? "cpu" : gpus);
    /* The model is split over all that are listed, unless an option chooses among them. */
    double count = 1;
    for (const char *at = on_gpu ? gpus : ""; (at = strchr(at, ',')); at++) {
        count++;
    }
    const char *split = json_text(json_get(record, "tensor_split"));
    bool chooses =
        (split && strpbrk(split, "123456789")) ||
        !text_in(json_has(record, "devices") ? json_string(json_get(record, "devices")) : "auto",
                 "auto") ||
        (on_gpu && strstr(gpus, "Graphics")); /* it passes over an integrated GPU */
    if (on_gpu && (count == 1 || !chooses)) {
        run_set(run, RUN_GPUS,
                text_in(json_string(json_get(record, "split_mode")), "none") ? 1 : count);
    }
    run_keep_strings(run, record, "cpu_info gpu_info model_type");
}

/* The time of a generation test is all decoding, and that of a prompt test all prefill. */
static void read_times(struct reading *reading, struct run *run, const cJSON *record, double prompt,
                       double generated) {
    double mean_ms = reading_number(reading, record, "avg_ns") / 1e6;
    if (isnan(mean_ms)) { /* from a mean of rates, and so slightly low */
        mean_ms = 1000 * (prompt + generated) / run_number(run, RUN_TOTAL_THROUGHPUT);
    }
    size_t count;
    double *samples = reading_numbers(reading, json_get(record, "samples_ns"), &count);
    for (size_t i = 0; i < count; i++) {
        struct request *request = run_add_request(run);
        request->input_tokens = prompt;
        request->output_tokens = generated;
        request->e2e_ms = samples[i] / 1e6;
        request->ttft_ms = generated > 0 ? NAN : request->e2e_ms;
        request->tpot_ms = prompt > 0 || generated == 0 ? NAN : request->e2e_ms / generated;
    }
    free(samples);
    run_set(run, RUN_MEAN_E2E_MS, mean_ms);
    run_set(run, RUN_MEAN_TTFT_MS, generated > 0 ? NAN : mean_ms);
    run_set(run, RUN_MEAN_TPOT_MS, prompt > 0 ? NAN : mean_ms / generated);
}

static bool recognize(const cJSON *record) {
    return json_has(record, "avg_ts") && json_has(record, "n_gen");
}

/* The JSON keeps these in `extra`. */
static void note_figures(struct run *run, const cJSON *record) {
    static const char *const keys[] = {"avg_ts", "stddev_ts", "avg_ns", "stddev_ns"};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const cJSON *node = json_get(record, keys[i]);
        run_note_figure(run, keys[i], json_number(node), figure_step(node));
    }
    const cJSON *speed = json_get(record, "avg_ts");
    run_note_figure(run, "total_throughput", json_number(speed), figure_step(speed));
}

void llama_bench_read(struct reading *reading, struct run *run, const cJSON *record) {
    reading_map(reading, run, record, fields);
    read_system(run, record);
    read_options(run, record);
    double prompt = fmax(run_number(run, RUN_ISL), 0);
    double generated = fmax(run_number(run, RUN_OSL), 0);
    double speed = reading_number(reading, record, "avg_ts"); /* over both kinds of token */
    run_set(run, RUN_TOTAL_THROUGHPUT, speed);
    run_set(run, RUN_OUTPUT_THROUGHPUT,
            generated > 0 ? speed * (generated / (prompt + generated)) : NAN);
    read_times(reading, run, record, prompt, generated);
    note_figures(run, record);
    reading_extras(reading, run, record, "", 0);
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct run *run = reading_add_run(reading, "llama-bench", "offline", record);
    double started = reading_date(reading, run, json_get(record, "test_time"));
    if (isnan(started) || !json_has(record, "avg_ns") || !json_has(record, "build_commit")) {
        run->identity.grade = GRADE_TABULATED; /* someone's choice of the tool's columns */
    }
    llama_bench_read(reading, run, record);
    if (run_restates(run)) {
        return;
    }
    /* The CSV of a test lacks its samples, but has the same time to the nanosecond. */
    run->identity = (struct identity){
        .grade = run->requests.count ? GRADE_ORIGINAL : GRADE_REPUBLISHED,
        .family = FAMILY_TIMED,
        .tolerance_ms = 1e-7,
        .count = fmax(run_number(run, RUN_ISL), 0) + fmax(run_number(run, RUN_OSL), 0),
        .first_ms = run_number(run, RUN_MEAN_E2E_MS),
        .second_ms = started * 1000};
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "avg_ts") && row_has_column(csv, "n_gen");
}

static void read_rows(struct reading *reading, struct csv *csv) {
    reading_rows(reading, csv, read_record);
}

const struct importer llama_bench_importer = {
    .name = "llama-bench",
    .version = 2,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
};
