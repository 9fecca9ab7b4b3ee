#include "collect/sweep/sweep.h"

#include "base/mem.h"
#include "base/redact.h"
#include "collect/client/client.h"
#include "collect/interrupt.h"
#include "collect/programs/gpu.h"
#include "collect/sweep/server.h"
#include "read/json.h"
#include "read/records.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* What the jobs of one sweep and config share. */
struct stage {
    const struct sweep_plan *plan;
    struct attempt *attempt;
    struct server server;
    struct client client;
};

static bool write_json(const char *path, const cJSON *value, struct error *error) {
    struct text line = {0};
    json_write(&line, value, 0);
    text_add_char(&line, '\n');
    bool ok = output_write(path, line.data, line.length, error);
    text_free(&line);
    return ok;
}

static bool remove_file(const char *path, struct error *error) {
    return unlink(path) == 0 || errno == ENOENT ||
           FAIL(error, "can't remove %s: %s", path, strerror(errno));
}

static cJSON *run_built_in(struct stage *stage, const struct job *job, const char *draft,
                           struct error *error) {
    cJSON *record = client_measure(&stage->client, job->name, job->level, job->seed, error);
    if (record) {
        json_put(record, "settings", job_settings(job));
        if (!write_json(draft, record, error)) {
            cJSON_Delete(record);
            return NULL;
        }
    }
    return record;
}

static bool sync_file(const char *path, struct error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (file >= 0 && fsync(file) == 0) || FAIL(error, "%s", strerror(errno));
    if (file >= 0) {
        close(file);
    }
    return ok;
}

static cJSON *load_draft(const struct job *job, const char *draft, struct error *error) {
    struct error fault = {0};
    cJSON *record = sync_file(draft, &fault) ? records_load_first(draft, &fault) : NULL;
    if (!cJSON_IsObject(record) || !cJSON_GetArraySize(record)) {
        error_set(error, 0, "%s: the client left no result in {out}: %s", job->name,
                  error_is_set(&fault) ? fault.message : "it holds no record");
    } else if (json_number(json_get(record, "completed")) == 0) {
        error_set(error, 0, "%s: the client completed no request", job->name);
    } else {
        return record;
    }
    cJSON_Delete(record);
    return NULL;
}

static cJSON *run_other_client(struct stage *stage, const struct job *job, const char *draft,
                               struct error *error) {
    struct placeholders placeholders = server_blanks(&stage->server, job, stage->plan);
    placeholders.values[PLACEHOLDER_OUT] = draft;
    struct strings words = placeholders_fill(&job->sweep->client.words, &placeholders);
    attempt_note(stage->attempt, "%s: running %s", job->name, path_name(words.items[0]));
    struct error failure = {0};
    bool ok = process_run_quietly(&(struct launch){.words = &words, .env = &job->config->env},
                                  stage->attempt, &failure) ||
              FAIL(error, "%s: %s", job->name, failure.message);
    strings_free(&words);
    return ok ? load_draft(job, draft, error) : NULL;
}

static bool publish(const struct job *job, const char *draft, struct error *error) {
    char *path = job_settings_path(job);
    cJSON *settings = job_settings(job);
    bool ok =
        (job->sweep->built_in ? remove_file(path, error) : write_json(path, settings, error)) &&
        (rename(draft, job->path) == 0 ||
         FAIL(error, "can't write %s: %s", job->path, strerror(errno)));
    cJSON_Delete(settings);
    free(path);
    return ok;
}

/* A server that died explains whatever else went wrong, so its error comes first. */
static bool settle(struct stage *stage, bool ok, const struct error *failure, struct error *error) {
    return (interrupt_count() || server_check(&stage->server, stage->attempt, error)) &&
           (ok || FAIL(error, "%s", failure->message));
}

static bool measure(struct stage *stage, const struct job *job, const char *draft,
                    struct error *error) {
    struct attempt *attempt = stage->attempt;
    struct error failure = {0};
    struct sampler sampler;
    char *log_path = text_format("%s/%s.gpu.csv", job->folder, job->stem);
    cJSON *record = NULL;
    if (gpu_sampling_start(&sampler, log_path, stage->server.url, &job->config->env, attempt,
                           &failure)) {
        record =
            (job->sweep->built_in ? run_built_in : run_other_client)(stage, job, draft, &failure);
    }
    /* An earlier result goes first, so that it never lies beside this run's sidecars. */
    bool ok = settle(stage, record != NULL, &failure, error) && remove_file(job->path, error);
    ok = gpu_sampling_finish(&sampler, ok, attempt, error) && ok && publish(job, draft, error);
    if (ok) {
        attempt->on_result(job->name, record);
    }
    if (ok && job->sweep->built_in) {
        client_warn(&stage->client, record);
    }
    cJSON_Delete(record);
    free(log_path);
    return ok;
}

static bool run_job(struct stage *stage, struct job *job, struct error *error) {
    const struct sweep_plan *plan = stage->plan;
    if (!interrupt_check(error) || !files_make_folders(job->folder, error) ||
        !(isnan(plan->cool_to_c) || gpu_cool(plan->cool_to_c, plan->cool_timeout, &job->config->env,
                                             stage->attempt, error))) {
        return false;
    }
    /* Absolute, since a client may take it as relative to a folder of its own. */
    char *folder = access(job->folder, W_OK) == 0 ? path_absolute(job->folder) : NULL;
    if (!folder) {
        return FAIL(error, "can't write in %s: %s", job->folder, strerror(errno));
    }
    char *draft = text_format("%s/.%s.%ld.jsonl", folder, job->stem, (long)getpid());
    job->finished = remove_file(draft, error) && measure(stage, job, draft, error);
    (void)unlink(draft); /* it is still there only after a failure */
    free(draft);
    free(folder);
    return job->finished;
}

static bool run_group(struct stage *stage, struct job *group, size_t count, struct shard shard,
                      struct error *error) {
    bool ok = server_open(&stage->server, group, stage->plan, shard, stage->attempt, error);
    if (ok && group->sweep->built_in) {
        struct error failure = {0};
        ok = client_open(&stage->client, stage->server.url, &group->sweep->workload, stage->attempt,
                         &failure);
        ok = settle(stage, ok, &failure, error);
    }
    for (size_t i = 0; ok && i < count; i++) {
        ok = group[i].finished || run_job(stage, &group[i], error);
    }
    client_close(&stage->client);
    server_close(&stage->server);
    return ok;
}

bool sweep_run(const struct sweep_plan *plan, struct jobs *jobs, struct shard shard,
               struct attempt *attempt, struct error *error) {
    bool ok = jobs_check_programs(jobs, plan, error);
    for (size_t first = 0, count; ok && first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        struct stage stage = {.plan = plan, .attempt = attempt};
        ok =
            !jobs_pending(jobs->items + first, count) ||
            (interrupt_check(error) && run_group(&stage, jobs->items + first, count, shard, error));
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

void sweep_describe(struct text *out, const struct sweep_plan *plan, const struct jobs *jobs) {
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_group(jobs, first);
        const struct job *group = jobs->items + first;
        struct placeholders placeholders = job_blanks(group, plan);
        if (jobs_pending(group, count)) {
            describe_command(out, "start   ", &group->config->server, &placeholders);
        }
        for (const struct job *job = group; job < group + count; job++) {
            text_addf(out, "%s %s\n", job->finished ? "finished" : "measure ", job->path);
            placeholders = job_blanks(job, plan);
            if (!job->finished) {
                describe_command(out, "  with  ", &job->sweep->client, &placeholders);
            }
        }
    }
}
