#include "collect/sweep/plan.h"

#include "base/mem.h"

#include <math.h>
#include <string.h>

void sweep_plan_init(struct sweep_plan *plan) {
    *plan = (struct sweep_plan){.profile = "default",
                                .out = "results",
                                .cool_to_c = NAN,
                                .cool_timeout = 600,
                                .slurm_shards = 4};
}

struct plan_config *sweep_plan_add_config(struct sweep_plan *plan, const char *name) {
    struct plan_config *config = LIST_PUSH(&plan->configs);
    *config = (struct plan_config){.name = name, .health = "/health", .start_timeout = 1800};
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
    }
    for (size_t i = 0; i < plan->sweeps.count; i++) {
        struct plan_sweep *sweep = &plan->sweeps.items[i];
        free(sweep->concurrencies.items);
        free(sweep->rates.items);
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

bool sweep_plan_pairs(const struct plan_sweep *sweep, const struct plan_config *config) {
    return !sweep->configs.count || strings_contain(&sweep->configs, config->name);
}

const char *sweep_plan_url(const struct plan_sweep *sweep, const struct plan_config *config) {
    return sweep->workload.url ? sweep->workload.url : config->url;
}
