/* llama-benchy, an HTTP client for any engine: its JSON, its Markdown table and its CSV. The same
 * requests give a table's `pp` row and the `tg` row below it, so the two are one run. Its total
 * speeds leave prefill out, so they are no throughput, and go into `extra`. */
#include "importers/kit/importer.h"
#include "importers/kit/printed.h"

static struct pattern marker = {.source = "e2e_ttft\\W"};

static const struct field_map fields[] = {
    {"model", RUN_MODEL, 0},
    {"concurrency", RUN_CONCURRENCY, 0},
    {"prompt_size", RUN_ISL, 0},
    {"response_size", RUN_OSL, 0},
    {"e2e_ttft/mean|e2e_ttft_mean", RUN_MEAN_TTFT_MS, 0},
    {"e2e_ttft/std|e2e_ttft_std", RUN_STD_TTFT_MS, 0},
    {0},
};

static void read_test(struct reading *reading, struct run *run, const cJSON *test) {
    reading_map(reading, run, test, fields);
    run_variant(run, "depth", json_get(test, "context_size"), "0");
    if (json_flag(json_get(test, "is_context_prefill_phase")) == 1) {
        evidence_variant(&run->evidence, run->rank, "phase", "context");
        run_clear(run, RUN_ISL); /* it sends the context, and no prompt */
    }
    size_t count;
    size_t speed_count;
    double *ttfts = reading_numbers(reading, json_at(test, "e2e_ttft/values"), &count);
    double *speeds =
        reading_numbers(reading, json_at(test, "tg_req_throughput/values"), &speed_count);
    for (size_t i = 0; i < count; i++) {
        struct request *request = run_add_request(run);
        request->ttft_ms = ttfts[i];
        request->tpot_ms = speed_count == count && speeds[i] > 0 ? 1000 / speeds[i] : NAN;
    }
    free(ttfts);
    free(speeds);
    if (!count || speed_count != count) {
        run_set(run, RUN_MEAN_TPOT_MS,
                1000 / reading_number(reading, test, "tg_req_throughput/mean|tg_req_mean|tg_mean"));
    }
    json_put(run->extra, "pp_throughput",
             json_make_number(reading_number(reading, test, "pp_throughput/mean|pp_mean")));
    json_put(run->extra, "tg_throughput",
             json_make_number(reading_number(reading, test, "tg_throughput/mean|tg_mean")));
}

static bool recognize(const cJSON *record) {
    return json_has(record, "latency_mode") &&
           json_has(json_at(record, "benchmarks/0"), "pp_throughput");
}

static void read_record(struct reading *reading, const cJSON *record) {
    static const struct field_map top[] = {
        {"model", RUN_MODEL, 0}, {"version", RUN_TOOL_VERSION, 0}, {0}};
    for (const cJSON *test = json_get(record, "benchmarks")->child; test; test = test->next) {
        struct run *run = reading_add_run(reading, "llama-benchy", "serving", test);
        reading_map(reading, run, record, top);
        reading_date(reading, run, json_get(record, "timestamp"));
        run_variant(run, "prefix_caching", json_get(record, "prefix_caching_enabled"), "0");
        read_test(reading, run, test);
    }
}

struct state {
    struct strings header;
    cJSON *test;      /* of a `pp` row that waits for its `tg` row */
    size_t first_run; /* since the last line with the date */
};

static void read_rows_test(struct reading *reading, const cJSON *test) {
    read_test(reading, printed_add_run(reading, "llama-benchy", "serving", test), test);
}

static void end_test(struct reading *reading, struct state *state) {
    if (json_at(state->test, "e2e_ttft_mean|tg_mean")) {
        reading_record(reading, state->test, read_rows_test);
    }
    cJSON_Delete(state->test);
    state->test = NULL;
}

/* The first of the space-separated columns that the table has. */
static const char *cell_of(const struct state *state, const struct strings *cells,
                           const char *names) {
    for (size_t i = 0; i < state->header.count; i++) {
        if (text_in(state->header.items[i], names)) {
            return cells->items[i];
        }
    }
    return "";
}

static double group_number(const struct match *match, size_t group, double absent) {
    return match->groups[group].start ? strtod(match->groups[group].start, NULL) : absent;
}

