/* `benchdb agg`: one raw result to its processed row, with no warehouse. It takes the environment
 * variables of SGLang's process_result.py, and writes the same file and keys. */
#include "base/files.h"
#include "base/mem.h"
#include "cli/say.h"
#include "importers/kit/catalog.h"
#include "importers/srt/recipe.h"
#include "read/json.h"
#include "read/number.h"
#include "read/records.h"
#include "report/export/exports.h"

#include <string.h>
#include <unistd.h>

enum variable {
    RESULT_FILENAME,
    FRAMEWORK,
    PRECISION,
    MODEL_PREFIX,
    ISL,
    OSL,
    PREFILL_GPUS,
    DECODE_GPUS,
    VARIABLE_COUNT
};

struct settings {
    const char *text[VARIABLE_COUNT];
    double number[VARIABLE_COUNT];
    struct evidence recipe;
    bool has_recipe;
};

static bool read_variables(struct settings *settings, struct error *error) {
    static const char *const names[VARIABLE_COUNT] = {"RESULT_FILENAME", "FRAMEWORK",  "PRECISION",
                                                      "MODEL_PREFIX",    "ISL",        "OSL",
                                                      "PREFILL_GPUS",    "DECODE_GPUS"};
    for (enum variable i = 0; i < VARIABLE_COUNT; i++) {
        settings->text[i] = getenv(names[i]);
        if (!settings->text[i]) {
            return FAIL(error, "the environment variable %s is not set; see \"benchdb agg --help\"",
                        names[i]);
        }
        if (i >= ISL && (!number_parse(settings->text[i], &settings->number[i]) ||
                         column_objection(RUN_ISL, settings->number[i]))) {
            return FAIL(error, "%s must be a whole number, not \"%s\"", names[i],
                        settings->text[i]);
        }
    }
    return settings->number[PREFILL_GPUS] + settings->number[DECODE_GPUS] > 0 ||
           FAIL(error, "PREFILL_GPUS and DECODE_GPUS are both 0");
}

static bool read_recipe(struct settings *settings, struct error *error) {
    const char *selector = getenv("RECIPE_FILE");
    if (!selector || !*selector) {
        return true;
    }
    if (!strchr(selector, ':') && access(selector, F_OK) != 0) { /* a CI job goes on without one */
        say("benchdb: RECIPE_FILE %s doesn't exist, so the topology is left at 0", selector);
        return true;
    }
    cJSON *recipe = srt_recipe_select(selector, error);
    if (recipe) {
        srt_recipe_evidence(recipe, &settings->recipe);
    }
    cJSON_Delete(recipe);
    return settings->has_recipe = recipe != NULL;
}

/* 0 stands for unknown; but a recipe that names no DP size gives "-". */
static void add_topology(cJSON *row, const struct settings *settings) {
    static const char *const keys[][2] = {{"prefill_num_workers", "prefill_workers"},
                                          {"prefill_tp", "prefill_tp"},
                                          {"prefill_ep", "prefill_ep"},
                                          {"prefill_dp_attention", "prefill_dp"},
                                          {"decode_num_workers", "decode_workers"},
                                          {"decode_tp", "decode_tp"},
                                          {"decode_ep", "decode_ep"},
                                          {"decode_dp_attention", "decode_dp"}};
    for (size_t i = 0; i < COUNT(keys); i++) {
        const struct claim *claim = evidence_best(&settings->recipe, keys[i][1]);
        bool dash = !claim && settings->has_recipe && text_ends_with(keys[i][1], "_dp");
        json_put(row, keys[i][0],
                 dash ? cJSON_CreateString("-")
                      : cJSON_CreateNumber(claim ? claim->value.number : 0));
    }
}

