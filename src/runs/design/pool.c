#include "runs/design/pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_span(const char *text, size_t length) {
    return XXH3_64bits(text, length);
}

uint64_t hash_text(const char *text) {
    return text ? hash_span(text, strlen(text)) : 0;
}

void *pool_get(struct pool *pool, uint64_t hash, size_t size) {
    size_t place = (size_t)map_default(&pool->places, hash, (int64_t)pool->count + 1);
    pool->made = place > pool->count;
    if (pool->made) {
        pool->items = mem_reserve(pool->items, &pool->capacity, place, sizeof(void *));
        pool->items[pool->count++] = arena_zeroed(&pool->memory, 1, size);
    }
    return pool->items[place - 1];
}

void *pool_find(const struct pool *pool, uint64_t hash) {
    int64_t place = map_get(&pool->places, hash);
    return place ? pool->items[place - 1] : NULL;
}

void pool_free(struct pool *pool) {
    free(pool->items);
    map_free(&pool->places);
    arena_free(&pool->memory);
    *pool = (struct pool){0};
}

void pool_sort(struct pool *pool, int (*order)(const void *, const void *)) {
    map_free(&pool->places);
    if (pool->count > 1) {
        qsort(pool->items, pool->count, sizeof(void *), order);
    }
}

size_t group_end(void *const *items, size_t first, size_t count,
                 int (*order)(const void *, const void *)) {
    size_t end = first + 1;
    while (end < count && !order(&items[first], &items[end])) {
        end++;
    }
    return end;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size) {
    size_t bytes = count ? count * size : 1;
    return memset(arena_take(arena, bytes), 0, bytes);
}

const char *arena_copy(struct arena *arena, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    return text ? memcpy(arena_take(arena, size), text, size) : NULL;
}
