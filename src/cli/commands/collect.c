#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/commands/import.h"
#include "cli/say.h"
#include "collect/interrupt.h"
#include "model/evidence.h"
#include "read/json.h"

#include <string.h>

const struct option collect_options[] = {
    {"set", "KEY=VALUE", "set a column on the imported runs, such as gpus=2; may be repeated", 0},
    {"no-gpu-log", NULL, "don't sample nvidia-smi", 0},
    {"no-import", NULL, "only write the result files", 0},
    {0},
};

const struct option collect_request_options[] = {
    {"url", "URL", "the server, such as http://localhost:8000", 0},
    {"isl", "N", "input tokens in a request (default: 512)", 0},
    {"osl", "N", "output tokens in a reply (default: 128)", 0},
    {"stddev", "N", "standard deviation of the input length (default: 0)", 0},
    {0},
};

bool collect_read_workload(const struct args *args, struct workload *workload,
                           struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && workload_key(i); i++) {
        char *flag = workload_spell(workload_key(i), true);
        const char *value;
        for (size_t n = 0;
             ok && workload_form(i) == SETTING_LIST && (value = args_nth(args, flag + 2, n)); n++) {
            ok = workload_set(workload, i, flag, value, error);
        }
        if (workload_form(i) != SETTING_LIST && args_has(args, flag + 2)) {
            value = workload_form(i) == SETTING_SWITCH ? "true" : args_text(args, flag + 2, "");
            ok = workload_set(workload, i, flag, value, error);
        }
        free(flag);
    }
    return ok &&
           (workload->url || FAIL(error, "%s needs --url, such as --url http://localhost:8000",
                                  args->command->name));
}

const char *collect_read_out(const struct args *args, struct error *error) {
    const char *out = args_text(args, "out", "results");
    return *out || FAIL(error, "--out is empty") ? out : NULL;
}

bool collect_check_settings(const struct args *args, struct error *error) {
    struct evidence evidence = {0};
    bool ok = true;
    const char *setting;
    for (size_t i = 0; ok && (setting = args_nth(args, "set", i)); i++) {
        ok = evidence_from_setting(&evidence, RANK_FLAG, setting, error);
    }
    evidence_free(&evidence);
    return ok;
}

static void show_note(const char *line) {
    say("benchdb: %s", line);
}

static void show_output(const char *line) {
    say("  | %s", line);
}

static void show_result(const char *name, const cJSON *record) {
    static const struct {
        const char *paths;
        const char *before;
        int decimals;
        const char *after;
        const char *stands_in_for;
    } figures[] = {
        {"completed", "", 0, " ok", NULL},
        {"failed", "", 0, " failed", NULL},
        {"output_throughput", "", 1, " tok/s", NULL},
        {"median_ttft_ms", "TTFT ", 1, " ms", NULL},
        {"median_tpot_ms", "TPOT ", 2, " ms", NULL},
        {"request_throughput", "", 1, " requests/s", "output_throughput"},
        {"median_e2e_latency_ms", "e2e ", 1, " ms", "median_ttft_ms"},
    };
    struct text line = {0};
    for (size_t i = 0; i < COUNT(figures); i++) {
        double value = json_number(json_at(record, figures[i].paths));
        if (value > 0 &&
            !(figures[i].stands_in_for && json_get(record, figures[i].stands_in_for))) {
            text_addf(&line, "%s%s%.*f%s", line.length ? ", " : "", figures[i].before,
                      figures[i].decimals, value, figures[i].after);
        }
    }
    say("%s: %s", name, line.length ? line.data : "finished");
    text_free(&line);
}

struct attempt collect_begin(const struct args *args) {
    interrupt_catch();
    return (struct attempt){.on_note = show_note,
                            .on_output = show_output,
                            .on_progress = say_progress,
                            .on_result = show_result,
                            .log_gpu = !args_has(args, "no-gpu-log")};
}

static enum exit_status import_finished(const struct args *args, const struct strings *paths,
                                        const char *profile) {
    struct strings settings = {0};
    if (profile) {
        strings_adopt(&settings, text_format("profile=%s", profile));
    }
    const char *setting;
    for (size_t i = 0; (setting = args_nth(args, "set", i)); i++) {
        strings_add(&settings, setting);
    }
    enum exit_status status = import_paths(args_warehouse(args), paths, &settings);
    strings_free(&settings);
    return status;
}

enum exit_status collect_end(const struct args *args, struct attempt *attempt, const char *profile,
                             const struct error *error) {
    interrupt_release();
    enum exit_status status = EXIT_DONE;
    if (interrupt_count()) {
        say("benchdb: interrupted; finished results are kept");
        status = EXIT_INTERRUPTED;
    } else if (error_is_set(error)) {
        status = say_failure(error);
    }
    if (attempt->finished.count && !args_has(args, "no-import")) {
        enum exit_status imported = import_finished(args, &attempt->finished, profile);
        status = status ? status : imported;
    }
    strings_free(&attempt->finished);
    return status;
}
