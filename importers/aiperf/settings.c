/* Each path lists the spellings of aiperf up to schema 1.1, aiperf from 1.3, and genai-perf of 2024
 * and 2025. */
#include "base/files.h"
#include "importers/aiperf/aiperf.h"

#include "base/mem.h"
#include "base/pattern.h"

#include <string.h>

static const struct field_map setting_fields[] = {
    {"endpoint/model_names/0|models/items/0/name|model/0|model_names/0", RUN_MODEL, 0},
    {"loadgen/concurrency|concurrency|perf_analyzer/stimulus/concurrency", RUN_CONCURRENCY, 0},
    {"loadgen/request_rate|request_rate|perf_analyzer/stimulus/request_rate", RUN_REQUEST_RATE, 0},
    {"input/custom_dataset_type|input/public_dataset|datasets/0/format|datasets/0/dataset",
     RUN_DATASET, 0},
    {0},
};

static const char input_file[] = "input/file|datasets/0/path|input_file";

static const struct field_map phase_fields[] = {
    {"concurrency", RUN_CONCURRENCY, 0}, {"rate", RUN_REQUEST_RATE, 0}, {0}};

static const struct {
    const char *paths;
    enum column column;
} lengths[] = {
    {"input/prompt/input_tokens/mean|datasets/0/prompts/isl/mean|datasets/0/prompts/isl|"
     "synthetic_input_tokens_mean|input/synthetic_tokens/mean",
     RUN_ISL},
    {"input/prompt/output_tokens/mean|datasets/0/prompts/osl/mean|datasets/0/prompts/osl|"
     "output_tokens_mean|input/output_tokens/mean",
     RUN_OSL},
};

static const struct {
    const char *key;
    const char *paths;
    const char *defaults;
} variants[] = {
    {"endpoint", "endpoint/type|endpoint_type", "chat"},
    {"isl_stddev",
     "input/prompt/input_tokens/stddev|datasets/0/prompts/isl/stddev|"
     "synthetic_input_tokens_stddev|input/synthetic_tokens/stddev",
     "0"},
    {"osl_stddev",
     "input/prompt/output_tokens/stddev|datasets/0/prompts/osl/stddev|"
     "output_tokens_stddev|input/output_tokens/stddev",
     "0"},
    {"arrivals", "loadgen/arrival_pattern|loadgen/request_rate_mode", "concurrency_burst poisson"},
    {"cancel_pct", "loadgen/request_cancellation_rate", "0"},
    {"prefix_length", "input/prompt/prefix_prompt/length|datasets/0/prefix_prompts/length", "0"},
    {"turns", "input/conversation/turn/mean|datasets/0/turns/mean", "1"},
};

/* Settings that don't change the work, or that only say how long it went on. */
static struct pattern harmless = {
    .source =
        "^(artifacts?|output|gpu_telemetry|server_metrics|logging|mlflow|wandb|otel|runtime|tokenizer|slos|"
        "models|network_latency|multi_run|sweep|analyze|plot|accuracy|triton|subcommand|template_filename)(/|$)|"
        "^endpoint/(?!extra)|^perf_analyzer/(?!stimulus)|^(input/)?(goodput|prompt_source|input_dataset)|"
        "^(endpoint|backend|service_kind|u|url|verbose|streaming|synthetic_tokens)$|"
        "(^|/)(warm_?up\\w*|num_warmup\\w*|\\w*seed|\\w*_(dir|directory|file|path|timeout|interval|period|url)|"
        "\\w*model_(name|selection_strategy)|tokenizer\\w*|benchmark_(id|duration)|cli_command|generate_plots|"
        "unsafe_override|stability_percentage|measurement\\w*|request_(count|num)|requests|sessions|duration|"
        "entries|num_(prompts|dataset_entries)|conversation/num|name|kind|sla|adaptive_\\w+|trajectory_\\w+|"
        "\\w*sampling(_strategy)?|num_profile_runs|profile_run\\w*|confidence_level|parameter_sweep\\w*)$|"
        "^(datasets|phases)/\\d+/type$|^phases/\\d+/(concurrency|rate|cancellation/rate)$|/(format|source)$"};

/* What the others are unless a user sets them; anything else is 0, false or absent. */
static const struct {
    struct pattern *path;
    const char *value;
} usual[] = {
    {&(struct pattern){.source = "(batch_size\\w*|ratio|smoothness|num_channels|channels)$"},
     "0 1"},
    {&(struct pattern){.source = "block_size$"}, "512"},
};

/* The sizes of images, sounds and videos are written also where none is sent. */
static bool is_unused_medium(const cJSON *item) {
    return text_in(item->string, "image images audio video rankings") &&
           !(json_number(
                 json_at(item, "width/mean|width_mean|width|length/mean|length|width/value")) > 0);
}

static bool is_among(const char *path, const char *paths) {
    size_t length = strlen(path);
    for (const char *at = paths; (at = strstr(at, path)); at++) {
        if ((at == paths || at[-1] == '|') && strchr("|/", at[length]) &&
            (at[length] != '/' || at[length + 1] == '0')) {
            return true;
        }
    }
    return false;
}

