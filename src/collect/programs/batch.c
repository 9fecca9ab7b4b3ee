#include "collect/programs/batch.h"

#include "base/mem.h"
#include "collect/programs/file_clock.h"
#include "collect/programs/gpu.h"
#include "read/json.h"
#include "read/records.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The file's name without `suffix`. The caller frees it. */
static char *stem_of(const char *path, const char *suffix) {
    const char *name = path_name(path);
    return mem_strndup(name, strlen(name) - (text_ends_with(name, suffix) ? strlen(suffix) : 0));
}

static struct strings command_line(const struct batch_sweep *sweep, const char *report) {
    const char *const options[][2] = {
        {"--backend", sweep->backend},
        {"--batch-sizes", sweep->batch_sizes},
        {"--iters", sweep->iters},
        {"--threads", sweep->threads},
        {"--out", report},
    };
    struct strings words = {0};
    strings_add(&words, sweep->program);
    strings_add(&words, "-m");
    strings_add(&words, sweep->model);
    strings_adopt(&words, text_format("%s%s", *sweep->clip == '-' ? "./" : "", sweep->clip));
    for (size_t i = 0; i < COUNT(options); i++) {
        if (options[i][1]) {
            strings_add(&words, options[i][0]);
            strings_add(&words, options[i][1]);
        }
    }
    return words;
}

struct report {
    struct text text;
    size_t rows;
    size_t failed;
};

static bool read_with_model(const char *path, const char *model, struct report *report,
                            struct error *error) {
    struct input input;
    if (!input_open(&input, path, INPUT_DEFAULT_LIMIT, error)) {
        return false;
    }
    struct records records = {.input = &input};
    while (records_next(&records, error) &&
           (json_get(records.value, "n_batch") ||
            FAIL_AT(error, records.value_line, "this row has no n_batch"))) {
        cJSON *row = cJSON_Duplicate(records.value, true);
        json_put(row, "model", cJSON_CreateString(model));
        text_add(&report->text, report->rows++ ? ",\n  " : "[\n  ");
        json_write(&report->text, row, 0);
        cJSON_Delete(row);
        report->failed += json_get(records.value, "error") != NULL;
    }
    text_add(&report->text, "\n]\n");
    records_free(&records);
    input_close(&input);
    return !error_is_set(error) && (report->rows || FAIL(error, "the report has no rows"));
}

static bool add_model(const char *path, const char *model, const struct attempt *attempt,
                      struct error *error) {
    struct report report = {0};
    bool ok = read_with_model(path, model, &report, error);
    if (!ok) {
        error_locate(error, path);
    } else if (report.failed) {
        attempt_note(attempt, "%zu of %zu batch sizes failed", report.failed, report.rows);
    }
    ok = ok && output_write(path, report.text.data, report.text.length, error);
    text_free(&report.text);
    return ok;
}

static bool check_readable(const char *path, struct error *error) {
    return access(path, R_OK) == 0 || FAIL(error, "can't read %s: %s", path, strerror(errno));
}

static bool run_program(const struct batch_sweep *sweep, const char *model, const char *base,
                        struct attempt *attempt, struct error *error) {
    char *report = text_format("%s.json", base);
    /* It covers every batch size, so it mustn't have the report's name and go to the last one. */
    char *log_path = text_format("%s.all-sizes.gpu.csv", base);
    struct strings words = command_line(sweep, report);
    struct timespec mark;
    struct sampler sampler = {0};
    bool ok = file_clock_now(sweep->out, &mark, error) &&
              gpu_sampling_start(&sampler, log_path, NULL, NULL, attempt, error) &&
              process_run_aloud(&(struct launch){.words = &words}, attempt, error) &&
              (file_clock_written_since(report, mark) ||
               FAIL(error, "%s didn't write %s", path_name(sweep->program), report)) &&
              add_model(report, model, attempt, error);
    ok = gpu_sampling_finish(&sampler, ok, attempt, error) && ok;
    if (ok) {
        strings_add(&attempt->finished, report);
    }
    if (ok && access(log_path, F_OK) == 0) {
        strings_add(&attempt->finished, log_path);
    }
    strings_free(&words);
    free(log_path);
    free(report);
    return ok;
}

bool batch_run(const struct batch_sweep *sweep, struct attempt *attempt, struct error *error) {
    if (!process_exists(sweep->program, NULL)) {
        return FAIL(error,
                    "can't find %s; build it from transcribe.cpp, and name it with --program",
                    sweep->program);
    }
    if (!check_readable(sweep->model, error) || !check_readable(sweep->clip, error)) {
        return false;
    }
    char *model = stem_of(sweep->model, ".gguf");
    char *clip = stem_of(sweep->clip, ".wav");
    char *name =
        text_format("%s_%s%s%s_batch_%s", model, clip, sweep->threads ? "_t" : "",
                    sweep->threads ? sweep->threads : "", sweep->backend ? sweep->backend : "auto");
    char *base = path_join(sweep->out, name);
    bool ok = run_program(sweep, model, base, attempt, error);
    free(base);
    free(name);
    free(clip);
    free(model);
    return ok;
}
