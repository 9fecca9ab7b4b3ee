#include "model/variant.h"

#include "base/mem.h"

#include <string.h>

static const char *pair_end(const char *pair) {
    const char *end = pair + strcspn(pair, " ");
    while (*end && end[1 + strcspn(end + 1, " =")] != '=') {
        end += 1 + strcspn(end + 1, " ");
    }
    return end;
}

struct strings variant_pairs(const char *variant) {
    struct strings pairs = {0};
    for (const char *at = variant, *end; at && *at; at = end + (*end != '\0')) {
        end = pair_end(at);
        strings_adopt(&pairs, mem_strndup(at, (size_t)(end - at)));
    }
    return pairs;
}

char *variant_value(const char *variant, const char *key) {
    size_t length = strlen(key);
    for (const char *at = variant, *end; at && *at; at = end + (*end != '\0')) {
        end = pair_end(at);
        if (length < (size_t)(end - at) && text_starts_with(at, key) && at[length] == '=') {
            return mem_strndup(at + length + 1, (size_t)(end - at) - length - 1);
        }
    }
    return NULL;
}

bool variant_is_measured(const char *pair) {
    return text_starts_with(pair, "input=~") || text_starts_with(pair, "output=~");
}

void variant_add_stated(struct text *out, const char *variant) {
    struct strings pairs = variant_pairs(variant);
    for (size_t i = 0; i < pairs.count; i++) {
        if (!variant_is_measured(pairs.items[i])) {
            text_join(out, " ", pairs.items[i]);
        }
    }
    strings_free(&pairs);
}
