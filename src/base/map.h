/* A hash table from 64-bit keys to 64-bit values, such as ids or places in a list. */
#ifndef BENCHDB_BASE_MAP_H
#define BENCHDB_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. The value 0 means that a key is absent. */
struct map {
    struct map_entry {
        uint64_t key;
        int64_t value;
    } * entries;
    size_t count;
    size_t capacity;
};

int64_t map_get(const struct map *map, uint64_t key);

/* Where the key's value is or belongs. It stays valid until the next call of this function. */
int64_t *map_at(struct map *map, uint64_t key);

/* The key's value, which becomes `value` if it had none. */
int64_t map_default(struct map *map, uint64_t key, int64_t value);

void map_free(struct map *map);

#endif
