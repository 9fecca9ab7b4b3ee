/* cmocka with the headers that it needs first, and seeded random numbers for the property tests. */
#ifndef BENCHDB_TESTS_UNIT_H
#define BENCHDB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/mem.h"

static inline uint64_t random_bits(void) {
    static uint64_t state = 88172645463325252U;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static inline size_t random_below(size_t limit) {
    return (size_t)(random_bits() >> 11) % limit;
}

/* From 0 up to 1. */
static inline double random_share(void) {
    return (double)(random_bits() >> 11) / 9007199254740992.0;
}

#endif