static void add_row(struct reading *reading, struct state *state, const struct strings *cells) {
    enum { CONTEXT = 1, PHASE, SIZE, DEPTH, USERS };
    static struct pattern name = {
        .source = "\\A(ctx_)?(pp|tg)(\\d+)?(?: @ d(\\d+))?(?: \\(c(\\d+)\\))?$"};
    struct match match;
    if (!pattern_find(&name, cell_of(state, cells, "test test_name"), &match)) {
        return;
    }
    bool is_prompt = *match.groups[PHASE].start == 'p';
    cJSON *test = cJSON_CreateObject();
    json_put(test, "model", cJSON_CreateString(cell_of(state, cells, "model")));
    json_put(test, "concurrency", cJSON_CreateNumber(group_number(&match, USERS, 1)));
    json_put(test, "context_size", cJSON_CreateNumber(group_number(&match, DEPTH, 0)));
    json_put(test, "is_context_prefill_phase",
             cJSON_CreateBool(match.groups[CONTEXT].start != NULL));
    bool pairs = !is_prompt && state->test;
    for (const cJSON *item = test->child; pairs && item; item = item->next) {
        pairs = cJSON_Compare(item, json_get(state->test, item->string), true);
    }
    if (pairs) {
        cJSON_Delete(test);
    } else {
        end_test(reading, state);
        state->test = test;
    }
    json_put(state->test, is_prompt ? "prompt_size" : "response_size",
             json_make_number(group_number(&match, SIZE, NAN)));
    printed_put_spread(state->test, cell_of(state, cells, "t_s t_s_total t_s_mean"),
                       is_prompt ? "pp_mean" : "tg_mean", "std");
    if (is_prompt) {
        printed_put_spread(state->test, cell_of(state, cells, "e2e_ttft_std"), "e2e_ttft_std",
                           "std");
        printed_put_spread(state->test, cell_of(state, cells, "e2e_ttft_ms e2e_ttft_mean"),
                           "e2e_ttft_mean", "e2e_ttft_std");
    } else {
        /* With several users, the total speed is no request's. */
        if (!printed_put_spread(state->test, cell_of(state, cells, "t_s_req t_s_req_mean"),
                                "tg_req_mean", "std") &&
            group_number(&match, USERS, 1) > 1) {
            cJSON_DeleteItemFromObject(state->test, "tg_mean");
        }
        end_test(reading, state);
    }
}

static void end_table(struct reading *reading, struct state *state) {
    end_test(reading, state);
    strings_free(&state->header);
}

static bool recognize_row(const struct reading *reading, const struct csv *csv) {
    (void)reading;
    return row_has_column(csv, "test_name") && row_has_column(csv, "e2e_ttft_mean");
}

static void read_rows(struct reading *reading, struct csv *csv) {
    struct state state = {
        .header = printed_names(&(struct strings){csv->cells.items, csv->cells.count, 0})};
    while (csv_next(csv)) {
        reading->line = csv->line;
        if (csv->cells.count == state.header.count) {
            add_row(reading, &state, &(struct strings){csv->cells.items, csv->cells.count, 0});
        }
    }
    end_table(reading, &state);
}

/* The version and the date follow the table. */
static void read_footer(struct reading *reading, struct state *state, const char *line) {
    static struct pattern footer = {
        .source = "llama-benchy \\(([\\w.+]+)\\)|date: (.+?) \\| latency mode"};
    struct match match;
    if (!pattern_find(&footer, line, &match)) {
        return;
    }
    end_table(reading, state);
    char *text = match_text(&match, match.groups[1].start ? 1 : 2);
    for (size_t i = state->first_run; i < reading->runs.count; i++) {
        struct run *run = reading->runs.items[i];
        if (text_equal(run_text(run, RUN_TOOL), "llama-benchy") &&
            !run_text(run, RUN_MEASURED_AT)) {
            if (match.groups[1].start) {
                run_set_text(run, RUN_TOOL_VERSION, text);
            } else {
                reading_date(reading, run, &(cJSON){.type = cJSON_String, .valuestring = text});
            }
        }
    }
    free(text);
}

static void read_line(struct reading *reading, void *own, const char *line) {
    struct state *state = own;
    if (!line) {
        end_table(reading, state);
        return;
    }
    struct strings cells = printed_cells(line);
    struct strings names = printed_names(&cells);
    if (strings_contain(&names, "test")) {
        end_table(reading, state);
        if (strings_contain(&names, "e2e_ttft_ms")) {
            state->header = printed_names(&cells);
            state->first_run = reading->runs.count;
        }
    } else if (cells.count && cells.count == state->header.count) {
        add_row(reading, state, &cells);
    } else {
        read_footer(reading, state, line);
    }
    strings_free(&names);
    strings_free(&cells);
}

const struct importer benchy_importer = {
    .name = "llama-benchy",
    .version = 2,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_record,
    .recognize_row = recognize_row,
    .read_rows = read_rows,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
