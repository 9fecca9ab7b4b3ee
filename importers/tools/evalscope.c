/* evalscope's summary and percentiles, printed or as JSON, in all their layouts. Both
 * become one object of printed_name()s, with a percentile as in "p50_ttft_s". */
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"
#include "model/settings.h"
#include "stats/summary.h"

static struct pattern marker = {.source = "Benchmarking summary:"};

static const struct field_map fields[] = {
    {"time_taken_for_tests_s|test_duration_s|time_taken_for_tests", RUN_DURATION_S, 0},
    {"number_of_concurrency|concurrency", RUN_CONCURRENCY, 0},
    {"request_rate_req_s", RUN_REQUEST_RATE, 0},
    {"succeed_requests|success_requests", RUN_COMPLETED, 0},
    {"failed_requests", RUN_FAILED, 0},
    {"average_qps|request_throughput_req_s|req_throughput_req_s", RUN_REQUEST_THROUGHPUT, 0},
    {"throughput_average_tokens_s|output_token_throughput_tok_s|output_throughput_tok_s|"
     "throughput_average_output_tokens_per_second",
     RUN_OUTPUT_THROUGHPUT, 0},
    {"total_token_throughput_tok_s|total_throughput_tok_s", RUN_TOTAL_THROUGHPUT, 0},
    {"average_latency_s|avg_latency_s|average_latency", RUN_MEAN_E2E_MS, 1000},
    {"average_time_to_first_token_s|avg_ttft_s|average_time_to_first_token", RUN_MEAN_TTFT_MS,
     1000},
    {"ttft_ms|avg_ttft_ms", RUN_MEAN_TTFT_MS, 0},
    {"average_time_per_output_token_s|avg_tpot_s", RUN_MEAN_TPOT_MS, 1000},
    {"tpot_ms|avg_tpot_ms", RUN_MEAN_TPOT_MS, 0},
    {"average_inter_token_latency_s|avg_itl_s", RUN_MEAN_ITL_MS, 1000},
    {"itl_ms|avg_itl_ms", RUN_MEAN_ITL_MS, 0},
    {0},
};

static const struct {
    const char *after;
    enum column mean;
    double to_ms;
} percentiles[] = {
    {"_latency_s", RUN_MEAN_E2E_MS, 1000}, {"_latency_ms", RUN_MEAN_E2E_MS, 1},
    {"_ttft_s", RUN_MEAN_TTFT_MS, 1000},   {"_ttft_ms", RUN_MEAN_TTFT_MS, 1},
    {"_tpot_s", RUN_MEAN_TPOT_MS, 1000},   {"_tpot_ms", RUN_MEAN_TPOT_MS, 1},
    {"_itl_s", RUN_MEAN_ITL_MS, 1000},     {"_itl_ms", RUN_MEAN_ITL_MS, 1},
};

static void read_values(struct reading *reading, struct run *run, const cJSON *values) {
    reading_map(reading, run, values, fields);
    for (size_t i = 0; i < COUNT(percentiles); i++) {
        reading_latency(reading, run, values,
                        (struct statistic_names){"p", "mean,50,std,90,95,99", percentiles[i].after},
                        percentiles[i].mean, percentiles[i].to_ms);
    }
    run_set_totals(
        run, run_number(run, RUN_COMPLETED),
        reading_number(reading, values, "average_input_tokens_per_request|avg_input_tokens"),
        reading_number(reading, values, "average_output_tokens_per_request|avg_output_tokens"));
    double input_speed =
        json_number(json_at(values, "input_throughput_tok_s|input_token_throughput_tok_s"));
    if (input_speed > 0 && run_number(run, RUN_TOTAL_OUTPUT_TOKENS) == 0) { /* embeddings */
        run_drop_absent_output(run);
        run_set(run, RUN_TOTAL_THROUGHPUT, input_speed);
    }
    if (run_number(run, RUN_REQUEST_RATE) == 0) { /* unlimited, as -1 is */
        run_clear(run, RUN_REQUEST_RATE);
    }
    if (json_has(values, "average_qps")) { /* the early layout's is 1 / the run's throughput */
        run_clear_latency(run, RUN_MEAN_TPOT_MS);
    }
    if (run_number(run, RUN_MEAN_TTFT_MS) >= 0.999 * run_number(run, RUN_MEAN_E2E_MS) &&
        !(run_number(run, RUN_TOTAL_OUTPUT_TOKENS) <= run_number(run, RUN_COMPLETED))) {
        for (enum column mean = RUN_MEAN_TTFT_MS; mean < RUN_MEAN_E2E_MS; mean += STAT_COUNT) {
            run_drop_latency(run, mean,
                             "TTFT equals the whole latency, so replies were not streamed, and "
                             "TTFT and TPOT are unknown");
        }
    }
}

/* -1 stands for none. */
static void put_value(cJSON *values, const char *prefix, const cJSON *item) {
    char *name = printed_name(item->string, strlen(item->string));
    char *key = text_format("%s%s", prefix, name);
    if (json_number(item) >= 0) {
        json_put(values, key, cJSON_Duplicate(item, false));
    }
    free(key);
    free(name);
}

static bool recognize(const cJSON *record) {
    return json_has(record, "Test Duration (s)") || json_has(record, "Time taken for tests (s)");
}

