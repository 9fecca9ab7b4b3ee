/* Rows as compact JSON, which unpack() in web/explorer/packing.js reads:
 *
 *   {"count": 3, "columns": {"x": [1, 2, null], "setup": {"texts": ["a", "b"], "at": [0, 1, -1]}}}
 *
 * A column that is NULL throughout is left out. */
#ifndef BENCHDB_REPORT_PAGE_PACKING_H
#define BENCHDB_REPORT_PAGE_PACKING_H

#include "model/rows.h"

/* The numbers of rows, in the order in which they are wanted. Starts as {0}. */
struct row_list {
    size_t *items;
    size_t count;
    size_t capacity;
};

/* `chosen` is NULL for all rows. `digits` is how many significant ones a fraction keeps, or 0 for
 * all. The ranges (_min and _max) are left out. */
void packing_write(struct text *out, const struct rows *rows, const struct row_list *chosen,
                   int digits);

#endif
