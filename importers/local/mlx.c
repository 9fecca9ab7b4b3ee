/* What mlx_lm's `generate` and `benchmark` print. Its prompt speed runs up to the first token. */
#include "importers/local/local.h"

struct state {
    struct command command;
    double input_tokens; /* of the lines before; else 0 */
    double output_tokens;
    double prefill_speed;
    uint64_t trials; /* stands for the settings of the trials that follow; 0 for a batch */
    size_t run;      /* the last one, from 1, while its memory may follow */
};

static void add_run(struct reading *reading, struct state *state, double speed, uint64_t command) {
    double prefill_ms = 1000 * state->input_tokens / state->prefill_speed;
    double output = state->output_tokens > 0 ? state->output_tokens : NAN;
    cJSON *values = cJSON_CreateObject();
    json_put(values, "prompt_tps", json_make_number(state->prefill_speed));
    json_put(values, "generation_tps", json_make_number(speed));
    json_put(values, "generation_tokens", json_make_number(output));
    struct timings timings = {
        "mlx-lm",   state->command.model, state->input_tokens, output,
        prefill_ms, state->prefill_speed, 1000 / speed,        prefill_ms + 1000 * output / speed};
    state->run = local_add_printed(reading, values, timings, command) ? reading->runs.count : 0;
    cJSON_Delete(values);
}

static void read_line(struct reading *reading, void *own, const char *line) {
    static struct pattern command = {.source = "mlx_lm\\b.* --model[ =]+([\\w./~-]+)"};
    static struct pattern phase = {
        .source = "(?:(Prompt)|Generation): (?:(\\d{1,9}) tokens, )?([\\d.]+) tokens-per-sec"};
    static struct pattern settings = {
        .source =
            "Timing with prompt_tokens=(\\d{1,9}), generation_tokens=(\\d{1,9}), batch_size=(\\d+)"};
    static struct pattern trial = {
        .source = "Trial \\d+: +prompt_tps=([\\d.]+), generation_tps=([\\d.]+),"};
    static struct pattern memory = {.source =
                                        "(?:Peak memory: |Trial .*peak_memory=)(\\d+\\.\\d{3})"};
    struct state *state = own;
    struct match match;
    if (!line || command_take(&state->command, &command, line)) {
        return;
    }
    if (pattern_find(&phase, line, &match) && match.groups[1].start) {
        state->input_tokens = match_number(&match, 2);
        state->prefill_speed = match_number(&match, 3);
    } else if (pattern_find(&phase, line, &match)) {
        state->output_tokens = match_number(&match, 2);
        add_run(reading, state, match_number(&match, 3), state->command.digest);
        state->input_tokens = state->prefill_speed = 0;
    } else if (pattern_find(&settings, line, &match)) {
        state->input_tokens = match_number(&match, 1);
        state->output_tokens = match_number(&match, 2);
        state->trials = match_number(&match, 3) == 1 ? (uint64_t)reading->line : 0;
    } else if (pattern_find(&trial, line, &match)) {
        state->prefill_speed = match_number(&match, 1);
        state->run = 0;
        if (state->trials) {
            add_run(reading, state, match_number(&match, 2),
                    state->command.digest ? state->command.digest : state->trials);
        } else {
            reading->rows[ROW_OPEN]++;
        }
    }
    if (state->run && state->run == reading->runs.count && pattern_find(&memory, line, &match)) {
        run_add_measure(reading->runs.items[state->run - 1], "peak_memory_gb",
                        match_number(&match, 1));
    }
}

static struct pattern marker = {.source = "tokens-per-sec|Timing with prompt_tokens="};

const struct importer mlx_importer = {
    .name = "mlx-lm",
    .version = 1,
    .marker = &marker,
    .is_last_resort = true,
    .state_size = sizeof(struct state),
    .read_line = read_line,
};
