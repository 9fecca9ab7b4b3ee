/* `benchdb collect http`: a plan of one sweep and one config, made from flags. */
#include "cli/commands/collect.h"

#include "base/mem.h"
#include "cli/say.h"
#include "collect/crew/member.h"

static bool read_loads(const struct args *args, struct plan_sweep *sweep, struct error *error) {
    const char *rates = args_text(args, "rates", NULL);
    bool has_own = sweep->workload.search || sweep->workload.trace;
    const char *levels = args_text(args, "concurrencies", has_own ? NULL : DEFAULT_CONCURRENCIES);
    if (!rates) {
        return !levels || number_list_parse(&sweep->concurrencies, &range_of_concurrencies,
                                            "--concurrencies", levels, error);
    }
    return args_has(args, "concurrencies")
               ? FAIL(error, "give --concurrencies or --rates, not both")
               : number_list_parse(&sweep->rates, &range_of_rates, "--rates", rates, error);
}

/* A search has its own, since its runs are longer than those of a plain sweep at the same loads. */
static const char *usual_sweep(const struct plan_sweep *sweep) {
    if (sweep->workload.search) {
        return text_equal(sweep->workload.search, "rate") ? "rate-search" : "search";
    }
    return sweep_plan_replays(sweep) ? "trace" : sweep->rates.count ? "rate" : "load";
}

static bool read_plan(const struct args *args, struct sweep_plan *plan, struct error *error) {
    struct plan_sweep *sweep = sweep_plan_add_sweep(plan, NULL);
    const struct plan_config *config =
        sweep_plan_add_config(plan, args_text(args, "config", "default"));
    sweep->built_in = true;
    plan->profile = args_text(args, "profile", plan->profile);
    plan->out = collect_read_out(args, error);
    bool ok = plan->out && collect_check_settings(args, error) &&
              collect_read_workload(args, &sweep->workload, error) &&
              read_loads(args, sweep, error);
    sweep->name = args_text(args, "sweep", usual_sweep(sweep));
    return ok && sweep_plan_check_workload(sweep, true, error) &&
           sweep_plan_check_name("profile", plan->profile, error) &&
           sweep_plan_check_name("sweep", sweep->name, error) &&
           sweep_plan_check_name("config", config->name, error) && sweep_plan_complete(plan, error);
}

static enum exit_status run(const struct args *args) {
    struct error error = {0};
    if (args_has(args, "as-client")) {
        return member_serve(args_text(args, "as-client", ""), &error) ? EXIT_DONE
                                                                      : say_failure(&error);
    }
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
    {"endpoint", "chat|completions|embeddings|rerank",
     "completions gives exact input lengths (default: chat)", 0},
    {"concurrencies", "LIST", "requests kept in flight (default: " DEFAULT_CONCURRENCIES ")", 0},
    {"rates", "LIST", "requests a second, at Poisson times, in place of --concurrencies", 0},
    {"max-concurrency", "N", "a cap on the requests in flight, beside --rates or a trace", 0},
    {"clients", "N", "processes that share each load, and give one run (default: 1)", 0},
    {"slurm", NULL, "have Slurm place the clients, each on a node of its own", 0},
    {"as-client", "I", "for benchdb's own use: be client I of another collect", 0},
    {"request-count", "N",
     "requests in a run (default: 3 times the concurrency, or 60 s of the rate; at least 10)", 0},
    {"warmup", "N", "unmeasured requests before each run (default: one a connection)", 0},
    {"repeats", "N",
     "runs of each load, with seeds 1 to N (default: 1; 4 with --against, 10 with --stable)", 0},
    {"timeout", "SECONDS", "after which a request has failed (default: 600)", 0},
    {"extra-body", "JSON", "members to add to each request; a null takes one out", 0},
    {"profile", "NAME", "the machine's label (default: default)", 0},
    {"sweep", "NAME", "the sweep's label (default: load, rate, trace, search or rate-search)", 0},
    {"config", "NAME", "the server settings' label (default: default)", 0},
    {"out", "DIR", "results go in DIR/runs/PROFILE/SWEEP/CONFIG (default: results)", 0},
    {"force", NULL, "measure finished runs again, and replace their files", 0},
    {0},
};

