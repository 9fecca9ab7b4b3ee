/* The points and findings of new curves. Working them out takes longer than writing their runs,
 * so other threads do it meanwhile, each in a scratch warehouse that has nothing but those runs. */
#ifndef BENCHDB_STORE_WRITE_NEW_CURVES_H
#define BENCHDB_STORE_WRITE_NEW_CURVES_H

#include "store/write/run_cells.h"

/* Calls `write`, which must store `rows`: the current runs of curves that had none before. If they
 * are many, it then stores their figures too. Any that it leaves out, store_commit() will add. */
void new_curves_write(struct store *store, struct run_rows *rows, void (*write)(void *context),
                      void *context);

#endif
