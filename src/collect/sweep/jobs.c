#include "collect/sweep/jobs.h"

#include "base/files.h"
#include "base/mem.h"
#include "collect/programs/process.h"
#include "collect/sweep/resume.h"
#include "collect/sweep/search.h"
#include "collect/sweep/stable.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

static void name_job(struct job *job, const struct sweep_plan *plan) {
    bool replays = sweep_plan_replays(job->sweep);
    snprintf(job->x_text, sizeof job->x_text, "%.15g",
             replays ? job->sweep->workload.speed : job->level.concurrency + job->level.rate);
    snprintf(job->seed_text, sizeof job->seed_text, "%.0f", job->seed);
    char *below = text_format("runs/%s/%s/%s", plan->profile, job->sweep->name, job->config->name);
    job->folder = path_join(plan->out, below);
    free(below);
    const char *letter = replays ? "t" : job->level.rate > 0 ? "r" : "c";
    job->stem = text_format("%s%s-s%s", letter, job->x_text, job->seed_text);
    job->name = text_format("%s/%s/%s", job->sweep->name, job->config->name, job->stem);
    job->path = text_format("%s/%s.jsonl", job->folder, job->stem);
}

static void free_names(struct job *job) {
    free(job->folder);
    free(job->stem);
    free(job->name);
    free(job->path);
}

static void insert_job(struct jobs *jobs, size_t place, struct job job) {
    (void)LIST_PUSH(jobs);
    memmove(jobs->items + place + 1, jobs->items + place, (jobs->count - 1 - place) * sizeof job);
    name_job(&job, jobs->plan);
    jobs->items[place] = job;
}

static struct level level_of(const struct plan_sweep *sweep, double load) {
    bool is_rate = sweep->rates.count || text_equal(sweep->workload.search, "rate");
    return is_rate ? (struct level){0, load} : (struct level){load, 0};
}

/* Returns how many tickets the group takes, from `first_ticket` on. */
static size_t list_group(struct jobs *jobs, struct job job, size_t first_ticket,
                         struct shard shard) {
    const struct plan_sweep *sweep = job.sweep;
    const struct workload *workload = &sweep->workload;
    const struct number_list *loads = sweep->rates.count ? &sweep->rates : &sweep->concurrencies;
    size_t seeds = sweep->seeds.count;
    size_t rounds = (loads->count ? loads->count : 1) * seeds;
    size_t a_ticket = workload->search || workload->stable > 0 || workload->against ? seeds : 1;
    job.is_guess = text_equal(workload->search, "rate") && !loads->count;
    for (; job.round < rounds; job.round++) {
        double load = loads->count ? loads->items[job.round / seeds] : 0;
        job.level = level_of(sweep, workload->search ? search_first_load(workload, load) : load);
        job.seed = sweep->seeds.items[job.round % seeds];
        job.ticket = first_ticket + job.round / a_ticket;
        if (job.ticket % shard.count == shard.index) {
            insert_job(jobs, jobs->count, job);
        }
    }
    return rounds ? rounds / a_ticket : 0;
}

struct jobs jobs_list(const struct sweep_plan *plan, struct shard shard) {
    struct jobs jobs = {.plan = plan};
    size_t tickets = 0;
    for (size_t i = 0; i < plan->sweeps.count; i++) {
        const struct plan_sweep *sweep = &plan->sweeps.items[i];
        size_t sweeps_first = tickets;
        for (size_t j = 0; j < plan->configs.count; j++) {
            struct job job = {.sweep = sweep, .config = &plan->configs.items[j]};
            if (sweep_plan_pairs(sweep, job.config)) {
                size_t first = sweep->workload.against ? sweeps_first : tickets;
                tickets = first + list_group(&jobs, job, first, shard);
            }
        }
    }
    return jobs;
}

void jobs_free(struct jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        free_names(&jobs->items[i]);
    }
    free(jobs->items);
}

size_t jobs_in_group(const struct jobs *jobs, size_t first) {
    size_t end = first;
    while (end < jobs->count && text_equal(jobs->items[end].folder, jobs->items[first].folder)) {
        end++;
    }
    return end - first;
}

size_t jobs_in_point(const struct jobs *jobs, size_t first) {
    const struct job *job = jobs->items + first;
    size_t count = 0;
    while (first + count < jobs->count && text_equal(job[count].folder, job->folder) &&
           text_equal(job[count].x_text, job->x_text)) {
        count++;
    }
    return count;
}

size_t jobs_count(const struct job *items, size_t count, enum job_state state) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += items[i].state == state;
    }
    return found;
}

