/* What `vllm bench throughput` and `latency`, and SGLang's bench_one_batch, print. Each is put into
 * the shape of the tool's JSON, with what its Namespace(...) line says about the work. */
#include "importers/offline/offline.h"
#include "importers/kit/printed.h"
#include "importers/serving/server_arguments.h"
#include "model/figures.h"
#include "model/settings.h"

struct state {
    cJSON *arguments; /* they may hold secrets */
    cJSON *record;    /* so far */
    bool is_warm_up;
};

/* A line's groups, in order, give the keys of a record. */
struct line_form {
    struct pattern pattern;
    const char *keys[3];
};

#define NUMBER " *(\\d+(?:\\.\\d+)?(?:e-\\d+)?)"

/* The first two start a record. */
static struct line_form vllm_lines[] = {
    {{.source =
          "Throughput:" NUMBER " requests/s," NUMBER " (?:total )?tokens/s(?:," NUMBER " output)?"},
     {"requests_per_second", "tokens_per_second", "output_tokens_per_second"}},
    {{.source = "Avg latency:" NUMBER " seconds"}, {"avg_latency"}},
    {{.source = "Std latency:" NUMBER " seconds"}, {"std_latency"}},
    {{.source = "\\b50% percentile latency:" NUMBER " seconds"}, {"p50"}},
    {{.source = "\\b90% percentile latency:" NUMBER " seconds"}, {"p90"}},
    {{.source = "\\b99% percentile latency:" NUMBER " seconds"}, {"p99"}},
    {{.source = "Total num prompt tokens:" NUMBER}, {"prompt_tokens"}},
    {{.source = "Total num output tokens:" NUMBER}, {"output_tokens"}},
};

static const struct field_map vllm_fields[] = {
    {"output_tokens_per_second", RUN_OUTPUT_THROUGHPUT, 0},
    {"prompt_tokens", RUN_TOTAL_INPUT_TOKENS, 0},
    {"output_tokens", RUN_TOTAL_OUTPUT_TOKENS, 0},
    {"std_latency", RUN_STD_E2E_MS, 1000},
    {"p50", RUN_MEDIAN_E2E_MS, 1000},
    {"p90", RUN_P90_E2E_MS, 1000},
    {"p99", RUN_P99_E2E_MS, 1000},
    {0},
};

/* The first starts a record, and the last ends it. */
static struct line_form sglang_lines[] = {
    {{.source = "Prefill\\. latency:" NUMBER " s, throughput:" NUMBER " token/s"},
     {"prefill_latency", "prefill_throughput"}},
    {{.source = "Decode\\. +median latency:" NUMBER " s, median throughput:" NUMBER " token/s"},
     {"median_decode_latency", "median_decode_throughput"}},
    {{.source = "Total\\. latency:" NUMBER " s, throughput:" NUMBER " token/s"},
     {"total_latency", "overall_throughput"}},
};

/* The index of the form that the line has, or `count`. */
static size_t form_of(struct line_form *forms, size_t count, const char *line,
                      struct match *match) {
    size_t i = 0;
    while (i < count && !pattern_find(&forms[i].pattern, line, match)) {
        i++;
    }
    return i;
}

static void put_groups(cJSON *record, const struct line_form *form, const struct match *match) {
    for (size_t i = 0; record && i < COUNT(form->keys) && form->keys[i]; i++) {
        char *digits = match_text(match, i + 1);
        json_put(record, form->keys[i], *digits ? cJSON_CreateString(digits) : cJSON_CreateNull());
        free(digits);
    }
}

static void read_arguments(struct run *run, const cJSON *arguments) {
    static const struct field_map counts[] = {{"batch_size", RUN_BATCH_SIZE, 0},
                                              {"input_len", RUN_ISL, 0},
                                              {"output_len", RUN_OSL, 0},
                                              {"tensor_parallel_size", RUN_TP, 0},
                                              {"pipeline_parallel_size", RUN_PP, 0},
                                              {"num_prompts", RUN_COMPLETED, 0}};
    for (size_t i = 0; i < COUNT(counts); i++) {
        double count = json_number(json_get(arguments, counts[i].path));
        run_default(run, counts[i].column, column_objection(counts[i].column, count) ? NAN : count);
    }
    run_set_text(run, RUN_MODEL, json_string(json_get(arguments, "model")));
    run_set_text(run, RUN_PRECISION, json_string(json_get(arguments, "quantization")));
    struct key key = {0};
    for (const cJSON *item = arguments ? arguments->child : NULL; item; item = item->next) {
        if (!text_in(item->string, "batch_size num_prompts num_iters num_iters_warmup seed "
                                   "output_json dispatch_function")) {
            key_add_json(&key, item);
            settings_put(&run->settings, item->string, item);
        }
    }
    run->arguments = arguments ? key.low | 1 : 0;
}

