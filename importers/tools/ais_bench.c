/* ais_bench has two tables for each stage of a run: statistics of the requests, and totals. It
 * prints both, and saves the first as NAME.csv and the second as NAME.json. A cell has its own
 * unit.
 */
#include "importers/custom/words.h"
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

/* "Concurrency" is a measured mean, and not the cap. */
static const struct field_map fields[] = {
    {"benchmark_duration", RUN_DURATION_S, 1e-3},
    {"success_requests", RUN_COMPLETED, 0},
    {"failed_requests", RUN_FAILED, 0},
    {"max_concurrency", RUN_CONCURRENCY, 0},
    {"total_input_tokens", RUN_TOTAL_INPUT_TOKENS, 0},
    {"total_generated_tokens|total_output_tokens", RUN_TOTAL_OUTPUT_TOKENS, 0},
    {"request_throughput", RUN_REQUEST_THROUGHPUT, 0},
    {"output_token_throughput", RUN_OUTPUT_THROUGHPUT, 0},
    {"total_token_throughput", RUN_TOTAL_THROUGHPUT, 0},
    {0},
};

static const struct {
    const char *label;
    enum column mean;
} latencies[] = {{"e2el_", RUN_MEAN_E2E_MS},
                 {"ttft_", RUN_MEAN_TTFT_MS},
                 {"tpot_", RUN_MEAN_TPOT_MS},
                 {"itl_", RUN_MEAN_ITL_MS}};

struct state {
    cJSON *stages;         /* the values of each, with times in ms */
    struct strings header; /* of the current table */
    bool has_totals;
};

static void put_cell(struct state *state, const char *stage, const char *label,
                     const char *statistic, const char *cell) {
    enum { MOST_STAGES = 8, MOST_VALUES = 400 };
    state->stages = state->stages ? state->stages : cJSON_CreateObject();
    cJSON *values = cJSON_GetObjectItemCaseSensitive(state->stages, stage);
    if (!values && cJSON_GetArraySize(state->stages) < MOST_STAGES) {
        json_put(state->stages, stage, values = cJSON_CreateObject());
    }
    cJSON *number = printed_number(cell);
    const char *unit = strrchr(cell, ' ');
    if (number && unit && wording_time_unit(unit + 1) > 1) {
        double ms = json_number(number) * wording_time_unit(unit + 1);
        cJSON_Delete(number);
        number = json_make_number(ms);
    }
    char *whole = text_format("%s %s", label, text_equal(statistic, "value") ? "" : statistic);
    char *name = printed_name(whole, strlen(whole));
    if (number && values && cJSON_GetArraySize(values) < MOST_VALUES) {
        json_put(values, name, number);
    } else {
        cJSON_Delete(number);
    }
    free(name);
    free(whole);
}

static void read_stage(struct reading *reading, const cJSON *values) {
    struct run *run = printed_add_run(reading, "ais_bench", "serving", values);
    reading_map(reading, run, values, fields);
    run->load_in_path = isnan(run_number(run, RUN_CONCURRENCY));
    for (size_t i = 0; i < COUNT(latencies); i++) {
        reading_latency(
            reading, run, values,
            (struct statistic_names){latencies[i].label, "average,median,std,p90,p95,p99", ""},
            latencies[i].mean, 1);
    }
    evidence_variant(&run->evidence, run->rank, "stage",
                     text_in(values->string, "total") ? NULL : values->string);
}

static void end_run(struct reading *reading, struct state *state) {
    for (const cJSON *stage = state->stages ? state->stages->child : NULL; stage;
         stage = stage->next) {
        if (json_at(stage, "output_token_throughput|ttft_average")) {
            reading_record(reading, stage, read_stage);
        }
    }
    cJSON_Delete(state->stages);
    strings_free(&state->header);
    *state = (struct state){0};
}

static void take_row(struct reading *reading, struct state *state, const struct strings *cells) {
    bool is_totals = text_equal(cells->items[0], "Common Metric");
    if (is_totals || text_equal(cells->items[0], "Performance Parameters")) {
        if (state->has_totals || (!is_totals && state->header.count)) {
            end_run(reading, state);
        }
        strings_free(&state->header);
        state->header = printed_names(cells);
        state->has_totals |= is_totals;
    } else if (cells->count == state->header.count) {
        bool has_stage = text_equal(state->header.items[1], "stage");
        for (size_t i = 1 + has_stage; i < cells->count; i++) {
            put_cell(state, has_stage ? cells->items[1] : "total", cells->items[0],
                     state->header.items[i], cells->items[i]);
        }
    }
}

static void read_line(struct reading *reading, void *state, const char *line) {
    struct strings cells = printed_cells(line ? line : "");
    if (!line) {
        end_run(reading, state);
    } else if (cells.count > 1) {
        take_row(reading, state, &cells);
    }
    strings_free(&cells);
}

static void read_statistics(struct reading *reading, struct state *state) {
    char *stem = file_stem(reading->path);
    char *name = text_format("%s.csv", stem);
    char *path = reading_beside(reading, name);
    struct input input;
    if (path && input_open(&input, path, reading->limit, &(struct error){0})) {
        struct csv csv;
        csv_start(&csv, &input);
        while (csv_next(&csv) && csv.cells.count > 1 && csv.whole) {
            take_row(reading, state, &(struct strings){csv.cells.items, csv.cells.count, 0});
        }
        csv_free(&csv);
        input_close(&input);
    }
    free(path);
    free(name);
    free(stem);
}

static bool recognize(const cJSON *record) {
    return json_has(record, "Benchmark Duration") && json_has(record, "Success Requests") &&
           json_has(record, "Output Token Throughput");
}

static void read_record(struct reading *reading, const cJSON *record) {
    struct state state = {0};
    read_statistics(reading, &state);
    for (const cJSON *total = record->child; total; total = total->next) {
        for (const cJSON *stage = total->child ? total->child : total; stage;
             stage = total->child ? stage->next : NULL) {
            struct text cell = {0};
            json_write(&cell, stage, 0);
            put_cell(&state, total->child && stage->string ? stage->string : "total", total->string,
                     "value", json_string(stage) ? stage->valuestring : cell.data);
            text_free(&cell);
        }
    }
    end_run(reading, &state);
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return csv->separator != '|' && text_equal(csv_cell(csv, 0), "Performance Parameters");
}

static void read_rows(struct reading *reading, struct csv *csv) {
    (void)csv;
    reading->skipped = "ais_bench's statistics, which are read with the JSON file of the same name";
}

static struct pattern marker = {.source = "Common Metric +(?:│|\\|)"};

const struct importer ais_bench_importer = {
    .name = "ais_bench",
    .version = 1,
    .bundled = true,
    .recognize = recognize,
    .read = read_record,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