/* Whether one of the tables above reads it. */
static bool is_known(const char *path, const cJSON *item) {
    bool known = is_among(path, input_file);
    for (const struct field_map *field = setting_fields; field->path; field++) {
        known = known || is_among(path, field->path);
    }
    for (size_t i = 0; i < COUNT(lengths); i++) {
        known = known || is_among(path, lengths[i].paths);
    }
    for (size_t i = 0; i < COUNT(variants); i++) {
        known = known || is_among(path, variants[i].paths);
    }
    return known && !cJSON_IsObject(item) && !cJSON_IsObject(item->child);
}

/* What is added to each request's body: an object, or a list of pairs. */
static void read_extra_inputs(struct run *run, const cJSON *inputs) {
    for (const cJSON *item = inputs->child; item; item = item->next) {
        const char *key = item->string ? item->string : json_string(json_at(item, "0"));
        const cJSON *value = item->string ? item : json_at(item, "1");
        /* These hold replies to the length that was asked for, which the findings check. */
        bool restates = text_in(key, "ignore_eos nvext") ||
                        (text_in(key, "min_tokens max_tokens max_completion_tokens") &&
                         json_number(value) == run_number(run, RUN_OSL));
        if (key && !restates) {
            run_variant_unknown(run, key, value, "");
        }
    }
}

static void read_unknown(struct run *run, const cJSON *item, const char *path) {
    static struct pattern place = {
        .source = "^((input|loadgen|prompts?|datasets|phases|perf_analyzer|stimulus|0)/)*"};
    const char *defaults = "0 -1";
    for (size_t i = 0; i < COUNT(usual); i++) {
        defaults = pattern_find(usual[i].path, path, NULL) ? usual[i].value : defaults;
    }
    struct match match;
    char *key =
        mem_strdup(path + (pattern_find(&place, path, &match) ? match.groups[0].length : 0));
    for (char *at = key; (at = strchr(at, '/'));) {
        *at = '.';
    }
    run_variant_unknown(run, key, item, defaults);
    free(key);
}

/* Any other setting may change the work, so it keeps runs apart. */
static void read_others(struct run *run, const cJSON *parent, const char *above) {
    size_t index = 0;
    for (const cJSON *item = parent ? parent->child : NULL; item; item = item->next) {
        if (json_flag(json_get(item, "exclude_from_results")) == 1 ||
            text_in(json_string(json_get(item, "kind")), "warmup") || is_unused_medium(item)) {
            continue;
        }
        char *path = item->string ? text_format("%s%s", above, item->string)
                                  : text_format("%s%zu", above, index++);
        if (text_in(item->string, "extra extra_inputs")) {
            read_extra_inputs(run, item);
        } else if ((cJSON_IsObject(item) || text_in(path, "datasets phases")) &&
                   (text_equal(path, "endpoint") || !pattern_find(&harmless, path, NULL))) {
            char *below = text_format("%s/", path);
            read_others(run, item, below);
            free(below);
        } else if (!pattern_find(&harmless, path, NULL) && !is_known(path, item)) {
            read_unknown(run, item, path);
        }
        free(path);
    }
}

/* A summary over several measured phases has no one load. */
static void read_phases(struct reading *reading, struct run *run, const cJSON *phases) {
    const cJSON *measured = NULL;
    double count = 0;
    for (const cJSON *phase = phases ? phases->child : NULL; phase; phase = phase->next) {
        if (json_flag(json_get(phase, "exclude_from_results")) != 1 &&
            !text_in(json_string(json_get(phase, "kind")), "warmup")) {
            measured = phase;
            count++;
        }
    }
    if (count > 1) {
        evidence_variant_number(&run->evidence, run->rank, "phases", count);
    } else if (measured) {
        reading_map(reading, run, measured, phase_fields);
        run_variant(run, "arrivals", json_get(measured, "type"), "concurrency poisson");
        run_variant(run, "cancel_pct", json_at(measured, "cancellation/rate"), "0");
    }
}

void aiperf_read_settings(struct reading *reading, struct run *run, const cJSON *config) {
    reading_map(reading, run, config, setting_fields);
    read_phases(reading, run, json_get(config, "phases"));
    const char *file = json_string(json_at(config, input_file));
    if (file) {
        evidence_variant(&run->evidence, run->rank, "input_file", path_name(file));
    }
    /* genai-perf writes its defaults even when a dataset sets the lengths, and -1 for "unset". */
    bool synthetic =
        !file && !run_text(run, RUN_DATASET) && !json_string(json_get(config, "input_dataset"));
    for (size_t i = 0; i < COUNT(lengths); i++) {
        double mean = json_number(json_at(config, lengths[i].paths));
        if (mean > 0 && mean < 1e9 && (synthetic || lengths[i].column == RUN_OSL)) {
            run_set(run, lengths[i].column, round(mean));
        }
    }
    if (synthetic && config) {
        run_set_text(run, RUN_DATASET, "synthetic");
    }
    for (size_t i = 0; i < COUNT(variants); i++) {
        run_variant(run, variants[i].key, json_at(config, variants[i].paths), variants[i].defaults);
    }
    read_others(run, config, "");
    if (config && json_flag(json_at(config, "endpoint/streaming|streaming")) != 1) {
        evidence_variant(&run->evidence, run->rank, "streaming", "0");
    }
    evidence_number(&run->evidence, run->rank, RUN_SEED,
                    json_number(json_at(config, "input/random_seed|random_seed")));
}
