#include "base/map.h"

#include "base/mem.h"

static struct map_entry *find(const struct map *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = (size_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (map->entries[at].value && map->entries[at].key != key) {
        at = (at + 1) & mask;
    }
    return &map->entries[at];
}

int64_t map_get(const struct map *map, uint64_t key) {
    return map->capacity ? find(map, key)->value : 0;
}

static void grow(struct map *map) {
    struct map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->entries = mem_zeroed(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value) {
            *find(map, old.entries[i].key) = old.entries[i];
        }
    }
    free(old.entries);
}

int64_t *map_at(struct map *map, uint64_t key) {
    if (2 * map->count >= map->capacity) {
        grow(map);
    }
    struct map_entry *entry = find(map, key);
    map->count += !entry->value;
    entry->key = key;
    return &entry->value;
}

int64_t map_default(struct map *map, uint64_t key, int64_t value) {
    int64_t *kept = map_at(map, key);
    return *kept = *kept ? *kept : value;
}

void map_free(struct map *map) {
    free(map->entries);
    *map = (struct map){0};
}
