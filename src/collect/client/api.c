#include "collect/client/api.h"

#include "base/mem.h"
#include "base/text.h"

const struct api api_chat = {.name = "chat", .path = "chat/completions", .prompt_key = "messages"};

const struct api api_completions = {
    .name = "completions", .path = "completions", .prompt_key = "prompt", .variant = "completions"};

const struct api api_embeddings = {.name = "embeddings",
                                   .path = "embeddings",
                                   .prompt_key = "input",
                                   .variant = "embedding",
                                   .results = "data",
                                   .result_keys = "embedding"};

const struct api api_rerank = {.name = "rerank",
                               .path = "rerank",
                               .prompt_key = "documents",
                               .variant = "rerank",
                               .results = "results|data",
                               .result_keys = "relevance_score score",
                               .has_query = true};

const struct api *api_named(const char *name) {
    static const struct api *const others[] = {&api_completions, &api_embeddings, &api_rerank};
    for (size_t i = 0; i < COUNT(others); i++) {
        if (text_equal(name, others[i]->name)) {
            return others[i];
        }
    }
    return &api_chat;
}
