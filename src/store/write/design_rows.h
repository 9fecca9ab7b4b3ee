/* The tables that hold what the design says beyond each run's labels. */
#ifndef BENCHDB_STORE_WRITE_DESIGN_ROWS_H
#define BENCHDB_STORE_WRITE_DESIGN_ROWS_H

#include "runs/design.h"
#include "store/db.h"

/* Replaces their rows. The curves must have their ids. */
void design_rows_write(struct store *store, const struct design *design);

#endif
