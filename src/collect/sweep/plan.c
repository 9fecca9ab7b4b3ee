#include "collect/sweep/plan.h"

#include "base/mem.h"

#include <math.h>
#include <string.h>

/* Where the user names no number. Four make one whole A B B A twice. */
enum { REPEATS_AGAINST = 4, REPEATS_UNTIL_STABLE = 10 };

void sweep_plan_init(struct sweep_plan *plan) {
    *plan = (struct sweep_plan){.profile = "default",
                                .out = "results",
                                .cool_to_c = NAN,
                                .cool_timeout = 600,
                                .slurm_shards = 4};
}

struct plan_config *sweep_plan_add_config(struct sweep_plan *plan, const char *name) {
    struct plan_config *config = LIST_PUSH(&plan->configs);
    *config = (struct plan_config){.name = name, .start_timeout = 1800};
    return config;
}

struct plan_sweep *sweep_plan_add_sweep(struct sweep_plan *plan, const char *name) {
    struct plan_sweep *sweep = LIST_PUSH(&plan->sweeps);
    *sweep = (struct plan_sweep){.name = name, .workload = workload_defaults};
    return sweep;
}

void sweep_plan_free(struct sweep_plan *plan) {
    for (size_t i = 0; i < plan->configs.count; i++) {
        strings_free(&plan->configs.items[i].server.words);
        strings_free(&plan->configs.items[i].env);
        strings_free(&plan->configs.items[i].replicas);
        strings_free(&plan->configs.items[i].metrics_urls);
    }
    for (size_t i = 0; i < plan->sweeps.count; i++) {
        struct plan_sweep *sweep = &plan->sweeps.items[i];
        free(sweep->concurrencies.items);
        free(sweep->rates.items);
        free(sweep->seeds.items);
        free(sweep->rival);
        dataset_free(&sweep->dataset);
        workload_free(&sweep->workload);
        strings_free(&sweep->configs);
        strings_free(&sweep->client.words);
    }
    free(plan->configs.items);
    free(plan->sweeps.items);
    free(plan->seeds.items);
    strings_free(&plan->slurm_options);
    cJSON_Delete(plan->document);
}

bool sweep_plan_check_name(const char *kind, const char *name, struct error *error) {
    if (!*name || *name == '.' || strchr(name, '/')) {
        return FAIL(error,
                    "a %s names a folder, so \"%s\" won't do: it can't be empty, start with a dot "
                    "or hold a slash",
                    kind, name);
    }
    return !text_equal(kind, "profile") || !text_equal(name, "runs") ||
           FAIL(error, "a profile can't be named runs, like the folder that holds the profiles");
}

bool sweep_plan_replays(const struct plan_sweep *sweep) {
    return sweep->workload.trace && !sweep->workload.search &&
           !(sweep->concurrencies.count + sweep->rates.count);
}

bool sweep_plan_check_workload(const struct plan_sweep *sweep, bool as_flags, struct error *error) {
    const struct workload *workload = &sweep->workload;
    const char *dashes = as_flags ? "--" : "";
    bool searches_rate = text_equal(workload->search, "rate");
    const struct number_list *starts = searches_rate ? &sweep->rates : &sweep->concurrencies;
    if (!workload_check(workload, as_flags, error)) {
        return false;
    }
    if (workload->search &&
        (starts->count > 1 || starts->count < sweep->rates.count + sweep->concurrencies.count)) {
        return FAIL(error, "a search chooses its loads; give at most one %s to start from",
                    workload->search);
    }
    if (workload->search && !searches_rate && workload->max_load < 1) {
        return FAIL(error, "a concurrency can't be under 1");
    }
    if (workload_has(workload, "burstiness") && !sweep->rates.count && !searches_rate) {
        return FAIL(error, "%sburstiness needs a rate", dashes);
    }
    if (workload->max_concurrency > 0 && !sweep->rates.count && !searches_rate &&
        !sweep_plan_replays(sweep)) {
        return FAIL(error, "%s is a cap beside a rate or a trace",
                    as_flags ? "--max-concurrency" : "max_concurrency");
    }
    return !workload_has(workload, "speed") || sweep_plan_replays(sweep) ||
           FAIL(error, "%sspeed is for a trace's own times, so it doesn't go with a load", dashes);
}

static void choose_seeds(struct plan_sweep *sweep, const struct number_list *of_plan) {
    const struct workload *workload = &sweep->workload;
    bool has_own = workload_has(workload, "repeats");
    double repeats = has_own                ? workload->repeats
                     : workload->stable > 0 ? REPEATS_UNTIL_STABLE
                     : workload->against    ? REPEATS_AGAINST
                                            : 1;
    bool counts = has_own || !of_plan->count;
    for (size_t i = 0; i < (counts ? (size_t)repeats : of_plan->count); i++) {
        *LIST_PUSH(&sweep->seeds) = counts ? (double)i + 1 : of_plan->items[i];
    }
}

