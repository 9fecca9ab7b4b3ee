/* Orders for sorting. Each returns less than 0, 0, or more than 0, and puts the unknown first. */
#ifndef BENCHDB_BASE_ORDER_H
#define BENCHDB_BASE_ORDER_H

#include <math.h>
#include <string.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* As people sort: tp2 comes before tp16. */
static inline int order_texts(const char *a, const char *b) {
    return a && b ? strverscmp(a, b) : !b - !a;
}

static inline int order_numbers(double a, double b) {
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : ORDER(a, b);
}

#endif
