#include "collect/sweep/jobs.h"

#include "base/files.h"
#include "base/mem.h"
#include "collect/client/client.h"
#include "collect/programs/process.h"
#include "read/json.h"
#include "read/records.h"

#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static void name_job(struct job *job, const struct sweep_plan *plan) {
    snprintf(job->x_text, sizeof job->x_text, "%.15g", job->level.concurrency + job->level.rate);
    snprintf(job->seed_text, sizeof job->seed_text, "%.0f", job->seed);
    char *below = text_format("runs/%s/%s/%s", plan->profile, job->sweep->name, job->config->name);
    job->folder = path_join(plan->out, below);
    free(below);
    job->stem =
        text_format("%c%s-s%s", job->level.rate > 0 ? 'r' : 'c', job->x_text, job->seed_text);
    job->name = text_format("%s/%s/%s", job->sweep->name, job->config->name, job->stem);
    job->path = text_format("%s/%s.jsonl", job->folder, job->stem);
}

struct jobs jobs_list(const struct sweep_plan *plan, struct shard shard) {
    struct jobs jobs = {0};
    size_t position = 0;
    for (size_t pair = 0; pair < plan->sweeps.count * plan->configs.count; pair++) {
        const struct plan_sweep *sweep = &plan->sweeps.items[pair / plan->configs.count];
        const struct plan_config *config = &plan->configs.items[pair % plan->configs.count];
        const struct number_list *loads =
            sweep->rates.count ? &sweep->rates : &sweep->concurrencies;
        for (size_t i = 0; sweep_plan_pairs(sweep, config) && i < loads->count * plan->seeds.count;
             i++) {
            if (position++ % shard.count != shard.index) {
                continue;
            }
            double x = loads->items[i / plan->seeds.count];
            struct job *job = LIST_PUSH(&jobs);
            job->sweep = sweep;
            job->config = config;
            job->level = sweep->rates.count ? (struct level){0, x} : (struct level){x, 0};
            job->seed = plan->seeds.items[i % plan->seeds.count];
            name_job(job, plan);
        }
    }
    return jobs;
}

void jobs_free(struct jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        free(jobs->items[i].folder);
        free(jobs->items[i].stem);
        free(jobs->items[i].name);
        free(jobs->items[i].path);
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

size_t jobs_pending(const struct job *items, size_t count) {
    size_t pending = 0;
    for (size_t i = 0; i < count; i++) {
        pending += !items[i].finished;
    }
    return pending;
}

struct placeholders job_blanks(const struct job *job, const struct sweep_plan *plan) {
    return (struct placeholders){{[PLACEHOLDER_PROFILE] = plan->profile,
                                  [PLACEHOLDER_SWEEP] = job->sweep->name,
                                  [PLACEHOLDER_CONFIG] = job->config->name,
                                  [PLACEHOLDER_X] = job->x_text,
                                  [PLACEHOLDER_SEED] = job->seed_text}};
}

static void add_digest(cJSON *settings, const char *key, const char *const *words, size_t count) {
    XXH64_hash_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = XXH64(words[i], strlen(words[i]) + 1, hash);
    }
    char *digest = text_format("digest %08x", (unsigned)(hash >> 32));
    cJSON_AddStringToObject(settings, key, count ? digest : "none");
    free(digest);
}

static void add_digest_of(cJSON *settings, const char *key, const struct strings *words) {
    add_digest(settings, key, (const char *const *)words->items, words->count);
}

cJSON *job_settings(const struct job *job) {
    const struct workload *workload = &job->sweep->workload;
    cJSON *settings = cJSON_CreateObject();
    add_digest_of(settings, "server", &job->config->server.words);
    add_digest_of(settings, "env", &job->config->env);
    add_digest_of(settings, "client", &job->sweep->client.words);
    if (job->sweep->built_in) {
        cJSON_AddStringToObject(settings, "endpoint", workload->endpoint);
        cJSON_AddNumberToObject(settings, "isl", workload->isl);
        cJSON_AddNumberToObject(settings, "osl", workload->osl);
        cJSON_AddNumberToObject(settings, "stddev", workload->stddev);
        cJSON_AddNumberToObject(settings, "request_count",
                                (double)workload_requests(workload, job->level));
        cJSON_AddNumberToObject(settings, "warmup", (double)workload_warmups(workload, job->level));
        add_digest(settings, "extra_body", &workload->extra_body, workload->extra_body != NULL);
    }
    return settings;
}

