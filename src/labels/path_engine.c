/* The names of engines. */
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
    {"trt trtllm tensorrtllm", NULL, "trtllm"},
    {"tensorrt", "llm", "trtllm"},
    {"tgi", NULL, "tgi"},
    {"lmdeploy", NULL, "lmdeploy"},
    {"llamacpp", NULL, "llama.cpp"},
    {"llama", "cpp server", "llama.cpp"},
    {"ollama", NULL, "ollama"},
    {"lightllm", NULL, "lightllm"},
    {"aphrodite", NULL, "aphrodite"},
    {"mlc", "llm", "mlc-llm"},
};

const char *labels_engine_in(const char *part) {
    struct words words = words_split(part);
    const char *found = NULL;
    for (size_t at = 0; at < words.count; at++) {
        for (size_t i = 0; i < COUNT(engines); i++) {
            const char *second = engines[i].second;
            if (text_in(words_at(&words, at), engines[i].first) &&
                (!second || text_in(words_at(&words, at + 1), second)) &&
                strncasecmp(
                    words_at(&words,
                             at + 1 + text_in(words_at(&words, at + 1), second ? second : "llm")),
                    "bench", 5) != 0) {
                found =
                    !found || text_equal(found, engines[i].framework) ? engines[i].framework : "";
            }
        }
    }
    words_free(&words);
    return found;
}
