/* The runs that a plan comes to, their files, and which of them are finished already. */
#ifndef BENCHDB_COLLECT_SWEEP_JOBS_H
#define BENCHDB_COLLECT_SWEEP_JOBS_H

#include "collect/sweep/placeholders.h"
#include "collect/sweep/plan.h"

struct job {
    const struct plan_sweep *sweep;
    const struct plan_config *config;
    struct level level;
    double seed;
    char x_text[24];
    char seed_text[24];
    char *folder; /* <out>/runs/<profile>/<sweep>/<config> */
    char *stem;   /* c8-s1 */
    char *name;   /* <sweep>/<config>/<stem> */
    char *path;   /* of the result */
    bool finished;
};

struct jobs {
    struct job *items;
    size_t count;
    size_t capacity;
};

/* Shard `index` of `count` takes every count-th job, from the index-th on. */
struct shard {
    size_t index;
    size_t count;
};

/* The jobs of one sweep and config lie together. They borrow from the plan. */
struct jobs jobs_list(const struct sweep_plan *plan, struct shard shard);
void jobs_free(struct jobs *jobs);

/* How many jobs from `first` on share its sweep and config. */
size_t jobs_in_group(const struct jobs *jobs, size_t first);
size_t jobs_pending(const struct job *items, size_t count);

/* Marks the jobs whose result exists and was measured with their settings. Fails if some other
 * result is in a job's place, after marking the rest. */
bool jobs_mark_finished(struct jobs *jobs, struct error *error);

/* Adds the result of each finished job. */
void jobs_add_finished(const struct jobs *jobs, struct strings *paths);

/* Fails, with the plan's line, if a pending job needs a program that isn't there. */
bool jobs_check_programs(const struct jobs *jobs, const struct sweep_plan *plan,
                         struct error *error);

/* Those that are known before the server starts. */
struct placeholders job_blanks(const struct job *job, const struct sweep_plan *plan);

/* What a later attempt compares. Commands may hold keys, so they appear as digests. */
cJSON *job_settings(const struct job *job);

/* Where the settings of another client's result are kept. The caller frees it. */
char *job_settings_path(const struct job *job);

#endif
