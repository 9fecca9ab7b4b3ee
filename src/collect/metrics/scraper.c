#include "collect/metrics/scraper.h"

#include "base/mem.h"
#include "collect/clock.h"
#include "importers/telemetry/server_names.h"
#include "read/json.h"
#include "read/prometheus.h"

#include <math.h>
#include <pthread.h>

enum { ANSWER_TIMEOUT_S = 5, MOST_SCRAPES = 2000 };

/* A server may count a request a moment after its last token. */
static const double settling_s = 0.05;

/* The others may name users or machines, and no figure needs them. */
static const char needed_labels[] = "engine_type dynamo_component tp_rank pp_rank dp_rank priority";

struct target {
    struct endpoint endpoint;
    const char *path; /* as endpoint_url() takes it */
};

struct scraper {
    struct {
        struct target *items;
        size_t count;
        size_t capacity;
    } targets;
    struct text lines;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    bool running;
};

/* NULL unless it answers with some known metric. */
static cJSON *fetch(const struct target *target, long *status) {
    struct text body = {0};
    *status =
        endpoint_get(&target->endpoint, target->path, ANSWER_TIMEOUT_S, &body, &(struct error){0});
    cJSON *metrics =
        prometheus_parse(*status == 200 ? text_string(&body) : "", server_metric_is_known);
    text_free(&body);
    if (!metrics->child) {
        cJSON_Delete(metrics);
        return NULL;
    }
    return metrics;
}

static bool has_metrics(struct target *target, const char *path, long *status) {
    target->path = path;
    cJSON *metrics = fetch(target, status);
    bool found = metrics != NULL;
    cJSON_Delete(metrics);
    return found;
}

/* TensorRT-LLM's comes first, since reading its /metrics would empty a log of its own. */
static bool find_path(struct target *target, bool as_given, long *status) {
    return as_given && *target->endpoint.root
               ? has_metrics(target, NULL, status)
               : has_metrics(target, "/prometheus/metrics", status) ||
                     (*status && has_metrics(target, "/metrics", status));
}

static bool is_among(const char *url, const struct strings *servers) {
    for (size_t i = 0; i < servers->count; i++) {
        if (endpoint_same_server(url, servers->items[i])) {
            return true;
        }
    }
    return false;
}

struct scraper *scraper_open(const struct strings *urls, const struct strings *servers,
                             struct access access, const struct attempt *attempt) {
    struct scraper *scraper = mem_zeroed(1, sizeof *scraper);
    *scraper =
        (struct scraper){.lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};
    const struct strings *asked = urls->count ? urls : servers;
    for (size_t i = 0; i < asked->count; i++) {
        struct target target = {0};
        struct access own = access;
        own.anonymous = !is_among(asked->items[i], servers);
        long status = 0;
        if (endpoint_open(&target.endpoint, asked->items[i], own, &(struct error){0}) &&
            find_path(&target, asked == urls, &status)) {
            *LIST_PUSH(&scraper->targets) = target;
            continue;
        }
        if (asked == urls) {
            attempt_note(attempt, "%s %s, so runs go without its metrics", target.endpoint.shown,
                         !status         ? "doesn't answer"
                         : status == 200 ? "has no metric that benchdb knows"
                                         : "refuses the request");
        }
        endpoint_close(&target.endpoint);
    }
    /* Some of the replicas' figures would pass for those of all. */
    while (asked == servers && scraper->targets.count && scraper->targets.count < servers->count) {
        endpoint_close(&scraper->targets.items[--scraper->targets.count].endpoint);
    }
    return scraper;
}

void scraper_close(struct scraper *scraper) {
    if (!scraper) {
        return;
    }
    for (size_t i = 0; i < scraper->targets.count; i++) {
        endpoint_close(&scraper->targets.items[i].endpoint);
    }
    free(scraper->targets.items);
    text_free(&scraper->lines);
    free(scraper);
}

static void drop_labels(const cJSON *series) {
    cJSON *labels = cJSON_GetObjectItemCaseSensitive(series, "labels");
    for (cJSON *label = labels->child, *next; label; label = next) {
        next = label->next;
        if (!text_in(label->string, needed_labels)) {
            cJSON_Delete(cJSON_DetachItemViaPointer(labels, label));
        }
    }
}

/* A server is named by its place in the list, since an address may hold a password. */
static void scrape(struct scraper *scraper, const char *phase) {
    double time_s = clock_unix();
    for (size_t i = 0; i < scraper->targets.count; i++) {
        cJSON *metrics = fetch(&scraper->targets.items[i], &(long){0});
        if (!metrics) {
            continue;
        }
        for (const cJSON *metric = metrics->child; metric; metric = metric->next) {
            for (const cJSON *series = metric->child; series; series = series->next) {
                drop_labels(series);
            }
        }
        text_addf(&scraper->lines,
                  "{\"endpoint_url\":\"server %zu\",\"timestamp_ns\":%.0f,"
                  "\"benchmark_phase\":\"%s\",\"metrics\":",
                  i + 1, time_s * 1e9, phase);
        json_write(&scraper->lines, metrics, 0);
        text_add(&scraper->lines, "}\n");
        cJSON_Delete(metrics);
    }
}

/* Often at first, so that a short run has samples too; then once a second; and less often in a run
 * of hours. False once the scraper is stopped. */
static bool wait_for_turn(struct scraper *scraper, double elapsed_s) {
    double pause_s = fmax(fmin(fmax(elapsed_s / 2, 0.1), 1), elapsed_s / MOST_SCRAPES);
    struct timespec until = clock_timespec(clock_now() + pause_s);
    pthread_mutex_lock(&scraper->lock);
    while (scraper->running && pthread_cond_clockwait(&scraper->stopped, &scraper->lock,
                                                      CLOCK_MONOTONIC, &until) == 0) {
    }
    bool running = scraper->running;
    pthread_mutex_unlock(&scraper->lock);
    return running;
}

static void *keep_scraping(void *scraper) {
    for (double start = clock_now(); wait_for_turn(scraper, clock_now() - start);) {
        scrape(scraper, "profiling");
    }
    return NULL;
}

bool scraper_start(struct scraper *scraper, struct error *error) {
    if (!scraper || !scraper->targets.count) {
        return true;
    }
    text_truncate(&scraper->lines, 0);
    clock_sleep(settling_s);
    scrape(scraper, "warmup");
    scraper->running = true;
    int cause = pthread_create(&scraper->thread, NULL, keep_scraping, scraper);
    if (cause) {
        scraper->running = false;
    }
    return !cause || FAIL(error, "can't start to sample the server's metrics: %s", strerror(cause));
}

void scraper_stop(struct scraper *scraper) {
    if (!scraper || !scraper->running) {
        return;
    }
    pthread_mutex_lock(&scraper->lock);
    scraper->running = false;
    pthread_cond_signal(&scraper->stopped);
    pthread_mutex_unlock(&scraper->lock);
    pthread_join(scraper->thread, NULL);
    clock_sleep(settling_s);
    scrape(scraper, "profiling");
}

const struct text *scraper_lines(const struct scraper *scraper) {
    return scraper && scraper->lines.length ? &scraper->lines : NULL;
}