static cJSON *make_row(const struct settings *settings, const cJSON *raw, double total,
                       double output) {
    double prefill = settings->number[PREFILL_GPUS];
    double decode = settings->number[DECODE_GPUS];
    bool split = prefill > 0 && decode > 0;
    const char *hardware = getenv("HW");
    cJSON *row = cJSON_CreateObject();
    json_put(row, "hw", cJSON_CreateString(hardware ? hardware : "gb200"));
    json_put(row, "conc", json_make_number(trunc(json_number(json_get(raw, "max_concurrency")))));
    json_put(row, "model",
             json_get(raw, "model_id") ? cJSON_Duplicate(json_get(raw, "model_id"), true)
                                       : cJSON_CreateNull());
    json_put(row, "infmax_model_prefix", cJSON_CreateString(settings->text[MODEL_PREFIX]));
    json_put(row, "framework", cJSON_CreateString(settings->text[FRAMEWORK]));
    json_put(row, "precision", cJSON_CreateString(settings->text[PRECISION]));
    json_put(row, "isl", cJSON_CreateNumber(settings->number[ISL]));
    json_put(row, "osl", cJSON_CreateNumber(settings->number[OSL]));
    json_put(row, "is_multinode", cJSON_CreateTrue());
    json_put(row, "disagg", cJSON_CreateBool(split));
    json_put(row, "num_prefill_gpu", cJSON_CreateNumber(prefill));
    json_put(row, "num_decode_gpu", cJSON_CreateNumber(decode));
    add_topology(row, settings);
    json_put(row, "tput_per_gpu", json_make_number(total / (prefill + decode)));
    json_put(row, "output_tput_per_gpu",
             json_make_number(output / (split ? decode : prefill + decode)));
    json_put(row, "input_tput_per_gpu",
             json_make_number((total - output) / (split ? prefill : prefill + decode)));
    agg_add_latencies(row, raw, true);
    return row;
}

static bool write_row(const struct settings *settings, const cJSON *row, struct error *error) {
    const char *stem = settings->text[RESULT_FILENAME];
    char *path =
        text_format("%.*sagg_%s.json", (int)(path_name(stem) - stem), stem, path_name(stem));
    struct text text = {0};
    json_write(&text, row, 2);
    bool ok = output_write(path, text.data, text.length, error);
    text_truncate(&text, 0);
    text_addf(&text, "Written: %s\n", path);
    ok = ok && output_write(NULL, text.data, text.length, error);
    text_free(&text);
    free(path);
    return ok;
}

static bool process(const struct settings *settings, struct error *error) {
    char *path = text_format("%s.json", settings->text[RESULT_FILENAME]);
    cJSON *raw = records_load_first_with(path, catalog_special_keys(), error);
    double total = json_number(json_at(raw, "total_token_throughput|total_throughput"));
    double output = json_number(json_get(raw, "output_throughput"));
    if (json_number(json_get(raw, "completed")) == 0 || total == 0) {
        error_set(error, 0, "the run failed: no request completed");
    } else if (!(total >= output && output >= 0)) {
        error_set(
            error, 0,
            "needs \"total_token_throughput\" and \"output_throughput\", the first no less than the second");
    }
    bool ok = raw && !error_is_set(error);
    if (ok) {
        cJSON *row = make_row(settings, raw, total, output);
        ok = write_row(settings, row, error);
        cJSON_Delete(row);
    } else {
        error_locate(error, path);
    }
    cJSON_Delete(raw);
    free(path);
    return ok;
}

static enum exit_status run(const struct args *args) {
    (void)args;
    struct settings settings = {0};
    struct error error = {0};
    bool ok = read_variables(&settings, &error) && read_recipe(&settings, &error) &&
              process(&settings, &error);
    evidence_free(&settings.recipe);
    return ok ? EXIT_DONE : say_failure(&error);
}

const struct command agg_command = {
    .name = "agg",
    .summary = "Turn one srt-slurm result into its agg_ file, in a CI job.",
    .details =
        "It reads $RESULT_FILENAME.json and writes agg_<name>.json beside it, with no warehouse. It needs "
        "RESULT_FILENAME, FRAMEWORK, PRECISION, MODEL_PREFIX, ISL, OSL, PREFILL_GPUS and DECODE_GPUS in the "
        "environment. HW (default: gb200) and RECIPE_FILE, as FILE or FILE:VARIANT, are optional.",
    .example = "export FRAMEWORK=dynamo-sglang PRECISION=fp8 MODEL_PREFIX=dsr1 ISL=1024 OSL=1024\n"
               "RESULT_FILENAME=out/result PREFILL_GPUS=8 DECODE_GPUS=24 benchdb agg",
    .run = run,
};
