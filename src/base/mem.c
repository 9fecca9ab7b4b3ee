#include "base/mem.h"

#include <cjson/cJSON.h>
#include <stdint.h>
#include <string.h>

static void (*on_exhausted)(void);

void *mem_check(void *block) {
    if (block) {
        return block;
    }
    if (on_exhausted) {
        on_exhausted();
    }
    abort();
}

static void *allocate(size_t size) {
    return mem_check(malloc(size ? size : 1));
}

void mem_init(void (*exhausted)(void)) {
    on_exhausted = exhausted;
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = free});
}

void (*mem_on_many)(void);

void mem_expect(size_t count) {
    enum { MANY = 4096 };
    if (count >= MANY && mem_on_many) {
        mem_on_many();
    }
}

void *mem_zeroed(size_t count, size_t size) {
    return mem_check(calloc(count ? count : 1, size));
}

void *mem_resize(void *block, size_t count, size_t size) {
    return mem_check(reallocarray(block, count ? count : 1, size));
}

void *mem_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity) {
        return items;
    }
    size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
    *capacity = needed > doubled ? needed : doubled;
    return mem_resize(items, *capacity, size);
}

char *mem_strndup(const char *string, size_t length) {
    return mem_check(strndup(string, length));
}

char *mem_strdup(const char *string) {
    return string ? mem_check(strdup(string)) : NULL;
}
