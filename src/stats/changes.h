/* Finds where a series of noisy values moved to a new level and stayed there. */
#ifndef BENCHDB_STATS_CHANGES_H
#define BENCHDB_STATS_CHANGES_H

#include <stddef.h>

/* A level lasts for at least this many values. One or two that stand apart are passed over. */
enum { CHANGES_LEAST_RUN = 3 };

struct changes {
    struct change {
        size_t index;   /* of the first value at the new level */
        double p_value; /* times the number of places where a change was looked for */
    } * items;          /* in order; the caller frees them */
    size_t count;
    size_t capacity;
};

/* The changes with a p-value under `alpha`. The noise is taken to be at least `least_noise`. */
struct changes changes_find(const double *values, size_t count, double alpha, double least_noise);

#endif
