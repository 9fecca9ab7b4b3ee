/* The models that a server lists. */
#ifndef BENCHDB_COLLECT_CLIENT_MODELS_H
#define BENCHDB_COLLECT_CLIENT_MODELS_H

#include "collect/client/endpoint.h"

#include <cjson/cJSON.h>

struct models {
    long status;       /* HTTP's; 0 if nothing answered */
    bool is_list;      /* the answer is one, though it may be empty */
    const char *first; /* the first name; NULL if there is none */
    cJSON *answer;
};

/* Also learns where the endpoint's API lies. Fails if nothing answers. Free them either way. */
bool models_ask(struct models *models, struct endpoint *endpoint, struct error *error);
void models_free(struct models *models);

/* The name without Ollama's default tag: `small:latest` is `small`. The caller frees it. */
char *model_plain_name(const char *name);

/* The element of `list` whose member `key` names that model; or NULL. */
const cJSON *model_among(const cJSON *list, const char *key, const char *name);

/* What the server lists for the model; NULL if it doesn't list it. */
const cJSON *models_find(const struct models *models, const char *name);

#endif
