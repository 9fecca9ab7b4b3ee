/* What later runs of a sweep need to know of a finished one. */
#ifndef BENCHDB_COLLECT_SWEEP_GIST_H
#define BENCHDB_COLLECT_SWEEP_GIST_H

#include "collect/client/workload.h"

#include <cjson/cJSON.h>

struct gist {
    double throughput; /* output tokens/s, else requests/s */
    size_t first_prompt;
    size_t next_prompt;

    /* Only in a search. */
    double attainment;
    size_t misses[MISS_COUNT]; /* requests that broke each limit */
    enum pace pace;
    double mean_in_flight; /* NaN if no request succeeded */
};

/* A result's record without its gaps between tokens; or NULL. The caller deletes it. */
cJSON *gist_load_record(const char *path, struct error *error);

/* `record` must have come from gist_load_record(). */
struct gist gist_of(const cJSON *record, const struct workload *workload);

#endif