static bool add_rival(struct sweep_plan *plan, struct plan_sweep *sweep, struct error *error) {
    const char *against = sweep->workload.against;
    sweep->rival = mem_strndup(against, strcspn(against, "="));
    for (size_t i = 0; i < plan->configs.count; i++) {
        const struct plan_config *config = &plan->configs.items[i];
        if (sweep_plan_pairs(sweep, config) && text_equal(config->name, sweep->rival)) {
            return FAIL_AT(error, sweep->line, "both servers are named %s", sweep->rival);
        }
    }
    struct plan_config *rival = sweep_plan_add_config(plan, sweep->rival);
    rival->url = against + strlen(sweep->rival) + 1;
    rival->rival_in = sweep->name;
    return sweep_plan_check_name("config", rival->name, error);
}

bool sweep_plan_complete(struct sweep_plan *plan, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < plan->sweeps.count; i++) {
        struct plan_sweep *sweep = &plan->sweeps.items[i];
        choose_seeds(sweep, &plan->seeds);
        ok = (!(sweep->workload.stable > 0) || sweep->seeds.count > 1 ||
              FAIL_AT(error, sweep->line, "one repeat can't show that a point is stable")) &&
             (!sweep->workload.against || add_rival(plan, sweep, error));
    }
    return ok;
}

bool sweep_plan_use_slurm(struct sweep_plan *plan, struct error *error) {
    bool starts_programs = false;
    plan->places_clients = !plan->path;
    for (size_t i = 0; i < plan->sweeps.count; i++) {
        plan->places_clients |= plan->sweeps.items[i].workload.clients > 1;
        starts_programs |= !plan->sweeps.items[i].built_in;
    }
    for (size_t i = 0; i < plan->configs.count; i++) {
        starts_programs |= plan->configs.items[i].server.words.count > 0;
    }
    return !plan->places_clients || !starts_programs ||
           FAIL(error,
                "with clients:, --slurm places only the built-in clients, so the plan can have no "
                "server: or client:; start the deployment first, and give its url:");
}

static void tell_about_dataset(const struct plan_sweep *sweep, const struct attempt *attempt) {
    const struct workload *workload = &sweep->workload;
    const struct dataset *dataset = &sweep->dataset;
    struct text line = {0};
    text_addf(&line, "%s has %zu request%s", workload_file(workload), dataset->requests,
              dataset->requests == 1 ? "" : "s");
    if (dataset->count < dataset->requests) {
        text_addf(&line, " in %zu conversation%s", dataset->count, dataset->count == 1 ? "" : "s");
    }
    if (sweep_plan_replays(sweep)) {
        text_addf(&line, ", which start within %.0f s", ceil(dataset->seconds / workload->speed));
    }
    if (dataset->left_out) {
        text_addf(&line, "; %zu of its entries hold nothing to send", dataset->left_out);
    }
    if (workload_has(workload, "isl") ||
        (workload_has(workload, "osl") && !dataset_has_one_osl(dataset))) {
        text_addf(&line, "; its own lengths count, and not %s",
                  workload_has(workload, "isl") ? "isl" : "osl");
    }
    attempt_note(attempt, "%s", line.data);
    text_free(&line);
}

bool sweep_plan_load_datasets(struct sweep_plan *plan, const struct attempt *attempt,
                              struct error *error) {
    for (size_t i = 0; i < plan->sweeps.count; i++) {
        struct plan_sweep *sweep = &plan->sweeps.items[i];
        if (!workload_file(&sweep->workload)) {
            continue;
        }
        if (!dataset_load(&sweep->dataset, &sweep->workload, sweep_plan_replays(sweep), error)) {
            return false;
        }
        tell_about_dataset(sweep, attempt);
    }
    return true;
}

const struct dataset *sweep_plan_dataset(const struct plan_sweep *sweep) {
    return sweep->dataset.count ? &sweep->dataset : NULL;
}

bool sweep_plan_pairs(const struct plan_sweep *sweep, const struct plan_config *config) {
    if (config->rival_in) {
        return text_equal(config->rival_in, sweep->name);
    }
    return !sweep->configs.count || strings_contain(&sweep->configs, config->name);
}

const char *sweep_plan_url(const struct plan_sweep *sweep, const struct plan_config *config) {
    return sweep->workload.url && !config->rival_in ? sweep->workload.url : config->url;
}

const struct strings *sweep_plan_replicas(const struct plan_sweep *sweep,
                                          const struct plan_config *config) {
    return config->replicas.count || config->rival_in ? &config->replicas
                                                      : &sweep->workload.replicas;
}

const struct strings *sweep_plan_metrics_urls(const struct plan_sweep *sweep,
                                              const struct plan_config *config) {
    return config->metrics_urls.count || config->rival_in ? &config->metrics_urls
                                                          : &sweep->workload.metrics_urls;
}
