/* Orders for sorting. Each returns less than 0, 0, or more than 0, and puts the unknown first. */
#ifndef BENCHDB_BASE_ORDER_H
#define BENCHDB_BASE_ORDER_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* As people sort: tp2 comes before tp16. */
static inline int order_texts(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : !b - !a;
}

static inline int order_numbers(double a, double b) {
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : ORDER(a, b);
}

/* qsort() for a long list that is mostly in order already, or empty. */
static inline void order_items(void *items, size_t count, size_t size,
                               int (*order)(const void *, const void *)) {
    for (size_t i = 1; i < count; i++) {
        if (order((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
            qsort(items, count, size, order);
            return;
        }
    }
}

#endif
