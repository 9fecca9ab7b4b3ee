/* What the importers of aiperf's files share. */
#ifndef BENCHDB_IMPORTERS_AIPERF_AIPERF_H
#define BENCHDB_IMPORTERS_AIPERF_AIPERF_H

#include "importers/kit/importer.h"

/* Maps a summary's metrics, an object of tag to {unit, avg, p50, ...}, and adds the requests of the
 * JSONL beside the file. */
void aiperf_read_metrics(struct reading *reading, struct run *run, const cJSON *metrics);

/* The allow-listed part of `input_config`, which also holds API keys and headers. */
void aiperf_read_settings(struct reading *reading, struct run *run, const cJSON *config);

/* Adds the requests of the JSONL that belongs to the summary being read, if there is one. */
void aiperf_read_requests_beside(struct reading *reading, struct run *run);

/* Whether a summary lies beside the file under its stem and one of these space-separated endings.
 */
bool aiperf_summary_beside(const struct reading *reading, const char *endings);

/* aiperf 0.12 repeats each phase of a run in phases/<name>/. Marks such a file as skipped. */
bool aiperf_skip_phase(struct reading *reading);

/* How many ms the metric's unit is. */
double aiperf_to_ms(const cJSON *metric);

#endif
