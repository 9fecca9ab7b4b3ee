#include "collect/sweep/sweep.h"

#include "base/mem.h"
#include "base/redact.h"
#include "collect/client/random.h"
#include "collect/interrupt.h"
#include "collect/sweep/search.h"
#include "collect/sweep/station.h"

/* The configs of one sweep that are measured in turns: A B, B A, A B. A machine that drifts then
 * slows them alike. Most stages have one config. */
struct stage {
    struct jobs *jobs;
    const struct plan_sweep *sweep;
    struct station *stations;
    size_t count;
    bool shares_a_server; /* so one config's prompts would be in the cache for another */
    size_t round;
    uint64_t salt; /* of that round */
};

static bool have_one_server(const struct job *job, const struct job *other) {
    return job_server_is_up(job) && job_server_is_up(other) &&
           endpoint_same_server(sweep_plan_url(job->sweep, job->config),
                                sweep_plan_url(other->sweep, other->config));
}

/* A run goes on in the prompt file where earlier ones stopped, so that it meets a cold cache. It
 * takes the prompts that another config had for the same run, unless its own server has had them.
 */
static size_t first_prompt(const struct stage *stage, const struct job *job) {
    size_t past_own = 0;
    size_t past_all = 0;
    const struct job *twin = NULL;
    const struct jobs *jobs = stage->jobs;
    const char *file = workload_file(&job->sweep->workload);
    for (const struct job *other = jobs->items; file && other < jobs->items + jobs->count;
         other++) {
        if (other->state != JOB_FINISHED ||
            !text_equal(file, workload_file(&other->sweep->workload))) {
            continue;
        }
        size_t next = other->gist.next_prompt;
        bool is_own = text_equal(other->folder, job->folder) || have_one_server(job, other);
        past_own = is_own && next > past_own ? next : past_own;
        past_all = (is_own || jobs_take_turns(job, other)) && next > past_all ? next : past_all;
        twin = other->sweep == job->sweep && text_equal(other->stem, job->stem) ? other : twin;
    }
    size_t count = job->sweep->dataset.count;
    if (sweep_plan_replays(job->sweep)) {
        return (past_own + count - 1) / count * count; /* always from its start */
    }
    return !twin                                ? past_all
           : twin->gist.first_prompt > past_own ? twin->gist.first_prompt
                                                : past_own;
}

static struct prompt_choice choose_prompts(struct stage *stage, const struct job *job) {
    if (job->round != stage->round || stage->shares_a_server) {
        stage->round = job->round;
        stage->salt = random_fresh_seed() >> 1;
    }
    return (struct prompt_choice){stage->salt, first_prompt(stage, job)};
}

/* NULL if the job is none of the stage's. */
static struct station *station_for(const struct stage *stage, const struct job *job) {
    for (size_t i = 0; job->sweep == stage->sweep && i < stage->count; i++) {
        if (stage->stations[i].config == job->config) {
            return &stage->stations[i];
        }
    }
    return NULL;
}

/* NULL when the stage is done. */
static struct job *next_job(const struct stage *stage) {
    struct job *next = NULL;
    for (size_t i = 0; i < stage->jobs->count; i++) {
        struct job *job = &stage->jobs->items[i];
        if (job->state == JOB_PENDING && station_for(stage, job) &&
            (!next || job->round < next->round || (job->round == next->round && job->round % 2))) {
            next = job;
        }
    }
    return next;
}

static bool open_stage(struct stage *stage, size_t leader, struct shard shard,
                       struct attempt *attempt, struct error *error) {
    struct jobs *jobs = stage->jobs;
    bool ok = true;
    for (size_t first = leader, count; ok && first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        const struct job *group = jobs->items + first;
        if (!jobs_take_turns(jobs->items + leader, group) ||
            !jobs_count(group, count, JOB_PENDING)) {
            continue;
        }
        struct station *station = &stage->stations[stage->count++];
        ok = station_open(station, group, jobs->plan, shard, attempt, error);
        for (const struct station *other = stage->stations; ok && other < station; other++) {
            stage->shares_a_server |=
                other->server.url && endpoint_same_server(other->server.url, station->server.url);
        }
        if (ok && group->is_guess) {
            jobs_set_rate(
                jobs, first,
                search_guess_rate(&group->sweep->workload, station->client.lone_request_s));
        }
    }
    if (ok && stage->shares_a_server && stage->sweep->built_in) {
        attempt_note(attempt, "two configs have one server, so each gets prompts of its own, which "
                              "its cache hasn't seen");
    }
    return ok;
}

