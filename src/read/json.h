/* Reading values out of a cJSON tree, and writing one. Every function takes NULL for a node. */
#ifndef BENCHDB_READ_JSON_H
#define BENCHDB_READ_JSON_H

#include "base/text.h"

#include <cjson/cJSON.h>
#include <stdint.h>

/* Whether the node has one of the cJSON types. cJSON's own tests are calls into its library. */
static inline bool json_is(const cJSON *node, int types) {
    return node && node->type & types;
}

/* The member, or NULL if it is absent or null. Of two with one key it is the last, as in Python. */
const cJSON *json_get(const cJSON *object, const char *key);

/* Whether the key is there, even with a null. */
bool json_has(const cJSON *object, const char *key);

/* Follows a path such as "models/items/0/name". Alternatives, joined by '|', are tried in turn. */
const cJSON *json_at(const cJSON *node, const char *paths);

/* A finite number, also from a string; else NaN. */
double json_number(const cJSON *node);

/* An integer that a double might round, such as a time in nanoseconds. */
bool json_int64(const cJSON *node, int64_t *integer);

/* A string that is not empty; else NULL. */
const char *json_string(const cJSON *node);

/* The same, or the spelling of a number that came from csv_value(). */
const char *json_text(const cJSON *node);

/* 1 or 0 from true, "false", "on", 0 and their kin; else NaN. */
double json_flag(const cJSON *node);

/* Adds the member, in place of any with that key. */
void json_put(cJSON *object, const char *key, cJSON *value);

/* A number node; a null one for NaN and the infinities. */
cJSON *json_make_number(double number);

/* Numbers keep every digit, which cJSON_Print doesn't ensure. An `indent` of 0 gives one line. */
void json_write(struct text *out, const cJSON *node, int indent);
void json_write_nested(struct text *out, const cJSON *node, int indent, int depth);
void json_write_string(struct text *out, const char *string);

#endif
