/* llama.cpp's timings of one request: the `timings` of a reply of llama-server, and the lines that
 * its other programs print. The server's log has such lines for every request of every client, and
 * gives no runs. */
#include "base/files.h"
#include "importers/local/local.h"

static bool recognize(const cJSON *record) {
    return json_at(record, "timings/predicted_n") && json_at(record, "timings/predicted_ms") &&
           json_at(record, "choices|tokens_predicted|id_slot|stop_type");
}

static void read_reply(struct reading *reading, const cJSON *record) {
    const cJSON *timings = json_get(record, "timings");
    double read = reading_number(reading, timings, "prompt_n");
    double cached = fmax(json_number(json_get(timings, "cache_n")), 0);
    double output = reading_number(reading, timings, "predicted_n");
    double prefill = reading_number(reading, timings, "prompt_ms");
    double decode = reading_number(reading, timings, "predicted_ms");
    const char *model = json_string(json_get(record, "model"));
    struct timings own = {
        "llama.cpp", model ? path_name(model) : NULL, read + cached,   output,
        prefill,     1000 * read / prefill,           decode / output, prefill + decode};
    struct run *run = reading->record_failed ? NULL : local_add_reply(reading, timings, own);
    if (run && !run_text(run, RUN_MEASURED_AT)) {
        reading_date(reading, run, json_get(record, "created"));
    }
}

const struct importer llama_reply_importer = {
    .name = "llama-reply",
    .version = 1,
    .recognize = recognize,
    .recognize_wrapped = recognize,
    .read = read_reply,
};

struct state {
    struct command command;
    bool is_server;
    double prefill_ms; /* of the line before; else 0 */
    double input_tokens;
};

static void add_run(struct reading *reading, const struct state *state, struct timings timings) {
    cJSON *values = cJSON_CreateObject();
    json_put(values, "prefill_speed", json_make_number(timings.prefill_speed));
    json_put(values, "tpot_ms", json_make_number(timings.tpot_ms));
    json_put(values, "output_tokens", json_make_number(timings.output_tokens));
    timings.tool = "llama.cpp";
    timings.model = path_name(state->command.model);
    local_add_printed(reading, values, timings, 0);
    cJSON_Delete(values);
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern server = {
        .source =
            "server (is )?listening|Uvicorn running|\\[GIN\\]|slot (launch_slot|print_timing)"};
    static struct pattern model = {.source =
                                       "(?|loaded meta data with .* from (\\S+)|\\Amodel +: (\\S+)|"
                                       " (?:-m|--model) +(\\S+\\.gguf))"};
    static struct pattern phase = {
        .source =
            "(?:_print_timings|perf(?:_context)?_print): +(prompt )?eval time = +([\\d.]+) ms / "
            "+(\\d{1,9}) (?:tokens|runs)"};
    static struct pattern speeds = {
        .source = "\\[ Prompt: ([\\d.]+) t/s \\| Generation: ([\\d.]+) t/s \\]"};
    struct state *state = own;
    struct match match;
    if (!line || (state->is_server |= pattern_find(&server, line, NULL)) ||
        command_take(&state->command, &model, line)) {
        return;
    }
    if (pattern_find(&speeds, line, &match)) {
        add_run(reading, state,
                (struct timings){NULL, NULL, NAN, NAN, NAN, match_number(&match, 1),
                                 1000 / match_number(&match, 2), NAN});
    } else if (pattern_find(&phase, line, &match) && match.groups[1].start) {
        state->prefill_ms = match_number(&match, 2);
        state->input_tokens = match_number(&match, 3);
    } else if (pattern_find(&phase, line, &match)) {
        /* The first token comes with the prompt, and each run makes one more. */
        double decode = match_number(&match, 2);
        double runs = match_number(&match, 3);
        double prefill = state->prefill_ms > 0 ? state->prefill_ms : NAN;
        add_run(reading, state,
                (struct timings){NULL, NULL, prefill > 0 ? state->input_tokens : NAN, runs + 1,
                                 prefill, 1000 * state->input_tokens / prefill, decode / runs,
                                 prefill + decode});
        state->prefill_ms = 0;
    }
}

static struct pattern marker = {.source = "eval time = |Generation: [\\d.]+ t/s"};

const struct importer llama_timings_importer = {
    .name = "llama-timings",
    .version = 1,
    .marker = &marker,
    .is_last_resort = true,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
