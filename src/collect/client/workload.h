/* What is asked of a server. Flags and plan files set it through the same names and checks. */
#ifndef BENCHDB_COLLECT_CLIENT_WORKLOAD_H
#define BENCHDB_COLLECT_CLIENT_WORKLOAD_H

#include "base/text.h"

/* The strings are borrowed. */
struct workload {
    const char *url;        /* NULL: the config's */
    const char *model;      /* NULL: the server's first */
    const char *endpoint;   /* "chat" or "completions" */
    const char *extra_body; /* a JSON object, or NULL */
    double isl;
    double osl;
    double stddev;
    double request_count; /* 0: follows from the load */
    double warmup;        /* NaN: follows from the load */
    double timeout;
};

extern const struct workload workload_defaults;

/* The names of the settings, such as "request_count"; NULL past the end. */
const char *workload_key(size_t index);

/* `name` is how the user spelt the setting, for the message. */
bool workload_set(struct workload *workload, size_t index, const char *name, const char *value,
                  struct error *error);

/* One level of load: a concurrency or a rate, and 0 for the other. */
struct level {
    double concurrency;
    double rate;
};

size_t workload_requests(const struct workload *workload, struct level level);
size_t workload_warmups(const struct workload *workload, struct level level);

/* The values that a numeric setting may take. */
struct range {
    double least;
    double most;
    bool whole;
};

extern const struct range range_of_counts, range_of_concurrencies, range_of_rates, range_of_seconds;

bool range_parse(const struct range *range, const char *name, const char *value, double *number,
                 struct error *error);

struct number_list {
    double *items;
    size_t count;
    size_t capacity;
};

/* Adds the numbers of a comma-separated list, and refuses one that is there already. */
bool number_list_parse(struct number_list *numbers, const struct range *range, const char *name,
                       const char *list, struct error *error);

/* The levels of Dynamo's aiperf sweep script. */
#define DEFAULT_CONCURRENCIES "1,2,5,10,50,100,250"

#endif
