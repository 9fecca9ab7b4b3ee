/* One figure of the points, laid out in rows and columns. A cell is one point, never an average. */
#ifndef BENCHDB_ANALYSIS_PIVOT_H
#define BENCHDB_ANALYSIS_PIVOT_H

#include "model/rows.h"

struct pivot_request {
    const char *value;    /* a numeric column */
    const char *rows;     /* comma-separated columns, or keys of variant */
    const char *cols;     /* likewise */
    const char *baseline; /* the heading of a column; NULL for no ratios */
};

struct pivot {
    struct rows rows; /* the labels of each row, then its values, then its ratios */
    size_t label_count;
    size_t value_count;
    char *x_name; /* what x counts, if that is the same for all points */
    struct strings notes;
};

/* Of the columns of sql/queries/named_points.sql, those that the request needs, comma-separated.
 * Fails for a value that isn't among them. The caller frees the result. */
char *pivot_columns(const struct pivot_request *request, const struct strings *known,
                    struct error *error);

/* `points` has those columns. Every fault is one of the request. The caller frees the result either
 * way. */
bool pivot_make(const struct rows *points, const struct pivot_request *request, struct pivot *pivot,
                struct error *error);
void pivot_free(struct pivot *pivot);

#endif
