/* Where stored runs came from. */
#ifndef BENCHDB_STORE_QUERY_FILES_H
#define BENCHDB_STORE_QUERY_FILES_H

#include "store/write/edit.h"

/* The files that hold any of the runs or their GPU logs, each once and in order. The caller frees
 * them. */
struct strings store_files_of_runs(struct store *store, struct run_ids runs);

#endif