static const struct option workload_options[] = {
    {"prompts", "FILE",
     "send these prompts or conversations: JSON, JSON lines, a table, or one a line", 0},
    {"prompt-column", "NAME", "the column or JSON field that holds them, if it has no usual name",
     0},
    {"batch-size", "N", "texts in a request for embeddings, or documents to rerank (default: 1)",
     0},
    {"images", "N", "made-up images, each different, in every chat request", 0},
    {"image-size", "WxH", "their size in pixels (default: 512x512)", 0},
    {"prefix-tokens", "N", "put a shared prefix of N tokens ahead of the --isl fresh ones", 0},
    {"prefix-groups", "G", "the number of different prefixes (default: 1)", 0},
    {"turns", "N", "requests in a conversation; each carries the server's earlier replies", 0},
    {"osl-stddev", "N", "standard deviation of the reply length (default: 0)", 0},
    {"trace", "FILE",
     "replay the times, lengths and shared blocks of a Mooncake, Azure or BurstGPT trace", 0},
    {"speed", "F", "replay it F times as fast (default: 1)", 0},
    {"trace-from", "SECONDS", "start that far into the trace", 0},
    {"trace-to", "SECONDS", "stop that far into the trace", 0},
    {"trace-time-unit", "ms|s", "of its timestamps (default: ms in JSON, s in a table)", 0},
    {"trace-block-tokens", "N", "tokens that one of its hash_ids stands for (default: 512)", 0},
    {"burstiness", "F", "the shape of a rate's gaps: 1 is Poisson, and less is burstier", 0},
    {"duration", "SECONDS", "send for that long, in place of --request-count", 0},
    {"header", "'NAME: VALUE'", "send it with each request; never stored; may be repeated", 0},
    {"replica", "URL", "a further server of the same deployment; may be repeated", 0},
    {0},
};

static const struct option question_options[] = {
    {"search", "concurrency|rate", "find the highest load that meets the SLO, to within 10%", 0},
    {"max-load", "N", "the highest load that a search tries (default: 1024)", 0},
    {"slo-ttft-ms", "N", "a search's TTFT limit, in place of the one in the table slo", 0},
    {"slo-tpot-ms", "N", "its TPOT limit, likewise", 0},
    {"slo-e2e-ms", "N", "its end-to-end limit, likewise", 0},
    {"against", "NAME=URL", "measure a second server in turns, as config NAME, and compare the two",
     0},
    {"stable", "PCT", "stop repeating a load once its throughput's 95% interval is within PCT", 0},
    {"metrics-url", "URL",
     "Prometheus text to sample (default: the server's /metrics); may be repeated", 0},
    {"no-server-metrics", NULL, "don't sample the server's metrics", 0},
    {0},
};

const struct command collect_http_command = {
    .name = "collect http",
    .summary = "Sweep an OpenAI-compatible server with the built-in client.",
    .details =
        "Streams random prompts, your own, or a trace at each load, writes a result file for each run, and imports "
        "them. A run whose file exists is finished, so the same command resumes a stopped "
        "sweep. The API key, if one is needed, comes from $OPENAI_API_KEY.",
    .example =
        "benchdb collect http --url localhost:8000 --concurrencies 1,8,64\n"
        "benchdb collect http --url localhost:8000 --rates 0.5,2 --repeats 3\n"
        "benchdb collect http --url localhost:8000 --prompts chats.jsonl --turns 4\n"
        "benchdb collect http --url localhost:8000 --endpoint embeddings --batch-size 16\n"
        "benchdb collect http --url localhost:8000 --search rate --slo-ttft-ms 500\n"
        "benchdb collect http --url localhost:8000 --config old --against new=localhost:8001",
    .options = {collect_request_options, options, workload_options, question_options,
                collect_options},
    .run = run,
};
