/* What to measure: sweeps x configs x loads x seeds. `collect run` reads a plan from YAML, and
 * `collect http` makes one of a single sweep from its flags. */
#ifndef BENCHDB_COLLECT_SWEEP_PLAN_H
#define BENCHDB_COLLECT_SWEEP_PLAN_H

#include "collect/attempt.h"
#include "collect/dataset/dataset.h"

#include <cjson/cJSON.h>

struct plan_command {
    struct strings words; /* with placeholders; empty if there is no command */
    long line;
};

struct plan_config {
    const char *name;
    long line;
    struct plan_command server;
    struct strings env; /* NAME=VALUE with placeholders, for the server and the client */
    const char *url;    /* NULL: the server gets a free port of 127.0.0.1 */
    const char *health; /* NULL: /health, or else the list of models */
    double start_timeout;
    struct strings replicas;
    struct strings metrics_urls;
    const char *rival_in; /* the sweep whose `against` made it, and the only one that it is in */
};

struct plan_sweep {
    const char *name;
    long line;
    struct number_list concurrencies; /* at most one of these two has loads */
    struct number_list rates;
    struct number_list seeds; /* once the plan is complete */
    struct strings configs;   /* empty for all */
    bool built_in;            /* `workload` applies, not `client` */
    struct workload workload;
    struct plan_command client;
    char *rival;            /* the name in the workload's `against`, or NULL */
    struct dataset dataset; /* empty until it is loaded, and for random prompts */
};

struct sweep_plan {
    const char *path; /* NULL without a file */
    cJSON *document;  /* owns the strings that the rest points to */
    const char *profile;
    const char *out;
    struct number_list seeds;
    double cool_to_c; /* NaN for no wait */
    double cool_timeout;
    struct {
        struct plan_config *items;
        size_t count;
        size_t capacity;
    } configs;
    struct {
        struct plan_sweep *items;
        size_t count;
        size_t capacity;
    } sweeps;
    double slurm_shards;
    struct strings slurm_options;
    bool places_clients; /* Slurm does so, and not the shards */
};

/* These three start from the defaults. What they return is valid until the next is added. */
void sweep_plan_init(struct sweep_plan *plan);
struct plan_config *sweep_plan_add_config(struct sweep_plan *plan, const char *name);
struct plan_sweep *sweep_plan_add_sweep(struct sweep_plan *plan, const char *name);

/* Checks a built-in sweep's settings against each other and against its loads. */
bool sweep_plan_check_workload(const struct plan_sweep *sweep, bool as_flags, struct error *error);

/* Once all is read: gives each sweep its seeds, and its rival a config. Nothing is added later. */
bool sweep_plan_complete(struct sweep_plan *plan, struct error *error);

/* For --slurm: sets `places_clients` if a sweep has several clients, or if there is no plan file to
 * give to shards. Fails if the plan needs the machine that benchdb runs on. */
bool sweep_plan_use_slurm(struct sweep_plan *plan, struct error *error);

/* Reads each sweep's prompt file or trace through. The error names that file and its line. */
bool sweep_plan_load_datasets(struct sweep_plan *plan, const struct attempt *attempt,
                              struct error *error);

/* The error names the path and the line. Free the plan whether or not this succeeds. */
bool sweep_plan_load(struct sweep_plan *plan, const char *path, struct error *error);
void sweep_plan_free(struct sweep_plan *plan);

/* Whether `name` can be the folder of a `kind`: "profile", "sweep" or "config". */
bool sweep_plan_check_name(const char *kind, const char *name, struct error *error);

bool sweep_plan_pairs(const struct plan_sweep *sweep, const struct plan_config *config);

/* Where the requests of that pair go; NULL for a free port of a server that is yet to start. */
const char *sweep_plan_url(const struct plan_sweep *sweep, const struct plan_config *config);

/* The further servers of that pair, and where its metrics are: the config's, else the sweep's. */
const struct strings *sweep_plan_replicas(const struct plan_sweep *sweep,
                                          const struct plan_config *config);
const struct strings *sweep_plan_metrics_urls(const struct plan_sweep *sweep,
                                              const struct plan_config *config);

/* Whether the sweep has no loads, and sends a trace at its own times. */
bool sweep_plan_replays(const struct plan_sweep *sweep);

/* NULL for random prompts. */
const struct dataset *sweep_plan_dataset(const struct plan_sweep *sweep);

#endif
