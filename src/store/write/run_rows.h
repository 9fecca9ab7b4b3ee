/* From the worked-out runs to their rows. A run's figures and its labels are each written only if
 * they differ from what was written last, so a figure edited in the shell outlasts a new label. */
#ifndef BENCHDB_STORE_WRITE_RUN_ROWS_H
#define BENCHDB_STORE_WRITE_RUN_ROWS_H

#include "store/write/ledger.h"

/* Returns how many runs became superseded. */
size_t run_rows_write(struct ledger *ledger);

/* Writes the run's row of benchdb_runs. */
void run_rows_put_claims(struct store *store, const struct stored_run *run,
                         const struct evidence *claims);

#endif
