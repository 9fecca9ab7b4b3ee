/* A run's identity, which no label changes. Warehouses store it, so what goes into it never does.
 */
#ifndef BENCHDB_INGEST_IDENTITY_H
#define BENCHDB_INGEST_IDENTITY_H

#include "model/run.h"

/* Gives a finished run its key. `path` is absolute. */
void identity_complete(struct run *run, const char *path);

#endif
