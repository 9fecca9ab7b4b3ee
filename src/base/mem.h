/* Allocation that is checked in one place. None of these returns NULL: when memory runs out, the
 * handler given to mem_init() ends the process, and SQLite's journal undoes any open transaction.
 * Everything returned is released with free(). */
#ifndef BENCHDB_BASE_MEM_H
#define BENCHDB_BASE_MEM_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Appends a zeroed element to a `{items, count, capacity}` list and yields a pointer to it. */
#define LIST_PUSH(list)                                                                            \
    ((list)->items = mem_push((list)->items, &(list)->count, &(list)->capacity,                    \
                              sizeof(__typeof__(*(list)->items))),                                 \
     &(list)->items[(list)->count - 1])

/* Routes cJSON's allocations through here too. `exhausted` must not return. */
void mem_init(void (*exhausted)(void));

/* Passes on what a library allocated; NULL counts as exhaustion. */
__attribute__((returns_nonnull)) void *mem_check(void *block);

/* Says that so many runs may be in memory at once. If they are many it calls the hook, which
 * may tune the allocator. */
void mem_expect(size_t count);
extern void (*mem_on_many)(void);

__attribute__((returns_nonnull)) void *mem_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *mem_resize(void *block, size_t count, size_t size);

/* Makes room for `needed` elements, at least doubling when it has to grow. */
__attribute__((returns_nonnull)) void *mem_reserve(void *items, size_t *capacity, size_t needed,
                                                   size_t size);

static inline void *mem_push(void *items, size_t *count, size_t *capacity, size_t size) {
    char *grown =
        items && *count < *capacity ? items : mem_reserve(items, capacity, *count + 1, size);
    memset(grown + (*count)++ * size, 0, size);
    return grown;
}

__attribute__((returns_nonnull)) char *mem_strndup(const char *string, size_t length);

/* NULL gives NULL. */
char *mem_strdup(const char *string);

#endif
