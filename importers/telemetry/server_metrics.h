/* The server's own metrics during a run, in a file beside its result. */
#ifndef BENCHDB_IMPORTERS_TELEMETRY_SERVER_METRICS_H
#define BENCHDB_IMPORTERS_TELEMETRY_SERVER_METRICS_H

#include "importers/kit/importer.h"

/* Adds them to the run, if there are any. */
void server_metrics_read_beside(struct reading *reading, struct run *run);

#endif
