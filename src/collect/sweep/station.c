#include "collect/sweep/station.h"

#include "base/mem.h"
#include "collect/client/record.h"
#include "collect/client/trial.h"
#include "collect/interrupt.h"
#include "collect/sweep/resume.h"
#include "read/json.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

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

static bool start_scraping(void *scraper, double *start, struct error *error) {
    (void)start;
    return scraper_start(scraper, error);
}

/* The record is read back, as a later attempt would. */
static cJSON *run_built_in(struct station *station, const struct job *job,
                           struct prompt_choice prompts, const char *draft, struct error *error) {
    struct order order = {job->name, job->level, job->seed, prompts.salt, prompts.first};
    struct gate gate = {start_scraping, station->scraper};
    struct load_outcome outcome;
    if (station->crew) {
        crew_send(station->crew, &station->client, &order, gate, &outcome, error);
    } else {
        client_send(&station->client, &order, (struct share){0, 1}, gate, &outcome, error);
    }
    scraper_stop(station->scraper);
    cJSON *record = client_conclude(&station->client, &order, &outcome, error);
    load_outcome_free(&outcome);
    if (!record) {
        return NULL;
    }
    json_put(record, "settings", job_settings(job));
    bool ok = write_json(draft, record, error);
    cJSON_Delete(record);
    return ok ? gist_load_record(draft, error) : NULL;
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
    cJSON *record = sync_file(draft, &fault) ? gist_load_record(draft, &fault) : NULL;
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

static cJSON *run_other_client(struct station *station, const struct job *job, const char *draft,
                               struct error *error) {
    struct placeholders placeholders = server_blanks(&station->server, job, station->plan);
    placeholders.values[PLACEHOLDER_OUT] = draft;
    struct strings words = placeholders_fill(&job->sweep->client.words, &placeholders);
    attempt_note(station->attempt, "%s: running %s", job->name, path_name(words.items[0]));
    struct error failure = {0};
    bool ok = process_run_quietly(&(struct launch){.words = &words, .env = &station->server.env},
                                  station->attempt, &failure) ||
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
static bool settle(struct station *station, bool ok, const struct error *failure,
                   struct error *error) {
    return (interrupt_count() || server_check(&station->server, station->attempt, error)) &&
           (ok || FAIL(error, "%s", failure->message));
}

/* Without any, an earlier run's go. */
static bool keep_metrics(const struct station *station, const struct job *job,
                         struct error *error) {
    const struct text *lines = scraper_lines(station->scraper);
    char *path = text_format("%s/%s.server.jsonl", job->folder, job->stem);
    bool ok =
        lines ? output_write(path, lines->data, lines->length, error) : remove_file(path, error);
    free(path);
    return ok;
}

static bool measure(struct station *station, struct job *job, struct prompt_choice prompts,
                    const char *draft, struct error *error) {
    struct attempt *attempt = station->attempt;
    struct error failure = {0};
    struct sampler sampler;
    char *log_path = text_format("%s/%s.gpu.csv", job->folder, job->stem);
    cJSON *record = NULL;
    if (gpu_sampling_start(&sampler, log_path, &station->gpu_owner, &station->server.env, attempt,
                           &failure)) {
        record = job->sweep->built_in ? run_built_in(station, job, prompts, draft, &failure)
                                      : run_other_client(station, job, draft, &failure);
    }
    /* An earlier result goes first, so that it never lies beside this run's sidecars. */
    bool ok = settle(station, record != NULL, &failure, error) && remove_file(job->path, error);
    ok = gpu_sampling_finish(&sampler, ok, attempt, error) && ok &&
         keep_metrics(station, job, error) && publish(job, draft, error);
    if (ok) {
        attempt->on_result(job->name, record);
        job->gist = gist_of(record, &job->sweep->workload);
    }
    if (ok && job->sweep->built_in) {
        record_warn(record, attempt);
    }
    if (ok && error_is_set(&failure)) {
        attempt_note(attempt, "%s is kept as cut short, and will be measured again", job->name);
        strings_add(&attempt->finished, job->path);
        ok = FAIL(error, "%s", failure.message);
    }
    cJSON_Delete(record);
    free(log_path);
    return ok;
}

bool station_measure(struct station *station, struct job *job, struct prompt_choice prompts,
                     struct error *error) {
    const struct sweep_plan *plan = station->plan;
    if (!interrupt_check(error) || !files_make_folders(job->folder, error) ||
        !(isnan(plan->cool_to_c) || gpu_cool(plan->cool_to_c, plan->cool_timeout,
                                             &station->server.env, station->attempt, error))) {
        return false;
    }
    /* Absolute, since a client may take it as relative to a folder of its own. */
    char *folder = access(job->folder, W_OK) == 0 ? path_absolute(job->folder) : NULL;
    if (!folder) {
        return FAIL(error, "can't write in %s: %s", job->folder, strerror(errno));
    }
    char *draft = text_format("%s/.%s.%ld.jsonl", folder, job->stem, (long)getpid());
    bool ok = remove_file(draft, error) && measure(station, job, prompts, draft, error);
    job->state = ok ? JOB_FINISHED : JOB_PENDING;
    (void)unlink(draft); /* it is still there only after a failure */
    free(draft);
    free(folder);
    return ok;
}

static bool open_client(struct station *station, const struct job *job, struct error *error) {
    const struct workload *workload = &job->sweep->workload;
    struct assignment task = {.urls = &station->urls,
                              .env = &station->server.env,
                              .workload = workload,
                              .dataset = sweep_plan_dataset(job->sweep),
                              .just_started = !job_server_is_up(job),
                              .attempt = station->attempt};
    struct error failure = {0};
    bool ok = settle(station,
                     client_open(&station->client, task, &failure) &&
                         trial_prepare(&station->client, &failure),
                     &failure, error);
    if (ok && !workload->no_server_metrics) {
        station->scraper =
            scraper_open(sweep_plan_metrics_urls(job->sweep, job->config), &station->urls,
                         (struct access){task.env, &workload->headers, false}, station->attempt);
    }
    return ok;
}

bool station_open(struct station *station, const struct job *job, const struct sweep_plan *plan,
                  struct shard shard, struct attempt *attempt, struct error *error) {
    *station = (struct station){.plan = plan, .config = job->config, .attempt = attempt};
    if (!server_open(&station->server, job, plan, shard, attempt, error)) {
        return false;
    }
    const struct strings *replicas = sweep_plan_replicas(job->sweep, job->config);
    for (size_t i = 0; station->server.url && i <= replicas->count; i++) {
        strings_add(&station->urls, i ? replicas->items[i - 1] : station->server.url);
    }
    station->gpu_owner = gpu_owner_of(&station->urls, !job_server_is_up(job));
    return !job->sweep->built_in || open_client(station, job, error);
}

void station_close(struct station *station) {
    scraper_close(station->scraper);
    client_close(&station->client);
    strings_free(&station->urls);
    server_close(&station->server);
}
