/* Memory for many small things that are all released together. */
#ifndef BENCHDB_BASE_ARENA_H
#define BENCHDB_BASE_ARENA_H

#include <stddef.h>

/* Starts as {0}. */
struct arena {
    struct arena_block *blocks; /* the newest first */
    char *next;
    size_t left;
};

__attribute__((returns_nonnull)) void *arena_take_new_block(struct arena *arena, size_t size);

/* Aligned for a pointer or a double, and not zeroed. */
static inline void *arena_take(struct arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size > arena->left) {
        return arena_take_new_block(arena, size);
    }
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

/* Releases all that was taken, and keeps a little of the memory for use again. */
void arena_clear(struct arena *arena);
void arena_free(struct arena *arena);

#endif