static void read_record(struct reading *reading, const cJSON *record) {
    static const struct field_map arguments[] = {
        {"model", RUN_MODEL, 0}, {"dataset", RUN_DATASET, 0}, {0}};
    cJSON *values = cJSON_CreateObject();
    for (const cJSON *item = record->child; item; item = item->next) {
        put_value(values, "", item);
    }
    bool in_its_folder = strstr(reading->path, "/benchmark_summary.json");
    char *path = in_its_folder ? reading_beside(reading, "benchmark_percentile.json") : NULL;
    struct input input;
    if (path && input_open(&input, path, reading->limit, &(struct error){0})) {
        struct records rows = {.input = &input};
        while (records_next(&rows, &(struct error){0})) {
            const char *share = json_string(json_at(rows.value, "Percentiles|Percentile"));
            char *prefix = text_format("p%g_", share ? strtod(share, NULL) : 0);
            for (const cJSON *item = share ? rows.value->child : NULL; item; item = item->next) {
                put_value(values, prefix, item);
            }
            free(prefix);
        }
        records_free(&rows);
        input_close(&input);
    }
    struct run *run = reading_add_run(reading, "evalscope", "serving", record);
    read_values(reading, run, values);
    cJSON *given = in_its_folder ? reading_load_beside(reading, "benchmark_args.json") : NULL;
    reading_map(reading, run, given, arguments);
    for (const cJSON *item = given && cJSON_IsObject(given) ? given->child : NULL; item;
         item = item->next) {
        if (!text_in(item->string, "number parallel rate debug sleep_interval") &&
            !text_ends_with(item->string, "_timeout")) {
            settings_put(&run->settings, item->string, item);
        }
    }
    cJSON_Delete(given);
    cJSON_Delete(values);
    free(path);
}

struct state {
    struct block block;    /* first, so that the reader finds the rest */
    struct strings header; /* of the percentiles */
    int part;              /* 1 in the summary, 2 in the percentiles, 3 after them */
    char *model;           /* from the arguments that the log printed */
};

static void read_block(struct reading *reading, const cJSON *values) {
    if (json_at(values, fields[0].path)) {
        struct run *run = printed_add_run(reading, "evalscope", "serving", values);
        run_set_text(run, RUN_MODEL, ((const struct state *)reading->block)->model);
        key_add_text(&run->hash, run_text(run, RUN_MODEL));
        read_values(reading, run, values);
    }
}

static void add_summary_row(struct reading *reading, struct block *block, const char *name,
                            const char *value) {
    static const char *const counts[] = {"total_requests", "succeed_requests", "failed_requests"};
    struct strings parts = strings_split(value, '/');
    bool is_counts = text_equal(name, "total_success_failed") && parts.count == COUNT(counts);
    for (size_t i = 0; i < (is_counts ? parts.count : 1); i++) {
        (void)block_add(reading, block, is_counts ? counts[i] : name, parts.items[i]);
    }
    strings_free(&parts);
}

/* The grids have a row for each percentile, and the box a column. */
static void add_percentiles(struct reading *reading, struct state *state,
                            const struct strings *cells, const struct strings *names) {
    bool in_rows = !text_equal(state->header.items[0], "metric");
    for (size_t i = 1; i < cells->count; i++) {
        const char *across = state->header.items[i];
        char *name = text_format("p%s_%s", in_rows ? names->items[0] : across,
                                 in_rows ? across : names->items[0]);
        (void)block_add(reading, &state->block, name, cells->items[i]);
        free(name);
    }
}

static void read_row(struct reading *reading, struct state *state, const char *line) {
    struct strings cells = printed_cells(block_text(&state->block, line));
    struct strings names = printed_names(&cells);
    if (state->part == 1 && cells.count == 2) {
        add_summary_row(reading, &state->block, names.items[0], cells.items[1]);
    } else if (state->part == 1 && !cells.count) { /* the first layout has no grid */
        (void)block_add_line(reading, &state->block, line);
    } else if (state->part == 2 && cells.count > 2 &&
               text_in(names.items[0], "percentile percentiles metric")) {
        state->part += state->header.count > 0;
        strings_free(&state->header);
        state->header = printed_names(&cells);
    } else if (state->part == 2 && cells.count && cells.count == state->header.count) {
        add_percentiles(reading, state, &cells, &names);
    }
    strings_free(&names);
    strings_free(&cells);
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern model = {.source = "^\\s*\"model\": \"([^\"]+)\",$"};
    struct state *state = own;
    struct match match;
    bool names_model = line && pattern_find(&model, line, &match);
    bool begins = line && !names_model && pattern_find(&marker, line, &match);
    if (!line || begins || names_model) {
        block_close(reading, &state->block, read_block);
        strings_free(&state->header);
        state->part = begins;
    }
    if (begins) {
        block_open(&state->block, line, match.groups[0].start);
    } else if (!line || names_model) {
        free(state->model);
        state->model = line ? match_text(&match, 1) : NULL;
    } else if (state->part) {
        state->part += state->part == 1 && strstr(line, "Percentile results");
        read_row(reading, state, line);
    }
}

static struct pattern own_names = {.source =
                                       "^(benchmark_summary|(parallel|rate)_[\\d.]+_number_\\d+)$"};
static const char read_with_summary[] =
    "a part of an evalscope run, which is read with its summary";

const struct importer evalscope_importer = {
    .name = "evalscope",
    .version = 2,
    .set_aliases = "benchmark_percentile=benchmark_summary benchmark_args=benchmark_summary",
    .own_names = &own_names,
    .by_products =
        (const struct by_product[]){{"Percentiles|Percentile", "Latency (s)", read_with_summary},
                                    {"parallel", "max_prompt_length", read_with_summary},
                                    {0}},
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
