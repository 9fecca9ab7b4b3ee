#include "importers/local/local.h"

#include "base/redact.h"
#include "importers/custom/names.h"
#include "importers/kit/one_user.h"
#include "importers/kit/printed.h"

#include <stdio.h>

static double checked(enum column like, double number) {
    return number > 0 && !column_objection(like, number) ? number : NAN;
}

static void add_request(struct run *run, const struct timings *timings) {
    struct request *request = run_add_request(run);
    request->input_tokens = checked(RUN_ISL, timings->input_tokens);
    request->output_tokens = checked(RUN_OSL, timings->output_tokens);
    request->ttft_ms = checked(RUN_MEAN_TTFT_MS, timings->prefill_ms);
    request->tpot_ms = timings->tpot_ms;
    request->e2e_ms = checked(RUN_MEAN_E2E_MS, timings->e2e_ms);
    if (!run->load_in_path) {
        run_extend_one_user_speeds(run);
    }
}

static void start_run(struct run *run, const struct timings *timings, const char *path) {
    char *model = timings->model ? redact_setting("model", timings->model) : NULL;
    run_set_text(run, RUN_MODEL, model);
    run_set_text(run, RUN_FRAMEWORK, timings->tool);
    run_add_measure(run, PREFILL_SPEED, checked(RUN_DURATION_S, timings->prefill_speed));
    /* Someone may have saved the replies to many clients. */
    run->load_in_path = name_states(path, AS_CONCURRENCY) > 1;
    run_set(run, RUN_CONCURRENCY, run->load_in_path ? NAN : 1);
    free(model);
}

static bool counts(struct reading *reading, const struct timings *timings) {
    bool has_speed =
        checked(RUN_MEAN_TPOT_MS, timings->tpot_ms) > 0 && !(timings->output_tokens < 2);
    reading->rows[has_speed ? ROW_READ : ROW_NO_FIGURE]++;
    return has_speed;
}

struct run *local_add_printed(struct reading *reading, const cJSON *values, struct timings timings,
                              uint64_t command) {
    if (!counts(reading, &timings)) {
        return NULL;
    }
    struct run *run = printed_add_run(reading, timings.tool, "serving", values);
    start_run(run, &timings, reading->path);
    add_request(run, &timings);
    run->arguments = command;
    return run;
}

static bool is_like(const struct run *run, const struct timings *timings) {
    double ratio = (fmax(run->requests.count ? run->requests.items[0].input_tokens : 0, 0) + 100) /
                   (fmax(timings->input_tokens, 0) + 100);
    return ratio < 1.2 && ratio > 1 / 1.2 && text_equal(run_text(run, RUN_TOOL), timings->tool) &&
           text_equal(run_text(run, RUN_MODEL), timings->model) && !run->surroundings.count;
}

struct run *local_add_reply(struct reading *reading, const cJSON *values, struct timings timings) {
    enum { MOST_SEARCHED = 200 };
    if (!counts(reading, &timings)) {
        return NULL;
    }
    for (size_t i = 1; !reading->is_wrapped && i <= reading->runs.count && i < MOST_SEARCHED; i++) {
        struct run *run = reading->runs.items[reading->runs.count - i];
        if (is_like(run, &timings)) {
            key_add_json(&run->hash, values);
            add_request(run, &timings);
            double speed = checked(RUN_DURATION_S, timings.prefill_speed);
            if (run->measures.count && speed > 0) { /* the mean so far */
                double *mean = &run->measures.items[0].value;
                *mean += (speed - *mean) / (double)run->requests.count;
            }
            return run;
        }
    }
    struct run *run = reading_add_run(reading, timings.tool, "serving", values);
    start_run(run, &timings, reading->path);
    add_request(run, &timings);
    return run;
}

bool command_take(struct command *command, struct pattern *naming, const char *line) {
    struct match match;
    if (!pattern_find(naming, line, &match)) {
        return false;
    }
    snprintf(command->model, sizeof command->model, "%.*s", (int)match.groups[1].length,
             match.groups[1].start);
    struct key key = {0};
    key_add_text(&key, match.groups[0].start);
    command->digest = key.low | 1;
    return true;
}

double match_number(const struct match *match, size_t group) {
    return match->groups[group].start ? strtod(match->groups[group].start, NULL) : NAN;
}
