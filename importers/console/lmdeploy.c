/* The summary that lmdeploy's profile_throughput.py and profile_pipeline_api.py print: a label in
 * 40 columns and then numbers, with times in s. Its profile_restful_api.py prints SGLang's block.
 */
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

static const struct field_map fields[] = {
    {"benchmark_duration", RUN_DURATION_S, 0},
    {"successful_requests", RUN_COMPLETED, 0},
    {"concurrency", RUN_CONCURRENCY, 0},
    {"total_input_tokens", RUN_TOTAL_INPUT_TOKENS, 0},
    {"total_generated_tokens", RUN_TOTAL_OUTPUT_TOKENS, 0},
    {"output_throughput_tok_s", RUN_OUTPUT_THROUGHPUT, 0},
    {"request_throughput_req_s", RUN_REQUEST_THROUGHPUT, 0},
    {0},
};

static const struct {
    const char *label;
    enum column mean;
} latencies[] = {
    {"end_to_end_latency_", RUN_MEAN_E2E_MS},
    {"time_to_first_token_ttft_", RUN_MEAN_TTFT_MS},
    {"time_per_output_token_tpot_", RUN_MEAN_TPOT_MS},
    {"inter_token_latency_itl_", RUN_MEAN_ITL_MS},
};

struct state {
    struct block block; /* first, so that the reader finds the rest */
    struct strings statistics;
};

static void read_summary(struct reading *reading, const cJSON *values) {
    if (!json_get(values, "output_throughput_tok_s")) {
        return;
    }
    struct run *run = printed_add_run(reading, "lmdeploy", "serving", values);
    run_set_text(run, RUN_FRAMEWORK, "lmdeploy");
    reading_map(reading, run, values, fields);
    run->load_in_path = isnan(run_number(run, RUN_CONCURRENCY));
    /* Without streaming there is no TTFT, and its TPOT includes the prompt. */
    bool streams = json_get(values, "time_to_first_token_ttft_mean");
    for (size_t i = 0; i < (streams ? COUNT(latencies) : 1); i++) {
        reading_latency(
            reading, run, values,
            (struct statistic_names){latencies[i].label, "mean,p50,std,p90,p95,p99", ""},
            latencies[i].mean, 1000);
    }
    double failed =
        reading_number(reading, values, "total_requests") - run_number(run, RUN_COMPLETED);
    bool cancels = json_number(json_get(values, "cancel_after_tokens")) > 0; /* on purpose */
    run_set(run, RUN_FAILED, cancels || column_objection(RUN_FAILED, failed) ? NAN : failed);
    run_variant(run, "cancel_after_tokens", json_get(values, "cancel_after_tokens"), "0");
    evidence_setting(&run->evidence, run->rank, "stream", streams ? NULL : "0");
}

static void read_row(struct reading *reading, struct state *state, const char *line) {
    static struct pattern row = {.source = "\\A\\s*([A-Z][^:]{0,39}?) +(\\d.*)$"};
    static struct pattern word = {.source = "P\\d+|mean|\\d+\\.\\d{3}|\\d+"};
    struct match match;
    bool is_header = strstr(line, " mean ");
    if (!is_header && !pattern_find(&row, line, &match)) {
        return;
    }
    char *label = printed_name(line, is_header ? 0 : (size_t)(match.groups[2].start - line));
    const char *at = is_header ? line : match.groups[2].start;
    for (size_t i = 0; i < 8 && pattern_find(&word, at, &match); i++) {
        at = match.groups[0].start + match.groups[0].length;
        char *text = match_text(&match, 0);
        text_lower(text);
        if (is_header) {
            strings_add(&state->statistics, text);
        } else if (i < state->statistics.count || !i) {
            char *name = state->statistics.count
                             ? text_format("%s_%s", label, state->statistics.items[i])
                             : mem_strdup(label);
            (void)block_add(reading, &state->block, name, text);
            free(name);
        }
        free(text);
    }
    free(label);
}

static struct pattern banner = {.source = "=+ Profile [A-Z][\\w ]{0,40} =+"};

static void read_line(struct reading *reading, void *own, const char *line) {
    struct state *state = own;
    struct match match;
    if (!line || strstr(line, "=====")) {
        block_close(reading, &state->block, read_summary);
        strings_free(&state->statistics);
        if (line && pattern_find(&banner, line, &match)) {
            block_open(&state->block, line, match.groups[0].start);
        }
    } else if (state->block.numbers) {
        read_row(reading, state, block_text(&state->block, line));
    }
}

static struct pattern marker = {.source = "Output throughput \\(tok/s\\) +\\d"};

const struct importer lmdeploy_importer = {
    .name = "lmdeploy",
    .version = 1,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
