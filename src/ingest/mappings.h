/* Which of the user's `formats:` applies to each file, and whether it fits. */
#ifndef BENCHDB_INGEST_MAPPINGS_H
#define BENCHDB_INGEST_MAPPINGS_H

#include "ingest/plan.h"

/* Gives each task the first mapping of the nearest benchdb.yaml that matches it. It reads files
 * until every mapped name has been seen, and fails, with the line, on one that no file has. */
bool mappings_assign(struct plan *plan, struct error *error);

#endif