char *job_settings_path(const struct job *job) {
    return text_format("%s/.%s.settings", job->folder, job->stem);
}

/* NULL if the result doesn't say how it was measured. */
static cJSON *earlier_settings(const struct job *job, const cJSON *record) {
    if (text_equal(json_string(json_get(record, "tool")), "benchdb")) {
        cJSON *settings = cJSON_Duplicate(json_get(record, "settings"), true);
        const char *model = json_string(json_get(record, "model_id"));
        if (cJSON_IsObject(settings) && model) {
            cJSON_AddStringToObject(settings, "model", model);
        }
        return settings;
    }
    char *path = job_settings_path(job);
    struct error absent = {0};
    cJSON *settings = records_load_first(path, &absent);
    free(path);
    return settings;
}

/* Adds "isl was 32 and is now 64" for the first setting that differs. */
static void find_difference(const cJSON *earlier, const cJSON *wanted, struct text *difference) {
    const cJSON *now = wanted->child;
    while (now && cJSON_Compare(json_get(earlier, now->string), now, true)) {
        now = now->next;
    }
    if (now && text_in(now->string, "server env client extra_body")) {
        text_addf(difference, "its %s has changed", now->string);
    } else if (now) {
        text_addf(difference, "%s was ", now->string);
        json_write(difference, json_get(earlier, now->string), 0);
        text_add(difference, " and is now ");
        json_write(difference, now, 0);
    }
}

/* `model` is NULL if it can't be known yet. */
static bool check_result(const struct job *job, const char *model, struct error *error) {
    struct error broken = {0};
    cJSON *record = records_load_first(job->path, &broken);
    if (!record) {
        error_locate(&broken, job->path);
        return FAIL(error, "%s; delete it, or use --force to measure everything again",
                    broken.message);
    }
    cJSON *earlier = earlier_settings(job, record);
    cJSON *wanted = job_settings(job);
    if (model) {
        cJSON_AddStringToObject(wanted, "model", model);
    }
    struct text difference = {0};
    if (earlier) {
        find_difference(earlier, wanted, &difference);
    } else if (job->sweep->built_in) {
        text_add(&difference, "another client wrote it");
    }
    bool same = !difference.length ||
                FAIL(error,
                     "%s was measured with other settings (%s); name another sweep or config, or "
                     "use --force to replace it",
                     job->path, difference.data);
    text_free(&difference);
    cJSON_Delete(wanted);
    cJSON_Delete(earlier);
    cJSON_Delete(record);
    return same;
}

static char *model_of(const struct job *job) {
    const struct workload *workload = &job->sweep->workload;
    bool must_ask = job->sweep->built_in && !workload->model && !job->config->server.words.count;
    return must_ask ? client_default_model(sweep_plan_url(job->sweep, job->config))
                    : mem_strdup(workload->model);
}

static void mark_group(struct job *group, size_t count, struct error *error) {
    char *model = NULL;
    bool asked = false;
    for (struct job *job = group; job < group + count; job++) {
        if (access(job->path, F_OK) == 0) {
            model = asked ? model : model_of(job);
            asked = true;
            job->finished = check_result(job, model, error);
        }
    }
    free(model);
}

bool jobs_mark_finished(struct jobs *jobs, struct error *error) {
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        mark_group(jobs->items + first, count, error);
    }
    return !error_is_set(error);
}

void jobs_add_finished(const struct jobs *jobs, struct strings *paths) {
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].finished) {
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

bool jobs_check_programs(const struct jobs *jobs, const struct sweep_plan *plan,
                         struct error *error) {
    for (size_t i = 0; i < jobs->count; i++) {
        const struct job *job = &jobs->items[i];
        if (!job->finished && (!check_program(&job->config->server, job, plan, error) ||
                               !check_program(&job->sweep->client, job, plan, error))) {
            error_locate(error, plan->path);
            return false;
        }
    }
    return true;
}
