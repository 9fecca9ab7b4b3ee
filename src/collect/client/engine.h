/* What a server says that it is. */
#ifndef BENCHDB_COLLECT_CLIENT_ENGINE_H
#define BENCHDB_COLLECT_CLIENT_ENGINE_H

#include "collect/client/body.h"
#include "collect/client/models.h"

struct engine {
    const char *name;       /* as `framework` has it; NULL for one that benchdb doesn't know */
    char version[48];       /* "" if it doesn't say */
    double context;         /* the most tokens of a prompt and its reply; NaN if it doesn't say */
    enum cache_guard guard; /* the one to try */
    bool heeds_guard;       /* it is known to act on that, and not merely to take it */
};

/* A server that won't say is no fault. Ollama tells a model's context only once that is loaded. */
struct engine engine_ask(const struct endpoint *endpoint, const struct models *models,
                         const char *model);

/* Adds `framework` and `framework_version`, where they are known. */
void engine_add_labels(const struct engine *engine, cJSON *record);

#endif
