/* One config's server, with the client and the scraper that measure it, a job at a time. */
#ifndef BENCHDB_COLLECT_SWEEP_STATION_H
#define BENCHDB_COLLECT_SWEEP_STATION_H

#include "collect/crew/crew.h"
#include "collect/metrics/scraper.h"
#include "collect/programs/gpu.h"
#include "collect/sweep/server.h"

struct station {
    const struct sweep_plan *plan;
    const struct plan_config *config;
    struct attempt *attempt;
    struct server server;
    struct strings urls; /* the server, then its replicas */
    struct client client;
    struct scraper *scraper;
    struct gpu_owner gpu_owner;
    struct crew *crew; /* borrowed; NULL if the client sends the load itself */
};

/* Starts the server of the job's config, if it has one. The station must not move afterwards. Close
 * it whether or not this succeeds. */
bool station_open(struct station *station, const struct job *job, const struct sweep_plan *plan,
                  struct shard shard, struct attempt *attempt, struct error *error);
void station_close(struct station *station);

/* Which prompts a run of the built-in client sends, as in struct order. */
struct prompt_choice {
    uint64_t salt;
    size_t first;
};

/* Marks the job as finished. Its result gets its name only once it is whole and its sidecars are in
 * place. One that was cut short is kept and given to the attempt, but this still fails. */
bool station_measure(struct station *station, struct job *job, struct prompt_choice prompts,
                     struct error *error);

#endif
