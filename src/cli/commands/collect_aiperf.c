/* `benchdb collect aiperf`. */
#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/say.h"
#include "collect/programs/aiperf.h"

#include <stdint.h>

static bool read_sweep(const struct args *args, struct aiperf_sweep *sweep, struct error *error) {
    const char *levels = args_text(args, "concurrencies", NULL);
    sweep->out = collect_read_out(args, error);
    return sweep->out && collect_check_settings(args, error) &&
           collect_read_workload(args, &sweep->workload, error) &&
           (sweep->workload.model ||
            FAIL(error, "collect aiperf needs --model, which also names the tokenizer")) &&
           (!levels || number_list_parse(&sweep->concurrencies, &range_of_concurrencies,
                                         "--concurrencies", levels, error));
}

static enum exit_status run(const struct args *args) {
    struct error error = {0};
    struct aiperf_sweep sweep = {.workload = workload_defaults, .more = &args->operands};
    if (!read_sweep(args, &sweep, &error)) {
        free(sweep.concurrencies.items);
        workload_free(&sweep.workload);
        return say_misuse(args, &error);
    }
    struct attempt attempt = collect_begin(args);
    if (!sweep.concurrencies.count) {
        aiperf_default_concurrencies(&sweep.concurrencies, &attempt);
    }
    if (!args_has(args, "request-count")) {
        sweep.workload.request_count = aiperf_default_request_count(&attempt);
    }
    aiperf_run(&sweep, &attempt, &error);
    free(sweep.concurrencies.items);
    workload_free(&sweep.workload);
    return collect_end(args, &attempt, args_text(args, "profile", NULL), &error);
}

static const struct option options[] = {
    {"model", "NAME", "the model, and its tokenizer", 0},
    {"concurrencies", "LIST",
     "the levels (default: $CONCURRENCIES, else " DEFAULT_CONCURRENCIES ")", 0},
    {"request-count", "N",
     "requests at each level (default: $REQUEST_COUNT, else 3 times the level and at least 10)", 0},
    {"profile", "NAME", "the machine's label", 0},
    {"out", "DIR", "each level goes in DIR/c<N> (default: results)", 0},
    {0},
};

const struct command collect_aiperf_command = {
    .name = "collect aiperf",
    .operands = "[-- AIPERF_ARGUMENT...]",
    .most_operands = SIZE_MAX,
    .summary = "Sweep a server's concurrency with NVIDIA's aiperf.",
    .details = "Runs aiperf once a level, with the command line of Dynamo's aiperf sweep script, "
               "and imports what it wrote. Arguments after -- are added to that command line.",
    .example = "benchdb collect aiperf --url localhost:8000 --model Qwen/Qwen3-8B --out qwen3",
    .options = {collect_request_options, options, collect_options},
    .run = run,
};