static bool run_stage(struct jobs *jobs, size_t leader, struct shard shard, struct attempt *attempt,
                      struct error *error) {
    struct stage stage = {.jobs = jobs,
                          .sweep = jobs->items[leader].sweep,
                          .stations = mem_zeroed(jobs->plan->configs.count, sizeof *stage.stations),
                          .round = SIZE_MAX};
    bool ok = open_stage(&stage, leader, shard, attempt, error);
    struct crew *crew = NULL;
    if (ok && (stage.sweep->workload.clients > 1 || jobs->plan->places_clients)) {
        crew = crew_open((struct muster){.workload = &stage.sweep->workload,
                                         .dataset = sweep_plan_dataset(stage.sweep),
                                         .replays = sweep_plan_replays(stage.sweep),
                                         .slurm_options = jobs->plan->places_clients
                                                              ? &jobs->plan->slurm_options
                                                              : NULL,
                                         .attempt = attempt},
                         error);
        ok = crew != NULL;
    }
    for (size_t i = 0; i < stage.count; i++) {
        stage.stations[i].crew = crew;
    }
    for (struct job *job; ok && (job = next_job(&stage));) {
        ok = station_measure(station_for(&stage, job), job, choose_prompts(&stage, job), error) &&
             jobs_advance(jobs, error);
    }
    crew_close(crew);
    for (size_t i = 0; i < stage.count; i++) {
        station_close(&stage.stations[i]);
    }
    free(stage.stations);
    return ok;
}

bool sweep_run(struct jobs *jobs, struct shard shard, struct attempt *attempt,
               struct error *error) {
    bool ok = jobs_check_programs(jobs, error);
    for (size_t first = 0; ok && first < jobs->count; first += jobs_in_group(jobs, first)) {
        ok = !jobs_count(jobs->items + first, jobs_in_group(jobs, first), JOB_PENDING) ||
             (interrupt_check(error) && run_stage(jobs, first, shard, attempt, error));
    }
    return ok;
}

static void describe_command(struct text *out, const char *role, const struct plan_command *command,
                             const struct placeholders *placeholders) {
    struct strings words = placeholders_fill(&command->words, placeholders);
    struct text line = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *quote = !*words.items[i] || strpbrk(words.items[i], " \t\"") ? "'" : "";
        text_addf(&line, " %s%s%s", quote, words.items[i], quote);
    }
    if (words.count) {
        char *safe = redact_secrets(line.data);
        text_addf(out, "%s%s\n", role, safe);
        free(safe);
    }
    text_free(&line);
    strings_free(&words);
}

void sweep_describe(struct text *out, const struct jobs *jobs) {
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        const struct job *group = jobs->items + first;
        const struct workload *workload = &group->sweep->workload;
        bool has_work = jobs_count(group, count, JOB_PENDING) > 0;
        struct placeholders placeholders = job_blanks(group, jobs->plan);
        if (has_work) {
            describe_command(out, "start   ", &group->config->server, &placeholders);
        }
        for (const struct job *job = group; job < group + count; job++) {
            placeholders = job_blanks(job, jobs->plan);
            if (job->state == JOB_FINISHED) {
                text_addf(out, "finished %s\n", job->path);
            } else if (job->state == JOB_PENDING && !job->is_guess) {
                text_addf(out, "measure  %s\n", job->path);
                describe_command(out, "  with  ", &job->sweep->client, &placeholders);
            }
        }
        if (has_work && workload->search) {
            text_addf(out, "search   %s, up to a %s of %g\n", group->folder, workload->search,
                      workload->max_load);
        }
        if (has_work && workload->stable > 0) {
            text_addf(out, "  but     no more repeats of a point that is stable within %g%%\n",
                      workload->stable);
        }
    }
}
