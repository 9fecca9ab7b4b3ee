/* Follows each set-up, workload and load through time, and finds the lasting changes. */
#ifndef BENCHDB_ANALYSIS_HISTORY_H
#define BENCHDB_ANALYSIS_HISTORY_H

#include "analysis/choices.h"
#include "store/query/query.h"

struct history {
    struct rows changes;
    struct rows change_tracks; /* track: a row for each of the changes */
    struct rows members;       /* point_id, track: the points of each track that is followed */
    struct rows
        levels; /* metric, track, name, day, value, changed: each occasion of what was watched */
    struct strings regressions; /* a line for each metric that trips the gate */
    struct strings notes;
    size_t tracks;   /* loads of one set-up and workload that have dated runs */
    size_t followed; /* those with enough runs in time for a change to show */
    size_t undated;  /* runs */
};

#define HISTORY_OWN_METRIC "success_pct"

struct history_request {
    const struct metrics *metrics; /* NULL for the usual ones */
    double fail_over_pct;          /* NaN for no gate */
    bool with_levels;
};

/* The caller frees the history either way. */
bool history_read(struct store *store, const struct history_request *request,
                  struct history *history, struct error *error);
void history_free(struct history *history);

#endif
