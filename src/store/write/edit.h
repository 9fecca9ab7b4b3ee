/* Changes to runs that are stored. All of them happen between store_begin() and store_commit(). */
#ifndef BENCHDB_STORE_WRITE_EDIT_H
#define BENCHDB_STORE_WRITE_EDIT_H

#include "model/evidence.h"
#include "store/query/query.h"

struct run_ids {
    int64_t *items; /* the caller frees them */
    size_t count;
};

/* Superseded runs are selected too. */
struct run_ids store_select_runs(struct store *store, const struct selection *selection);

/* Drops what the user has said about the `unset` keys, then adds `labels`. Returns how many runs
 * that changed. */
size_t store_label(struct store *store, struct run_ids runs, const struct evidence *labels,
                   const struct strings *unset);

/* Deletes the runs, with their requests and GPU logs, and remembers to keep them away. */
void store_remove(struct store *store, struct run_ids runs);

struct merge_counts {
    size_t added;
    size_t known;
    size_t removed; /* stayed away */
};

/* Adds the runs, GPU logs, environments and prices of `other`, which is only read. */
void store_merge(struct store *store, struct store *other, struct merge_counts *counts);

#endif
