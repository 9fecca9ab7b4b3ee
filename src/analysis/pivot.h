/* Figures of the points, laid out in rows and columns. A cell is one point, never an average. */
#ifndef BENCHDB_ANALYSIS_PIVOT_H
#define BENCHDB_ANALYSIS_PIVOT_H

#include "store/query/query.h"

struct pivot_request {
    struct strings figures; /* with several, the first label of a row is `figure` */
    const char *rows;       /* comma-separated columns, or keys of variant; NULL for pivot_axis() */
    const char *cols;       /* likewise, but never NULL */
    const char *baseline;   /* the heading of a column; NULL for no ratios */
};

struct pivot {
    struct rows rows; /* the labels of each row, then its values, then its ratios */
    size_t label_count;
    size_t value_count;
    const char *only_figure; /* of the request; NULL if it has several */
    char *x_name;            /* what x counts, if that is the same for all points */
    struct strings notes;
};

/* What to show if nothing is named. A failure shows in the store. */
struct strings pivot_usual_figures(struct store *store);

/* Fails for a name that is no figure, with the list of those that are. */
bool pivot_check(struct store *store, const struct pivot_request *request, struct error *error);

/* The points, with the columns that the request needs. Call it once for a store. */
bool pivot_read(struct store *store, const struct pivot_request *request, struct rows *points,
                struct error *error);

/* What varies: "x" if most points share their curve with another load, else "depth" or
 * "input_length" if a set-up was measured at several; else "x" again. */
const char *pivot_axis(const struct rows *points);

/* The same, of the selected points. A failure shows in the store. */
const char *pivot_axis_of(struct store *store);

/* Every fault is one of the request. The caller frees the result either
 * way. */
bool pivot_make(const struct rows *points, const struct pivot_request *request, struct pivot *pivot,
                struct error *error);

/* The figure of a row. */
const char *pivot_figure(const struct pivot *pivot, size_t row);

/* Whether that value of the row is the best of several. */
bool pivot_is_winner(const struct pivot *pivot, size_t row, size_t value);

/* Appends a row for each figure, with the geometric means over those of its rows that have all
 * values, if there are two. */
void pivot_add_means(struct pivot *pivot);
void pivot_free(struct pivot *pivot);

#endif
