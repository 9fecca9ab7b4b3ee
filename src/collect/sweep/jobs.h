/* The runs that a plan comes to, their files, and which of them are finished already. The jobs of
 * one sweep and config are a group, and those of one of its loads a point. */
#ifndef BENCHDB_COLLECT_SWEEP_JOBS_H
#define BENCHDB_COLLECT_SWEEP_JOBS_H

#include "collect/sweep/gist.h"
#include "collect/sweep/placeholders.h"
#include "collect/sweep/plan.h"

enum job_state {
    JOB_PENDING,
    JOB_FINISHED,
    JOB_SPARED, /* its point is stable without it */
};

struct job {
    const struct plan_sweep *sweep;
    const struct plan_config *config;
    struct level level;
    double seed;
    size_t round;  /* its place in its group; jobs of one round are measured in turns */
    size_t ticket; /* modulo the number of shards, its shard */
    char x_text[24];
    char seed_text[24];
    char *folder; /* <out>/runs/<profile>/<sweep>/<config> */
    char *stem;   /* c8-s1 */
    char *name;   /* <sweep>/<config>/<stem> */
    char *path;   /* of the result */
    enum job_state state;
    bool is_guess;    /* the first rate of a search, until the server's speed is known */
    struct gist gist; /* once it is finished */
};

struct jobs {
    struct job *items; /* the jobs of a group lie together; they move when a search adds some */
    size_t count;
    size_t capacity;
    const struct sweep_plan *plan;
    bool resumes; /* results that were there before count */
};

/* Shard `index` of `count` takes every count-th job, from the index-th on. Jobs that depend on each
 * other count as one: a search, and the repeats of a point that is to be stable or compared. */
struct shard {
    size_t index;
    size_t count;
};

/* They borrow from the plan. Of a search there is only the first point. */
struct jobs jobs_list(const struct sweep_plan *plan, struct shard shard);
void jobs_free(struct jobs *jobs);

/* How many jobs from `first` on are of its group, and of its point. */
size_t jobs_in_group(const struct jobs *jobs, size_t first);
size_t jobs_in_point(const struct jobs *jobs, size_t first);

size_t jobs_count(const struct job *items, size_t count, enum job_state state);

/* Marks the jobs whose result exists and was measured with their settings, and goes on as
 * jobs_advance() does. Fails if some other result is in a job's place, after marking the rest. */
bool jobs_mark_finished(struct jobs *jobs, struct error *error);

/* Once a job has finished: spares the repeats that a stable point doesn't need, and gives each
 * search that waits for nothing its next point. Fails as jobs_mark_finished() does. */
bool jobs_advance(struct jobs *jobs, struct error *error);

/* Gives the point that starts at `first` another rate, which is no longer a guess. */
void jobs_set_rate(struct jobs *jobs, size_t first, double rate);

/* Adds the result of each finished job. */
void jobs_add_finished(const struct jobs *jobs, struct strings *paths);

/* Fails, with the plan's line, if a pending job needs a program that isn't there. */
bool jobs_check_programs(const struct jobs *jobs, struct error *error);

/* Those that are known before the server starts. */
struct placeholders job_blanks(const struct job *job, const struct sweep_plan *plan);

/* Whether the job's server is running without benchdb. */
bool job_server_is_up(const struct job *job);

/* Whether two jobs are of one sweep, and of configs whose servers can run at the same time. */
bool jobs_take_turns(const struct job *job, const struct job *other);

#endif
