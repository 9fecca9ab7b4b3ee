#include "model/key.h"

#include "read/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "keys hash numbers as they lie in memory, and must be the same on every host"
#endif

void key_add_bytes(struct key *key, const void *bytes, size_t length) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, length, key->low);
    *key = (struct key){hash.low64 ^ key->high, hash.high64};
}

void key_add_text(struct key *key, const char *text) {
    key_add_bytes(key, text ? text : "", text ? strlen(text) + 1 : 0);
}

void key_add_number(struct key *key, double number) {
    double canonical = isnan(number) ? NAN : number + 0.0; /* one NaN, and no -0 */
    key_add_bytes(key, &canonical, sizeof canonical);
}

static void add_members(struct key *key, const cJSON *object, const struct records *records) {
    struct key sum = {0};
    for (const cJSON *item = object->child; item; item = item->next) {
        if (!cJSON_IsNull(item)) {
            struct key member = {0};
            key_add_text(&member, item->string);
            key_add_json(&member, item, records);
            sum.low += member.low;
            sum.high += member.high;
        }
    }
    key_add_bytes(key, &sum, sizeof sum);
}

void key_add_json(struct key *key, const cJSON *node, const struct records *records) {
    const struct numbers *lifted = records_lifted(records, node);
    if (lifted) {
        key_add_bytes(key, lifted->values, lifted->count * sizeof(double));
        for (size_t row = 0; row < lifted->rows; row++) {
            key_add_number(key, (double)lifted->row_ends[row]);
        }
    } else if (cJSON_IsObject(node)) {
        add_members(key, node, records);
    } else if (cJSON_IsArray(node)) {
        key_add_number(key, cJSON_GetArraySize(node));
        for (const cJSON *item = node->child; item; item = item->next) {
            key_add_json(key, item, records);
        }
    } else if (cJSON_IsBool(node)) {
        key_add_text(key, cJSON_IsTrue(node) ? "true" : "false");
    } else if (cJSON_IsString(node) && isnan(json_number(node))) {
        key_add_text(key, text_equal(node->valuestring, "Infinity") ? "inf" : node->valuestring);
    } else {
        key_add_number(key, json_number(node));
    }
}

void key_to_text(const struct key *key, char text[KEY_TEXT_SIZE]) {
    snprintf(text, KEY_TEXT_SIZE, "%016" PRIx64 "%016" PRIx64, key->high, key->low);
}
