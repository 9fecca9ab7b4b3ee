/* Things that are made once for each hash, and kept in the order in which they were made. Equal
 * 64-bit hashes stand for equal things throughout the design. */
#ifndef BENCHDB_RUNS_DESIGN_POOL_H
#define BENCHDB_RUNS_DESIGN_POOL_H

#include "base/arena.h"
#include "base/map.h"
#include "base/mem.h"

#include <math.h>
#include <stdbool.h>

/* Order matters. */
static inline uint64_t mix(uint64_t a, uint64_t b) {
    a = (a ^ (b + 0x9E3779B97F4A7C15U + (a << 6) + (a >> 2))) * 0xFF51AFD7ED558CCDU;
    a = (a ^ a >> 32) * 0xC4CEB9FE1A85EC53U;
    return a ^ a >> 29;
}

static inline uint64_t hash_number(double number) {
    uint64_t bits = 1;
    if (!isnan(number)) {
        memcpy(&bits, &number, sizeof bits);
    }
    return bits;
}

uint64_t hash_span(const char *text, size_t length);

/* 0 for NULL. */
uint64_t hash_text(const char *text);

/* Starts as {0}. */
struct pool {
    void **items;
    size_t count;
    size_t capacity;
    struct map places;
    struct arena memory;
    bool made; /* the last pool_get() made its thing */
};

/* The thing of that hash, which starts zeroed. It lives as long as the pool. */
__attribute__((returns_nonnull)) void *pool_get(struct pool *pool, uint64_t hash, size_t size);

/* NULL if there is none. */
void *pool_find(const struct pool *pool, uint64_t hash);

/* Leaves the pool as it starts. */
void pool_free(struct pool *pool);

/* Sorts the items, after which none can be looked up. `order` gets pointers to the pointers. */
void pool_sort(struct pool *pool, int (*order)(const void *, const void *));

/* The end of the sorted items that `order` holds equal to the one at `first`. */
size_t group_end(void *const *items, size_t first, size_t count,
                 int (*order)(const void *, const void *));

/* Notes a value under a key, and says whether an earlier one there was another. */
static inline bool map_differs(struct map *map, uint64_t key, uint64_t value) {
    int64_t kept = (int64_t)(mix(value, 0) | 1);
    return map_default(map, key, kept) != kept;
}

__attribute__((returns_nonnull)) void *arena_zeroed(struct arena *arena, size_t count, size_t size);

/* NULL gives NULL. */
const char *arena_copy(struct arena *arena, const char *text);

#endif
