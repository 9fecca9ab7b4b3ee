/* The ways to sort a pivot's points into groups: by a column, or by a key of variant. */
#ifndef BENCHDB_ANALYSIS_PIVOT_KEYS_H
#define BENCHDB_ANALYSIS_PIVOT_KEYS_H

#include "model/rows.h"

/* A group for each point. Groups are numbered from 0, in the order of their values. */
struct partition {
    size_t *of;
    size_t groups;
};

struct pivot_key {
    char *name;
    bool of_variant;
    struct rows values;         /* one for each point */
    struct partition partition; /* made when it is first asked for */
};

struct pivot_keys {
    struct pivot_key *items;
    size_t count;
    size_t capacity;
};

/* Of those rows of `points`: a key for each column, with common_model as the model, and then for
 * each key of variant. */
struct pivot_keys pivot_keys_make(const struct rows *points, const size_t *rows, size_t count);

/* Adds the key `figure`. Point N has the figure at `places[N]`, and they sort in that order. */
void pivot_keys_add_figure(struct pivot_keys *keys, const struct strings *figures,
                           const size_t *places, size_t count);
void pivot_keys_free(struct pivot_keys *keys);

/* NULL if there is none. */
struct pivot_key *pivot_keys_find(const struct pivot_keys *keys, const char *name);

/* Numbers come by size, then text as people sort it, then the unknown. */
struct partition pivot_key_partition(struct pivot_key *key);

/* The groups of `first`, each parted by those of `second`. The caller frees `of`. */
struct partition partition_refine(struct partition first, struct partition second, size_t count);

#endif
