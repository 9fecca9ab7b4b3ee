/* Each path lists the spellings of aiperf up to schema 1.1, aiperf from 1.3, and genai-perf of 2024
 * and 2025. */
#include "base/files.h"
#include "importers/aiperf/aiperf.h"

static const struct field_map setting_fields[] = {
    {"endpoint/model_names/0|models/items/0/name|model/0|model_names/0", RUN_MODEL, 0},
    {"loadgen/concurrency|concurrency|perf_analyzer/stimulus/concurrency", RUN_CONCURRENCY, 0},
    {"loadgen/request_rate|request_rate|perf_analyzer/stimulus/request_rate", RUN_REQUEST_RATE, 0},
    {"input/custom_dataset_type|input/public_dataset|datasets/0/format|datasets/0/dataset",
     RUN_DATASET, 0},
    {0},
};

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
    const char *file = json_string(json_at(config, "input/file|datasets/0/path|input_file"));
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
    if (config && json_flag(json_at(config, "endpoint/streaming|streaming")) != 1) {
        evidence_variant(&run->evidence, run->rank, "streaming", "0");
    }
    evidence_number(&run->evidence, run->rank, RUN_SEED,
                    json_number(json_at(config, "input/random_seed|random_seed")));
}
