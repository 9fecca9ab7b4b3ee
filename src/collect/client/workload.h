/* What is asked of a server. Flags and plan files set it through the same names and checks. */
#ifndef BENCHDB_COLLECT_CLIENT_WORKLOAD_H
#define BENCHDB_COLLECT_CLIENT_WORKLOAD_H

#include "collect/client/api.h"
#include "collect/client/range.h"
#include "collect/client/slo.h"

#include <stdint.h>

/* The single strings are borrowed, and NULL if they weren't given. */
struct workload {
    /* Where requests go. */
    const char *url;      /* NULL: the config's */
    const char *model;    /* NULL: the server's first */
    const char *endpoint; /* one of API_NAMES */
    const char *against;  /* NAME=URL */
    struct strings replicas;
    struct strings headers;
    struct strings metrics_urls;
    bool no_server_metrics;

    /* What they hold. */
    const char *extra_body; /* a JSON object */
    const char *prompts;    /* a file */
    const char *prompt_column;
    const char *trace;      /* a file whose times count too */
    const char *image_size; /* WxH */
    double images;
    double batch_size;
    double isl;
    double osl;
    double stddev;
    double osl_stddev;
    double prefix_tokens;
    double prefix_groups;
    double turns;
    double trace_block_tokens;

    /* When they are sent. */
    const char *trace_time_unit; /* "ms" or "s"; NULL: the layout's own */
    double trace_from;           /* seconds from the trace's first request */
    double trace_to;
    double speed;
    double burstiness;
    double request_count; /* 0: follows from the load */
    double duration;      /* 0: the count ends a run */
    double warmup;        /* NaN: follows from the load */
    double timeout;
    double max_concurrency; /* beside a rate; 0 for no cap */
    double clients;

    /* Which runs are made. */
    const char *search; /* "concurrency" or "rate" */
    double max_load;
    struct slo slo;
    double stable; /* percent; 0: every repeat is run */
    double repeats;

    uint64_t given; /* a bit for each setting */
    struct strings
        typed; /* KEY=VALUE for each workload_set(), so that another process can follow */
};

extern const struct workload workload_defaults;

void workload_free(struct workload *workload);

enum setting_form { SETTING_SINGLE, SETTING_LIST, SETTING_SWITCH };

/* The names of the settings, such as "request_count"; NULL past the end. */
const char *workload_key(size_t index);
enum setting_form workload_form(size_t index);

/* As a user writes the setting: "--request-count" for a flag. The caller frees it. */
char *workload_spell(const char *key, bool as_flag);

/* `name` is how the user spelt the setting, for the message. A list gets one more value. */
bool workload_set(struct workload *workload, size_t index, const char *name, const char *value,
                  struct error *error);
bool workload_has(const struct workload *workload, const char *key);

/* Refuses settings that contradict each other, or that would have no effect. */
bool workload_check(const struct workload *workload, bool as_flags, struct error *error);

const struct api *workload_api(const struct workload *workload);

/* The prompt file or the trace; NULL for random prompts. */
const char *workload_file(const struct workload *workload);

/* Calls `take` for each number that was set to other than its default, and that changes the work
 * in a way that no column of a run shows. `key` is the setting's name in `variant`. */
void workload_each_variant(const struct workload *workload,
                           void (*take)(void *context, const char *key, double value),
                           void *context);

/* One level of load: a concurrency or a rate, and 0 for the other. Both are 0 for a trace's own
 * times. */
struct level {
    double concurrency;
    double rate;
};

/* SIZE_MAX if only the duration, or the end of the trace, ends the run. */
size_t workload_requests(const struct workload *workload, struct level level);
size_t workload_warmups(const struct workload *workload, struct level level);

/* The levels of Dynamo's aiperf sweep script. */
#define DEFAULT_CONCURRENCIES "1,2,5,10,50,100,250"

#endif
