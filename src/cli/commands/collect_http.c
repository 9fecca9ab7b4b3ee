/* `benchdb collect http`: a plan of one sweep and one config, made from flags. */
#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/say.h"

static const struct range range_of_repeats = {1, 1000, true};

static bool read_loads(const struct args *args, struct plan_sweep *sweep, struct error *error) {
    const char *rates = args_text(args, "rates", NULL);
    if (!rates) {
        return number_list_parse(&sweep->concurrencies, &range_of_concurrencies, "--concurrencies",
                                 args_text(args, "concurrencies", DEFAULT_CONCURRENCIES), error);
    }
    return args_has(args, "concurrencies")
               ? FAIL(error, "give --concurrencies or --rates, not both")
               : number_list_parse(&sweep->rates, &range_of_rates, "--rates", rates, error);
}

static bool read_plan(const struct args *args, struct sweep_plan *plan, struct error *error) {
    const char *usual_sweep = args_has(args, "rates") ? "rate" : "load";
    struct plan_sweep *sweep = sweep_plan_add_sweep(plan, args_text(args, "sweep", usual_sweep));
    const struct plan_config *config =
        sweep_plan_add_config(plan, args_text(args, "config", "default"));
    sweep->built_in = true;
    plan->profile = args_text(args, "profile", plan->profile);
    plan->out = collect_read_out(args, error);
    double repeats = 0;
    bool ok = plan->out && collect_check_settings(args, error) &&
              collect_read_workload(args, &sweep->workload, error) &&
              read_loads(args, sweep, error) &&
              range_parse(&range_of_repeats, "--repeats", args_text(args, "repeats", "1"), &repeats,
                          error) &&
              sweep_plan_check_name("profile", plan->profile, error) &&
              sweep_plan_check_name("sweep", sweep->name, error) &&
              sweep_plan_check_name("config", config->name, error);
    for (int seed = 1; ok && seed <= repeats; seed++) {
        *LIST_PUSH(&plan->seeds) = seed;
    }
    return ok;
}

static enum exit_status run(const struct args *args) {
    struct error error = {0};
    struct sweep_plan plan;
    sweep_plan_init(&plan);
    enum exit_status status = read_plan(args, &plan, &error)
                                  ? collect_plan(args, &plan, (struct shard){0, 1})
                                  : say_misuse(args, &error);
    sweep_plan_free(&plan);
    return status;
}

static const struct option options[] = {
    {"model", "NAME", "the model to ask for (default: the server's first)", 0},
    {"endpoint", "chat|completions", "completions gives exact input lengths (default: chat)", 0},
    {"concurrencies", "LIST", "requests kept in flight (default: " DEFAULT_CONCURRENCIES ")", 0},
    {"rates", "LIST", "requests a second, at Poisson times, in place of --concurrencies", 0},
    {"request-count", "N",
     "requests in a run (default: 3 times the concurrency, or 60 s of the rate; at least 10)", 0},
    {"warmup", "N", "unmeasured requests before each run (default: one a connection)", 0},
    {"repeats", "N", "runs of each load, with seeds 1 to N (default: 1)", 0},
    {"timeout", "SECONDS", "after which a request has failed (default: 600)", 0},
    {"extra-body", "JSON", "members to add to each request; a null takes one out", 0},
    {"profile", "NAME", "the machine's label (default: default)", 0},
    {"sweep", "NAME", "the sweep's label (default: load, or rate with --rates)", 0},
    {"config", "NAME", "the server settings' label (default: default)", 0},
    {"out", "DIR", "results go in DIR/runs/PROFILE/SWEEP/CONFIG (default: results)", 0},
    {"force", NULL, "measure finished runs again, and replace their files", 0},
    {0},
};

const struct command collect_http_command = {
    .name = "collect http",
    .summary = "Sweep an OpenAI-compatible server with the built-in client.",
    .details =
        "Streams random prompts at each load, writes a result file for each run, and imports "
        "them. A run whose file exists is finished, so the same command resumes a stopped "
        "sweep. The API key, if one is needed, comes from $OPENAI_API_KEY.",
    .example = "benchdb collect http --url localhost:8000 --concurrencies 1,8,64\n"
               "benchdb collect http --url localhost:8000 --rates 0.5,2 --repeats 3",
    .options = {collect_request_options, options, collect_options},
    .run = run,
};
