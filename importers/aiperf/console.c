/* The table that aiperf and genai-perf print. It is put into the JSON's shape and mapped like it.
 * It has no model or load, but the export's folder, which is named below it, has both. */
#include "importers/aiperf/aiperf.h"
#include "importers/kit/printed.h"

static struct pattern marker = {.source = "LLM Metrics"};

struct state {
    struct block block; /* its numbers are the metrics; first, so that the reader finds the rest */
    bool is_aiperf;
    bool has_ended; /* the table has; a few lines after it still count */
    struct strings header;
    struct text label; /* of the last row, which may go on in the next */
    cJSON *row;
    char *folder;
    bool in_errors; /* their table stands above the metrics */
    double errors;
};

static void end_row(struct state *state) {
    char unit[CSV_UNIT_SIZE];
    char *tag = csv_name(text_string(&state->label), unit);
    bool is_time = text_ends_with(tag, "latency") || text_starts_with(tag, "time_to");
    /* What is left of a label that was cut may be another's. */
    if (state->row && !strstr(text_string(&state->label), "…") && (*unit || !is_time) &&
        !json_has(state->block.numbers, tag)) {
        json_put(state->row, "unit", cJSON_CreateString(unit));
        json_put(state->block.numbers, tag, state->row);
    } else {
        cJSON_Delete(state->row);
    }
    state->row = NULL;
    text_free(&state->label);
    free(tag);
}

static void add_row(struct state *state, const struct strings *cells) {
    size_t label = 0; /* a log's prefix may have a bar too */
    while (!text_in(state->header.items[label], "metric statistic")) {
        label++;
    }
    if (*printed_cell(&state->header, cells, "avg")) {
        end_row(state);
        state->row = cJSON_CreateObject();
    }
    text_join(&state->label, " ", cells->items[label]);
    for (size_t i = label + 1; state->row && i < cells->count; i++) {
        cJSON *number = printed_number(cells->items[i]);
        if (number) {
            json_put(state->row, state->header.items[i], number);
        }
    }
}

static void read_folder(struct run *run, const char *folder) {
    static struct pattern name = {
        .source = "^(?:(.+?)-(?:openai|triton|huggingface|nim|dynamic_grpc)\\b)?.*?"
                  "(?:concurrency(\\d+))?-?(?:request_rate([\\d.]+))?$"};
    struct match match;
    if (folder && pattern_find(&name, folder, &match)) {
        char *model = match_text(&match, 1);
        run_set_text(run, RUN_MODEL, model);
        free(model);
        for (size_t i = 2; i <= 3; i++) {
            run_set(run, i == 2 ? RUN_CONCURRENCY : RUN_REQUEST_RATE,
                    match.groups[i].start ? strtod(match.groups[i].start, NULL) : NAN);
        }
        key_add_text(&run->hash, folder);
    }
}

static void read_table(struct reading *reading, const cJSON *metrics) {
    const struct state *state = (const struct state *)reading->block;
    if (!json_at(metrics,
                 "request_latency/avg|time_to_first_token/avg|output_token_throughput/avg")) {
        return;
    }
    struct run *run =
        printed_add_run(reading, state->is_aiperf ? "aiperf" : "genai-perf", "serving", metrics);
    double completed = reading_number(reading, metrics, "request_count/avg");
    run_set_totals(
        run, completed,
        reading_number(reading, metrics, "input_sequence_length/avg|num_input_token/avg"),
        reading_number(reading, metrics, "output_sequence_length/avg|num_output_token/avg"));
    /* The rate of requests has too few digits to divide by. */
    run_set(run, RUN_DURATION_S,
            run_number(run, RUN_TOTAL_OUTPUT_TOKENS) /
                reading_number(reading, metrics, "output_token_throughput/avg"));
    if (state->errors > 0 && !column_objection(RUN_FAILED, state->errors)) {
        run_set(run, RUN_FAILED, state->errors);
    }
    aiperf_read_metrics(reading, run, metrics);
    read_folder(run, state->folder);
}

static void end_table(struct reading *reading, struct state *state) {
    end_row(state);
    block_close(reading, &state->block, read_table);
    strings_free(&state->header);
    free(state->folder);
    *state = (struct state){0};
}

static void read_after(struct reading *reading, struct state *state, const char *line) {
    /* Early genai-perf prints the throughputs below the table. */
    static struct pattern rate = {.source =
                                      "((?:Output token|Request) throughput \\(per sec\\)): (.*)"};
    static struct pattern export = {.source = "([^/\\s]+)/profile_export_(?:aiperf|genai_perf)\\."};
    struct match match;
    cJSON *number = reading->line_is_whole && pattern_find(&rate, line, &match)
                        ? printed_number(match.groups[2].start)
                        : NULL;
    if (number) {
        end_row(state);
        text_append(&state->label, match.groups[1].start, match.groups[1].length);
        state->row = cJSON_CreateObject();
        json_put(state->row, "avg", number);
    } else if (!state->folder && pattern_find(&export, line, &match)) {
        state->folder = match_text(&match, 1);
    }
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern title = {.source = "LLM Metrics\\s*$"};
    struct state *state = own;
    if (line && strstr(line, "| Error Summary")) {
        end_table(reading, state);
        state->in_errors = true;
        return;
    }
    if (!line || pattern_find(&title, line, NULL)) {
        double errors = state->in_errors ? state->errors : 0;
        end_table(reading, state);
        if (line) {
            state->errors = errors;
            block_open(&state->block, line, line);
            state->is_aiperf = strcasestr(line, "AIPerf") != NULL;
        }
        return;
    }
    struct strings cells =
        state->block.numbers || state->in_errors ? printed_cells(line) : (struct strings){0};
    if (state->in_errors) {
        cJSON *count = cells.count == 4 ? printed_number(cells.items[3]) : NULL;
        state->errors += fmax(json_number(count), 0);
        cJSON_Delete(count);
        strings_free(&cells);
        return;
    }
    struct strings names = printed_names(&cells);
    bool is_header = strings_contain(&names, "avg") &&
                     (strings_contain(&names, "metric") || strings_contain(&names, "statistic"));
    state->has_ended |= state->header.count && (is_header || strstr(line, "└"));
    if (is_header && !state->has_ended) {
        state->header = names;
        names = (struct strings){0};
    } else if (cells.count && cells.count == state->header.count && !state->has_ended) {
        add_row(state, &cells);
    } else if (state->header.count) {
        read_after(reading, state, line);
    }
    strings_free(&names);
    strings_free(&cells);
}

const struct importer aiperf_console_importer = {
    .name = "aiperf-console",
    .version = 2,
    .marker = &marker,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
