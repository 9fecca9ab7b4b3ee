/* 128-bit hashes of values. Warehouses store them, so what goes into one never changes. */
#ifndef BENCHDB_MODEL_KEY_H
#define BENCHDB_MODEL_KEY_H

#include "read/json_parser.h"

#include <stdint.h>

struct key {
    uint64_t low;
    uint64_t high;
};

enum { KEY_TEXT_SIZE = 33 };

/* Each of these folds one more value into `key`, which starts as {0}. Order matters. */
void key_add_bytes(struct key *key, const void *bytes, size_t length);
void key_add_text(struct key *key, const char *text); /* may be NULL */
void key_add_number(struct key *key, double number);

/* A JSON value by its meaning: the order of members, spacing, null members, and whether a number
 * stands in quotes make no difference. */
void key_add_json(struct key *key, const cJSON *node);

/* The same for an object in two steps, of which the long first one needs no `key` yet. */
struct key key_of_members(const cJSON *object);
void key_add_members(struct key *key, struct key members);

void key_to_text(const struct key *key, char text[KEY_TEXT_SIZE]);

/* The first 64 bits of a key in that form, which tell the keys of one warehouse apart. */
uint64_t key_number(const char text[KEY_TEXT_SIZE]);

#endif
