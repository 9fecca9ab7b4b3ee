#include "collect/sweep/resume.h"

#include "base/mem.h"
#include "collect/client/record.h"
#include "read/json.h"
#include "read/records.h"

#include <string.h>
#include <xxhash.h>

/* These count only where both sides know them: a server may be down, or not say. */
static const char *const server_keys[] = {"model", "framework", "framework_version", "url"};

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

static void add_workload(cJSON *settings, const struct job *job) {
    const struct workload *workload = &job->sweep->workload;
    const struct dataset *dataset = sweep_plan_dataset(job->sweep);
    record_add_variant(settings, workload, dataset,
                       1 + sweep_plan_replicas(job->sweep, job->config)->count);
    cJSON_AddStringToObject(settings, "endpoint", workload->endpoint);
    if (!dataset) {
        cJSON_AddNumberToObject(settings, "isl", workload->isl);
    }
    if (!dataset || dataset_has_one_osl(dataset)) {
        cJSON_AddNumberToObject(settings, "osl", workload->osl);
    }
    if (workload->max_concurrency > 0) {
        cJSON_AddNumberToObject(settings, "max_concurrency", workload->max_concurrency);
    }
    json_put(settings, "stddev", cJSON_CreateNumber(workload->stddev));
    /* A probe's counts follow from the SLO, and it can be judged by another one too. */
    size_t requests = workload_requests(workload, job->level);
    if (requests < SIZE_MAX && (!workload->search || workload->request_count > 0)) {
        cJSON_AddNumberToObject(settings, "request_count", (double)requests);
    }
    cJSON_AddNumberToObject(settings, "warmup", (double)workload_warmups(workload, job->level));
    add_digest(settings, "extra_body", &workload->extra_body, workload->extra_body != NULL);
}

/* A server that the plan starts is known by its command, wherever it listens. */
static void add_addresses(cJSON *settings, const struct job *job) {
    const struct strings *replicas = sweep_plan_replicas(job->sweep, job->config);
    struct strings addresses = {0};
    strings_adopt(&addresses, endpoint_address(sweep_plan_url(job->sweep, job->config)));
    for (size_t i = 0; i < replicas->count; i++) {
        strings_adopt(&addresses, endpoint_address(replicas->items[i]));
    }
    add_digest_of(settings, "url", &addresses);
    strings_free(&addresses);
}

cJSON *job_settings(const struct job *job) {
    cJSON *settings = cJSON_CreateObject();
    add_digest_of(settings, "server", &job->config->server.words);
    add_digest_of(settings, "env", &job->config->env);
    add_digest_of(settings, "client", &job->sweep->client.words);
    if (job_server_is_up(job)) {
        add_addresses(settings, job);
    }
    if (job->sweep->built_in) {
        add_workload(settings, job);
    }
    return settings;
}

char *job_settings_path(const struct job *job) {
    return text_format("%s/.%s.settings", job->folder, job->stem);
}

static void copy_member(cJSON *to, const cJSON *from, const char *key) {
    if (json_get(from, key)) {
        json_put(to, key, cJSON_Duplicate(json_get(from, key), true));
    }
}

/* NULL if the result doesn't say how it was measured. */
static cJSON *earlier_settings(const struct job *job, const cJSON *record) {
    if (text_equal(json_string(json_get(record, "tool")), "benchdb")) {
        cJSON *settings = cJSON_Duplicate(json_get(record, "settings"), true);
        const char *model = json_string(json_get(record, "model_id"));
        if (cJSON_IsObject(settings) && model) {
            char *plain = model_plain_name(model);
            cJSON_AddStringToObject(settings, "model", plain);
            free(plain);
            for (size_t i = 0; i < COUNT(server_keys); i++) {
                copy_member(settings, record, server_keys[i]);
            }
        }
        return settings;
    }
    char *path = job_settings_path(job);
    struct error absent = {0};
    cJSON *settings = records_load_first(path, &absent);
    free(path);
    return settings;
}

/* The first key of `one` whose value `other` doesn't have. */
static const char *differing_key(const cJSON *one, const cJSON *other) {
    const cJSON *item = one->child;
    while (item && (!item->string || cJSON_Compare(json_get(other, item->string), item, true))) {
        item = item->next;
    }
    return item ? item->string : NULL;
}

static void add_value(struct text *out, const cJSON *value) {
    if (value) {
        json_write(out, value, 0);
    } else {
        text_add(out, "not set");
    }
}

/* Adds "isl was 32 and is now 64" for the first setting that differs. */
static void find_difference(const cJSON *earlier, const cJSON *wanted, struct text *difference) {
    const char *key = differing_key(wanted, earlier);
    key = key ? key : differing_key(earlier, wanted);
    const char *hidden = text_equal(key, "file_digest")                     ? "prompt file or trace"
                         : text_equal(key, "sent_with")                     ? "list of headers"
                         : text_in(key, "server env client extra_body url") ? key
                                                                            : NULL;
    if (hidden) {
        text_addf(difference, "its %s has changed", hidden);
    } else if (key) {
        text_addf(difference, "%s was ", key);
        add_value(difference, json_get(earlier, key));
        text_add(difference, " and is now ");
        add_value(difference, json_get(wanted, key));
    }
}

static bool check_settings(const struct job *job, const cJSON *record, const cJSON *identity,
                           struct error *error) {
    cJSON *earlier = earlier_settings(job, record);
    cJSON *wanted = job_settings(job);
    for (size_t i = 0; i < COUNT(server_keys); i++) {
        copy_member(wanted, identity, server_keys[i]);
        if (!json_has(earlier, server_keys[i]) || !json_has(wanted, server_keys[i])) {
            cJSON_DeleteItemFromObjectCaseSensitive(earlier, server_keys[i]);
            cJSON_DeleteItemFromObjectCaseSensitive(wanted, server_keys[i]);
        }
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
    return same;
}

cJSON *job_identity(const struct job *job) {
    cJSON *identity = cJSON_CreateObject();
    if (job->sweep->built_in) {
        client_identify(identity,
                        job_server_is_up(job) ? sweep_plan_url(job->sweep, job->config) : NULL,
                        &job->config->env, &job->sweep->workload);
    }
    return identity;
}

bool job_resume(struct job *job, const cJSON *identity, struct error *error) {
    struct error broken = {0};
    cJSON *record = gist_load_record(job->path, &broken);
    if (!record) {
        error_locate(&broken, job->path);
        return FAIL(error, "%s; delete it, or use --force to measure everything again",
                    broken.message);
    }
    const struct workload *workload = &job->sweep->workload;
    bool same = check_settings(job, record, identity, error);
    job->gist = gist_of(record, workload);
    /* A probe that a stricter SLO stopped has too few requests to pass a looser one. */
    bool is_partial = json_has(record, "cut_short") ||
                      (json_has(record, "stopped_early") &&
                       !(workload->search && job->gist.attainment < workload->slo.attainment));
    job->state = same && !is_partial ? JOB_FINISHED : JOB_PENDING;
    cJSON_Delete(record);
    return same;
}