struct placeholders job_blanks(const struct job *job, const struct sweep_plan *plan) {
    return (struct placeholders){{[PLACEHOLDER_PROFILE] = plan->profile,
                                  [PLACEHOLDER_SWEEP] = job->sweep->name,
                                  [PLACEHOLDER_CONFIG] = job->config->name,
                                  [PLACEHOLDER_X] = job->x_text,
                                  [PLACEHOLDER_SEED] = job->seed_text}};
}

bool job_server_is_up(const struct job *job) {
    return !job->config->server.words.count && sweep_plan_url(job->sweep, job->config);
}

bool jobs_take_turns(const struct job *job, const struct job *other) {
    return job->sweep == other->sweep &&
           (job->config == other->config || job->config->rival_in || other->config->rival_in ||
            (job_server_is_up(job) && job_server_is_up(other)));
}

void jobs_set_rate(struct jobs *jobs, size_t first, double rate) {
    for (size_t i = jobs_in_point(jobs, first); i--;) {
        struct job *job = &jobs->items[first + i];
        free_names(job);
        job->level.rate = rate;
        job->is_guess = false;
        name_job(job, jobs->plan);
    }
}

/* A search that began with a guess goes on from the lowest guess that it has a result for. */
static void recall_guess(struct jobs *jobs, size_t first) {
    for (size_t i = 0; jobs->items[first].is_guess; i++) {
        struct job tried = jobs->items[first];
        tried.level.rate = search_possible_guess(&tried.sweep->workload, i);
        if (isnan(tried.level.rate)) {
            return;
        }
        name_job(&tried, jobs->plan);
        if (access(tried.path, F_OK) == 0) {
            jobs_set_rate(jobs, first, tried.level.rate);
        }
        free_names(&tried);
    }
}

static void resume_jobs(struct job *items, size_t count, struct error *error) {
    cJSON *identity = NULL;
    for (struct job *job = items; job < items + count; job++) {
        if (job->state == JOB_PENDING && access(job->path, F_OK) == 0) {
            identity = identity ? identity : job_identity(job);
            job_resume(job, identity, error);
        }
    }
    cJSON_Delete(identity);
}

/* False if the search is over, or waits for a job. */
static bool add_probe(struct jobs *jobs, size_t first, struct error *error) {
    size_t count = jobs_in_group(jobs, first);
    const struct job last = jobs->items[first + count - 1];
    if (!last.sweep->workload.search || jobs_count(jobs->items + first, count, JOB_PENDING)) {
        return false;
    }
    double load = search_next_load(jobs, first);
    const struct number_list *seeds = &last.sweep->seeds;
    for (size_t i = 0; !isnan(load) && i < seeds->count; i++) {
        insert_job(jobs, first + count + i,
                   (struct job){.sweep = last.sweep,
                                .config = last.config,
                                .level = level_of(last.sweep, load),
                                .seed = seeds->items[i],
                                .round = count + i,
                                .ticket = last.ticket});
    }
    if (!isnan(load) && jobs->resumes) {
        resume_jobs(jobs->items + first + count, seeds->count, error);
    }
    return !isnan(load);
}

bool jobs_advance(struct jobs *jobs, struct error *error) {
    for (size_t first = 0; first < jobs->count; first += jobs_in_group(jobs, first)) {
        do {
            stable_spare_repeats(jobs, first);
        } while (add_probe(jobs, first, error));
    }
    return !error_is_set(error);
}

bool jobs_mark_finished(struct jobs *jobs, struct error *error) {
    jobs->resumes = true;
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        recall_guess(jobs, first);
        resume_jobs(jobs->items + first, count, error);
    }
    return jobs_advance(jobs, error);
}

void jobs_add_finished(const struct jobs *jobs, struct strings *paths) {
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].state == JOB_FINISHED) {
            strings_add(paths, jobs->items[i].path);
        }
    }
}

static bool check_program(const struct plan_command *command, const struct job *job,
                          const struct sweep_plan *plan, struct error *error) {
    struct placeholders placeholders = job_blanks(job, plan);
    struct strings words = placeholders_fill(&command->words, &placeholders);
    bool ok = !words.count || process_exists(words.items[0], &job->config->env) ||
              FAIL_AT(error, command->line, "can't find the program %s", words.items[0]);
    strings_free(&words);
    return ok;
}

bool jobs_check_programs(const struct jobs *jobs, struct error *error) {
    const struct sweep_plan *plan = jobs->plan;
    for (size_t i = 0; i < jobs->count; i++) {
        const struct job *job = &jobs->items[i];
        if (job->state == JOB_PENDING && (!check_program(&job->config->server, job, plan, error) ||
                                          !check_program(&job->sweep->client, job, plan, error))) {
            error_locate(error, plan->path);
            return false;
        }
    }
    return true;
}
