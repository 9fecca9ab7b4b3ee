#include "model/key.h"

#include "read/json.h"

#include <math.h>
#include <string.h>

#define XXH_INLINE_ALL /* most inputs are a few bytes, for which a call costs as much as the hash  \
                        */
#include <xxhash.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "keys hash numbers as they lie in memory, and must be the same on every host"
#endif

static inline __attribute__((always_inline)) void fold(struct key *key, const void *bytes,
                                                       size_t length) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, length, key->low);
    *key = (struct key){hash.low64 ^ key->high, hash.high64};
}

void key_add_bytes(struct key *key, const void *bytes, size_t length) {
    fold(key, bytes, length);
}

void key_add_text(struct key *key, const char *text) {
    fold(key, text ? text : "", text ? strlen(text) + 1 : 0);
}

void key_add_number(struct key *key, double number) {
    double canonical = isnan(number) ? NAN : number + 0.0; /* one NaN, and no -0 */
    fold(key, &canonical, sizeof canonical);
}

/* With the hash inlined, the processor works on several members at once. */
__attribute__((flatten)) struct key key_of_members(const cJSON *object) {
    struct key sum = {0};
    for (const cJSON *item = object->child; item; item = item->next) {
        if (!json_is(item, cJSON_NULL)) {
            struct key member = {0};
            fold(&member, item->string, json_key_length(object, item) + 1);
            key_add_json(&member, item);
            sum.low += member.low;
            sum.high += member.high;
        }
    }
    return sum;
}

void key_add_members(struct key *key, struct key members) {
    fold(key, &members, sizeof members);
}

static void add_array(struct key *key, const cJSON *array) {
    const struct numbers *lifted = json_lifted(array);
    if (lifted) {
        key_add_bytes(key, lifted->values, lifted->count * sizeof(double));
        for (size_t row = 0; row < lifted->rows; row++) {
            key_add_number(key, (double)lifted->row_ends[row]);
        }
        return;
    }
    key_add_number(key, cJSON_GetArraySize(array));
    for (const cJSON *item = array->child; item; item = item->next) {
        key_add_json(key, item);
    }
}

void key_add_json(struct key *key, const cJSON *node) {
    if (json_is(node, cJSON_Object)) {
        key_add_members(key, key_of_members(node));
    } else if (json_is(node, cJSON_Array)) {
        add_array(key, node);
    } else if (json_is(node, cJSON_True | cJSON_False)) {
        key_add_text(key, json_is(node, cJSON_True) ? "true" : "false");
    } else {
        double number = json_number(node);
        if (json_is(node, cJSON_String) && isnan(number)) {
            const char *text = node->valuestring;
            key_add_text(key, *text == 'I' && text_equal(text, "Infinity") ? "inf" : text);
        } else {
            key_add_number(key, number);
        }
    }
}

void key_to_text(const struct key *key, char text[KEY_TEXT_SIZE]) {
    for (int i = 0; i < 32; i++) {
        text[i] = "0123456789abcdef"[(i < 16 ? key->high : key->low) >> (60 - 4 * (i % 16)) & 15];
    }
    text[32] = '\0';
}

uint64_t key_number(const char text[KEY_TEXT_SIZE]) {
    uint64_t number = 0;
    for (int i = 0; i < 16 && text[i]; i++) {
        number = number << 4 | (uint64_t)((text[i] + 9 * (text[i] >> 6 & 1)) & 15); /* no branch */
    }
    return number;
}
