/* Ollama: the replies of its own API, and what `ollama run --verbose` prints. Both have the same
 * counts and times, in ns. Loading the model is no part of a request's time. */
#include "importers/kit/printed.h"
#include "importers/local/local.h"

static struct timings timings_of(struct reading *reading, const cJSON *record, const char *model) {
    double input = reading_number(reading, record, "prompt_eval_count");
    double output = reading_number(reading, record, "eval_count");
    /* A time in ns may be too large for a figure. */
    double prefill = json_number(json_get(record, "prompt_eval_duration")) / 1e6;
    double decode = json_number(json_get(record, "eval_duration")) / 1e6;
    double whole = json_number(json_get(record, "total_duration")) / 1e6 -
                   fmax(json_number(json_get(record, "load_duration")), 0) / 1e6;
    return (struct timings){"ollama",        model,
                            input,           output,
                            prefill,         1000 * input / prefill,
                            decode / output, fmax(whole, prefill + decode)};
}

/* A stream's chunks too, of which only the last has figures. */
static bool recognize(const cJSON *record) {
    return cJSON_IsBool(json_get(record, "done")) && json_has(record, "created_at") &&
           json_has(record, "model");
}

static bool is_whole_reply(const cJSON *record) {
    return recognize(record) && json_has(record, "eval_count");
}

static void read_reply(struct reading *reading, const cJSON *record) {
    if (cJSON_IsTrue(json_get(record, "done"))) {
        struct timings timings =
            timings_of(reading, record, json_string(json_get(record, "model")));
        struct run *run = reading->record_failed ? NULL : local_add_reply(reading, record, timings);
        if (run && !run_text(run, RUN_MEASURED_AT)) {
            reading_date(reading, run, json_get(record, "created_at"));
        }
    }
}

const struct importer ollama_importer = {
    .name = "ollama",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = is_whole_reply,
    .read = read_reply,
};

struct state {
    struct command command;
    cJSON *values; /* of the block so far */
};

/* Go prints a duration as "1m2.5s" or "129.353ms". */
static double nanoseconds(const char *text) {
    static struct pattern duration = {
        .source = "\\A(?:(\\d+)h)?(?:(\\d+)m(?!s))?([\\d.]+)(?:(s)|(ms)|(ns)|\\S{1,4}s)\\s*$"};
    struct match match;
    if (!pattern_find(&duration, text, &match)) {
        return NAN;
    }
    double unit = match.groups[4].start   ? 1e9
                  : match.groups[5].start ? 1e6
                  : match.groups[6].start ? 1
                                          : 1e3;
    return round(6e10 * (60 * fmax(match_number(&match, 1), 0) + fmax(match_number(&match, 2), 0)) +
                 unit * match_number(&match, 3));
}

static void end_block(struct reading *reading, struct state *state) {
    if (json_has(state->values, "eval_count")) {
        local_add_printed(reading, state->values,
                          timings_of(reading, state->values, state->command.model),
                          state->command.digest);
    }
    cJSON_Delete(state->values);
    state->values = NULL;
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern run = {.source = "ollama run +(?:--?[\\w=-]+ +)*([\\w][\\w.:/-]*)"};
    static struct pattern figure = {
        .source = "\\b((?:total|load|prompt eval|eval) duration|(?:prompt )?eval count): +"
                  "(?:(\\d{1,9}) token|(\\S+)\\s*$)"};
    struct state *state = own;
    struct match match;
    if (!line || strstr(line, "ollama run")) {
        end_block(reading, state);
        command_take(&state->command, &run, line ? line : "");
    } else if (pattern_find(&figure, line, &match)) {
        char *name = printed_name(match.groups[1].start, match.groups[1].length);
        if (json_has(state->values, name) || json_has(state->values, "eval_duration")) {
            end_block(reading, state);
        }
        state->values = state->values ? state->values : cJSON_CreateObject();
        json_put(state->values, name,
                 json_make_number(match.groups[2].start ? match_number(&match, 2)
                                                        : nanoseconds(match.groups[3].start)));
        free(name);
    }
}

static struct pattern marker = {.source = "eval count: +\\d+ token"};

const struct importer ollama_console_importer = {
    .name = "ollama-console",
    .version = 1,
    .marker = &marker,
    .is_last_resort = true,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
