/* Worked-out runs as a virtual table, so that SQL can read them before they are stored. */
#ifndef BENCHDB_STORE_WRITE_RUN_TABLE_H
#define BENCHDB_STORE_WRITE_RUN_TABLE_H

#include "store/write/run_cells.h"

/* Puts the rows in the table's order, in which those of a curve lie together. */
void run_table_sort(struct run_rows *rows);

/* Makes it as temp.runs, which hides the stored table from TEMP views. The rows must be sorted, and
 * outlive the store. */
void run_table_create(struct store *store, struct run_rows *rows);

#endif
