/* What a further record of a stored run, or another reading of one, changes in its evidence. */
#ifndef BENCHDB_STORE_WRITE_CLAIMS_H
#define BENCHDB_STORE_WRITE_CLAIMS_H

#include "store/write/import.h"

struct joining {
    bool leads;      /* the record's figures win */
    bool takes_over; /* it leads, and didn't before */
    bool replaces;   /* it leaves nothing of its earlier reading */
    bool is_new_record;
};

/* The caller then writes the run's row again. */
void db_join_evidence(struct store *store, int64_t run_id, const struct source *source,
                      const struct run *run, struct joining how);

#endif
