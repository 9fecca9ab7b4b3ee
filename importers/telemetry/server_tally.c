#include "importers/telemetry/server_tally.h"

#include "base/mem.h"
#include "importers/telemetry/server_names.h"
#include "read/json.h"

#include <stdio.h>

enum { MOST_SERVERS = 1024, MOST_RANKS = 1024 };

static const double largest_value = 1e18;

/* Some series as one number. */
struct tallied {
    double value;
    double series;
};

/* One spelling of one metric, on a server's workers of one role. */
struct slot {
    struct tallied scraped; /* so far in the current scrape */
    double last;            /* a counter's value at the scrape before */
    struct tallied shown;   /* a gauge's value, or a counter's gain, in the run */
};

struct tallied_server {
    char *address;
    bool has_start;
    cJSON *speakers; /* for each data-parallel rank, the rank whose series count */
    struct slot slots[SERVER_METRIC_COUNT][SPELLING_COUNT][WORKER_EITHER];
};

struct tallied_server *tally_server(struct tally *tally, const char *address) {
    for (size_t i = 0; i < tally->count; i++) {
        if (text_equal(tally->items[i].address, address)) {
            return &tally->items[i];
        }
    }
    struct tallied_server *server = tally->count < MOST_SERVERS ? LIST_PUSH(tally) : NULL;
    if (server) {
        server->address = mem_strdup(address);
        server->speakers = cJSON_CreateObject();
    }
    return server;
}

static void combine(struct tallied *figure, struct tallied more, enum server_metric_kind kind) {
    figure->value =
        kind == SERVER_SHARE ? fmax(figure->value, more.value) : figure->value + more.value;
    figure->series += more.series;
}

static const char *label_of(const cJSON *labels, const char *name) {
    const char *value = json_string(json_get(labels, name));
    return value ? value : "";
}

/* SGLang can report the same requests from every tensor and pipeline rank, and again by priority.
 * Its counters have only a series for each priority. */
static bool restates_another(struct tallied_server *server, const cJSON *labels,
                             enum server_metric_kind kind) {
    bool is_share = *label_of(labels, "priority") && kind != SERVER_COUNTER;
    if (is_share || !json_has(labels, "tp_rank")) {
        return is_share;
    }
    char *group =
        text_format("%s/%s", label_of(labels, "engine_type"), label_of(labels, "dp_rank"));
    char *rank = text_format("%s/%s", label_of(labels, "tp_rank"), label_of(labels, "pp_rank"));
    if (!json_has(server->speakers, group) && cJSON_GetArraySize(server->speakers) < MOST_RANKS) {
        cJSON_AddStringToObject(server->speakers, group, rank);
    }
    bool restates = !text_equal(json_string(json_get(server->speakers, group)), rank);
    free(rank);
    free(group);
    return restates;
}

static enum server_role role_of(const cJSON *labels) {
    return text_in(label_of(labels, "engine_type"), "prefill") ||
                   strcasestr(label_of(labels, "dynamo_component"), "prefill")
               ? WORKER_PREFILL
               : WORKER_DECODE;
}

/* SGLang's acceptance length is 0 while it doesn't speculate. */
static bool is_plausible(enum server_metric_kind kind, double value) {
    return value >= (kind == SERVER_AVERAGE ? 1 : 0) &&
           value <= (kind == SERVER_SHARE ? 1 : largest_value);
}

void tally_add(struct tallied_server *server, const char *name, const cJSON *labels, double value) {
    for (size_t metric = 0; server && metric < SERVER_METRIC_COUNT; metric++) {
        enum server_metric_kind kind = server_metrics[metric].kind;
        for (size_t spelling = 0; spelling < SPELLING_COUNT; spelling++) {
            if (server_metric_is(&server_metrics[metric], spelling, name) &&
                is_plausible(kind, value) && !restates_another(server, labels, kind)) {
                combine(&server->slots[metric][spelling][role_of(labels)].scraped,
                        (struct tallied){value, 1}, kind);
            }
        }
    }
}

/* A counter that is missing until its first event starts from 0, and so does one that has fallen,
 * since its server has restarted. */
static void settle_counter(struct slot *slot, bool is_start) {
    double now = slot->scraped.value;
    if (is_start) {
        slot->shown = (struct tallied){0};
    } else if (slot->scraped.series > 0) {
        slot->shown.value += now < slot->last ? now : now - slot->last;
        slot->shown.series = slot->scraped.series;
    }
    slot->last = slot->scraped.series > 0 ? now : slot->last;
}

void tally_settle(struct tallied_server *server, enum scrape_kind kind) {
    if (!server) {
        return;
    }
    bool is_start = kind == SCRAPE_BEFORE || (kind == SCRAPE_DURING && !server->has_start);
    server->has_start = true;
    for (size_t metric = 0; metric < SERVER_METRIC_COUNT; metric++) {
        for (size_t i = 0; i < (size_t)SPELLING_COUNT * WORKER_EITHER; i++) {
            struct slot *slot = &server->slots[metric][i / WORKER_EITHER][i % WORKER_EITHER];
            if (server_metrics[metric].kind == SERVER_COUNTER) {
                settle_counter(slot, is_start);
            } else if (kind != SCRAPE_BEFORE) {
                slot->shown = slot->scraped;
            }
            slot->scraped = (struct tallied){0};
        }
    }
}

static struct tallied figure_of_role(const struct tally *tally, size_t metric,
                                     enum server_role role) {
    enum server_metric_kind kind = server_metrics[metric].kind;
    struct tallied engines = {0};
    struct tallied frontends = {0};
    for (size_t nth = 0; nth < tally->count; nth++) {
        const struct tallied_server *server = &tally->items[nth];
        struct tallied now = server->slots[metric][SPELT_NOW][role].shown;
        combine(&engines, now.series > 0 ? now : server->slots[metric][SPELT_EARLIER][role].shown,
                kind);
        combine(&frontends, server->slots[metric][SPELT_BY_FRONTEND][role].shown, kind);
    }
    return engines.series > 0 ? engines : frontends;
}

static struct tallied figure_of(const struct tally *tally, size_t metric) {
    struct tallied decode = figure_of_role(tally, metric, WORKER_DECODE);
    struct tallied prefill = figure_of_role(tally, metric, WORKER_PREFILL);
    if (server_metrics[metric].role == WORKER_EITHER) {
        combine(&decode, prefill, server_metrics[metric].kind);
    }
    return server_metrics[metric].role == WORKER_PREFILL && prefill.series > 0 ? prefill : decode;
}

void tally_sample(const struct tally *tally, double time_s, struct run *run) {
    for (size_t metric = 0; tally->count && metric < SERVER_METRIC_COUNT; metric++) {
        struct tallied figure = figure_of(tally, metric);
        if (figure.series > 0) {
            struct server_sample *sample = LIST_PUSH(&run->server_samples);
            sample->time_s = time_s;
            snprintf(sample->name, sizeof sample->name, "%s", server_metrics[metric].name);
            sample->value =
                figure.value / (server_metrics[metric].kind == SERVER_AVERAGE ? figure.series : 1);
        }
    }
}

void tally_sample_summary(struct tally *tally, struct run *run) {
    for (size_t i = 0; i < tally->count; i++) {
        tally_settle(&tally->items[i], SCRAPE_SUMMARY);
    }
    tally_sample(tally, NAN, run);
}

void tally_free(struct tally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        free(tally->items[i].address);
        cJSON_Delete(tally->items[i].speakers);
    }
    free(tally->items);
    *tally = (struct tally){0};
}
