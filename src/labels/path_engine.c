/* The engine under test, from a path or else from the client's settings. */
#include "base/mem.h"
#include "labels/path.h"
#include "read/words.h"

#include <string.h>

static const struct {
    const char *first; /* words, of which any may stand */
    const char *second;
    const char *framework;
} engines[] = {
    {"vllm", NULL, "vllm"},
    {"sglang sgl", NULL, "sglang"},
    {"trtllm tensorrtllm", NULL, "trtllm"},
    {"trt tensorrt", "llm", "trtllm"},
    {"tgi", NULL, "tgi"},
    {"lmdeploy", NULL, "lmdeploy"},
    {"llamacpp", NULL, "llama.cpp"},
    {"llama", "cpp server", "llama.cpp"},
    {"ollama", NULL, "ollama"},
    {"lightllm", NULL, "lightllm"},
    {"aphrodite", NULL, "aphrodite"},
    {"mlc", "llm", "mlc-llm"},
};

static const char *engine_in(const struct words *words) {
    const char *found = NULL;
    for (size_t at = 0; at < words->count; at++) {
        for (size_t i = 0; i < COUNT(engines); i++) {
            const char *second = engines[i].second;
            if (text_in(words_at(words, at), engines[i].first) &&
                (!second || text_in(words_at(words, at + 1), second)) &&
                strncasecmp(words_at(words, at + 1 + (second != NULL)), "bench", 5) != 0) {
                found =
                    !found || text_equal(found, engines[i].framework) ? engines[i].framework : "";
            }
        }
    }
    return found;
}

const char *labels_engine_in(const char *part) {
    struct words words = words_split(part);
    const char *found = engine_in(&words);
    words_free(&words);
    return found;
}

/* A client begins its default file names with its backend, so such a stem is no better evidence
 * than that setting. Without one, a stem overrules the folders. */
void labels_add_engine(struct run *run, const struct strings *parts, const struct words *words) {
    const struct claim *stated = evidence_best(&run->evidence, columns[RUN_FRAMEWORK].name);
    if (stated && stated->rank < RANK_PATH_HINT) {
        return;
    }
    const char *client = stated ? stated->value.text : NULL;
    const char *found = NULL;
    for (size_t i = parts->count; !found && i--;) {
        const char *part = parts->items[i];
        bool is_default = i + 1 == parts->count && client && text_starts_with(part, client);
        found = is_default ? NULL : engine_in(&words[i]);
    }
    evidence_text(&run->evidence, RANK_PATH_HINT, RUN_FRAMEWORK, found);
}
