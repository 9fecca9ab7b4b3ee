/* What engines for one user report about each request: the time of its prompt and of its reply. */
#ifndef BENCHDB_IMPORTERS_LOCAL_LOCAL_H
#define BENCHDB_IMPORTERS_LOCAL_LOCAL_H

#include "importers/kit/importer.h"

/* Unknown numbers are NaN. */
struct timings {
    const char *tool; /* also the framework */
    const char *model;
    double input_tokens;
    double output_tokens;
    double prefill_ms;
    double prefill_speed;
    double tpot_ms;
    double e2e_ms;
};

/* Adds a run of one request, whose key is that of `values`. A request that made no second token
 * gives NULL. `command` stands for the line that started it, and is 0 without one. */
struct run *local_add_printed(struct reading *reading, const cJSON *values, struct timings timings,
                              uint64_t command);

/* The same for a saved reply. Those of one file make one run for each model and length of prompt.
 */
struct run *local_add_reply(struct reading *reading, const cJSON *values, struct timings timings);

/* The model that the last command in a log named. Starts as {0}. */
struct command {
    char model[200];
    uint64_t digest; /* of the whole line, which is never stored */
};

/* Takes the line as a command if `naming` matches, whose first group is the model. */
bool command_take(struct command *command, struct pattern *naming, const char *line);

/* The number in a group of a match; NaN if the group took no part. */
double match_number(const struct match *match, size_t group);

#endif
