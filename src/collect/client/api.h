/* The kinds of request that the client can make. */
#ifndef BENCHDB_COLLECT_CLIENT_API_H
#define BENCHDB_COLLECT_CLIENT_API_H

#include <stdbool.h>

struct api {
    const char *name;       /* as --endpoint takes it */
    const char *path;       /* below the server's API */
    const char *prompt_key; /* the member of a request that holds what is sent */
    const char *variant;    /* its name in `variant`, which vLLM's runs have too; NULL for chat */

    /* For one that takes a batch of texts, and answers in one piece. NULL for one that streams. */
    const char *results;     /* the paths at which the answer may list a result for each text */
    const char *result_keys; /* each result has one of these members */
    bool has_query;
};

extern const struct api api_chat, api_completions, api_embeddings, api_rerank;

#define API_NAMES "chat completions embeddings rerank"

/* `name` is one of API_NAMES. */
const struct api *api_named(const char *name);

static inline bool api_streams(const struct api *api) {
    return !api->results;
}

#endif
