/* Sorts runs into tracks: one load of one set-up and workload, through time. */
#ifndef BENCHDB_ANALYSIS_HISTORY_TRACKS_H
#define BENCHDB_ANALYSIS_HISTORY_TRACKS_H

#include "model/rows.h"
#include "stats/changes.h"

enum { ENOUGH_OCCASIONS = 2 * CHANGES_LEAST_RUN }; /* for a change to show */

/* A dated run. */
struct entry {
    size_t track;
    double day;
    size_t point; /* its rows */
    size_t run;
};

/* The runs of one point that were made together. They share their luck, so they count once. */
struct occasion {
    const struct entry *first;
    size_t count;
};

/* One load of one set-up and workload, whatever its commit and version, and through a change of
 * settings. */
struct track {
    struct occasion *items;
    size_t count;
    size_t capacity;
};

struct tracks {
    struct track *items;
    size_t count;
    size_t capacity;
    struct entry *entries; /* of all tracks, each in the order of time */
    size_t dated;
};

/* `points` are of sql/queries/history_points.sql, by point_id, and `runs` have point_id and day. */
struct tracks tracks_make(const struct rows *points, const struct rows *runs);
void tracks_free(struct tracks *tracks);

/* Adds a label without the point's commit and version, which often name a folder too. */
void tracks_add_timeless(struct text *out, const char *label, const struct rows *points,
                         size_t point);

#endif