static void end_vllm(struct reading *reading, struct state *state) {
    if (state->record) {
        size_t before = reading->runs.count;
        reading->record_failed = false;
        reading->used.count = 0;
        struct run *run = printed_add_run(reading, "vllm", "offline", state->record);
        run->load_in_path = false;
        read_arguments(run, state->arguments);
        reading_map(reading, run, state->record, vllm_fields);
        vllm_offline_read(reading, run, state->record);
        reading_drop_runs(reading, reading->record_failed ? before : before + 1);
        cJSON_Delete(state->arguments);
        state->arguments = NULL;
    }
    cJSON_Delete(state->record);
    state->record = NULL;
}

static void read_vllm_line(struct reading *reading, void *own, const char *line) {
    struct state *state = own;
    struct match match;
    const char *opening = line ? strstr(line, "Namespace(") : NULL;
    if (!line || opening) {
        end_vllm(reading, state);
        cJSON_Delete(state->arguments);
        state->arguments =
            opening && strstr(opening, "output_len=") ? python_arguments(opening) : NULL;
        return;
    }
    size_t form = form_of(vllm_lines, COUNT(vllm_lines), line, &match);
    if (form < 2) {
        end_vllm(reading, state);
        state->record = cJSON_CreateObject();
    }
    /* A count at the end of a file may be cut. */
    if (form < COUNT(vllm_lines) && (reading->line_is_whole || !strstr(line, "Total num"))) {
        put_groups(state->record, &vllm_lines[form], &match);
    }
    /* Other scripts print a mean latency too, and no percentiles in these words. */
    if (form == COUNT(vllm_lines) && json_has(state->record, "avg_latency") && !state->arguments &&
        !json_has(state->record, "p50") && !strstr(line, "percentile latency")) {
        cJSON_Delete(state->record);
        state->record = NULL;
    }
}

static struct pattern vllm_marker = {
    .source = "Throughput: [\\d.]+ requests/s, [\\d.]+ (total )?tokens/s|% percentile latency: "};

const struct importer vllm_offline_console_importer = {
    .name = "vllm-offline-console",
    .version = 1,
    .marker = &vllm_marker,
    .state_size = sizeof(struct state),
    .read_line = read_vllm_line,
};

static double product(const cJSON *record, const char *time, const char *speed) {
    return json_number(json_get(record, time)) * json_number(json_get(record, speed));
}

/* It prints no sizes, but each speed is a count of tokens over its time. A length is kept only if
 * the digits leave no doubt about it. */
static void read_batch(struct reading *reading, const cJSON *printed) {
    cJSON *record = cJSON_Duplicate(printed, true);
    double batch = round(product(record, "median_decode_latency", "median_decode_throughput"));
    double input = product(record, "prefill_latency", "prefill_throughput") / batch;
    double both = product(record, "total_latency", "overall_throughput") / batch;
    double doubt = (json_number(json_get(record, "overall_throughput")) * 0.0005 +
                    json_number(json_get(record, "total_latency")) * 0.005) /
                   batch;
    json_put(record, "batch_size", json_make_number(batch));
    json_put(record, "input_len", json_make_number(round(input)));
    json_put(record, "output_len",
             json_make_number(
                 doubt < 0.02 * (both - input) || doubt < 1.1 ? round(both) - round(input) : NAN));
    struct run *run = printed_add_run(reading, "sglang", "offline", printed);
    run->load_in_path = false;
    sglang_offline_read(reading, run, record);
    cJSON_Delete(record);
}

static void read_sglang_line(struct reading *reading, void *own, const char *line) {
    struct state *state = own;
    struct match match;
    size_t form = line ? form_of(sglang_lines, COUNT(sglang_lines), line, &match) : 0;
    if (line && (strstr(line, "Warmup ...") || strstr(line, "Benchmark ..."))) {
        state->is_warm_up = strstr(line, "Warmup ...");
    }
    if (form == 0) {
        cJSON_Delete(state->record);
        state->record = line ? cJSON_CreateObject() : NULL;
    }
    if (line && form < COUNT(sglang_lines)) {
        put_groups(state->record, &sglang_lines[form], &match);
    }
    if (form + 1 == COUNT(sglang_lines) && state->record) {
        reading->rows[state->is_warm_up ? ROW_WARM_UP : ROW_READ]++;
        if (!state->is_warm_up) {
            reading_record(reading, state->record, read_batch);
        }
        cJSON_Delete(state->record);
        state->record = NULL;
    }
}

static struct pattern sglang_marker = {.source = "Prefill\\. latency: "};

const struct importer sglang_offline_console_importer = {
    .name = "sglang-offline-console",
    .version = 1,
    .marker = &sglang_marker,
    .state_size = sizeof(struct state),
    .read_line = read_sglang_line,
};
