/* Follows each set-up, workload and load through time, and finds the lasting changes. */
#ifndef BENCHDB_ANALYSIS_HISTORY_H
#define BENCHDB_ANALYSIS_HISTORY_H

#include "model/columns.h"
#include "store/query/query.h"

struct history {
    struct rows changes;
    struct rows change_tracks;  /* track: a row for each of the changes */
    struct rows members;        /* point_id, track: the points of each track that is followed */
    struct strings regressions; /* a line for each metric that trips the gate */
    size_t tracks;              /* loads of one set-up and workload that have dated runs */
    size_t followed;            /* those with enough runs in time for a change to show */
    size_t undated;             /* runs */
};

/* `metrics` is NULL for the usual ones, and `fail_over_pct` NaN for no gate. The caller frees the
 * history either way. */
bool history_read(struct store *store, const struct column_list *metrics, double fail_over_pct,
                  struct history *history, struct error *error);
void history_free(struct history *history);

#endif
