/* Finds the pairs of records whose figures may agree, without comparing every pair. */
#ifndef BENCHDB_RUNS_OVERLAPS_H
#define BENCHDB_RUNS_OVERLAPS_H

#include "runs/record.h"

/* A record that overlaps more records than this, of one shape, does so by chance. */
enum { MOST_OVERLAPS = 64 };

struct record_list {
    struct record **items;
    size_t count;
    size_t capacity;
};

typedef void overlap_found(void *context, struct record *sought, struct record *found);

/* Calls `found` for each record of `sought` with each other record of `among` that shares a time or
 * a rate with it, and overlaps it in the finest few that they share. The lists may have records in
 * common. */
void overlaps_find(struct record_list sought, struct record_list among, overlap_found *found,
                   void *context);

#endif
