/* From the worked-out runs to their rows. A run's figures and its labels are each written only if
 * they differ from what was written last, so a figure edited in the shell outlasts a new label. */
#ifndef BENCHDB_STORE_WRITE_RUN_ROWS_H
#define BENCHDB_STORE_WRITE_RUN_ROWS_H

#include "store/write/ledger.h"

/* Returns how many runs became superseded. */
size_t run_rows_write(struct ledger *ledger);

/* Adds what benchdb_runs.claims holds for this evidence. */
void run_rows_add_claims(struct text *json, const struct evidence *claims);

#endif
