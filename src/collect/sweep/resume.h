/* Whether the result in a job's place is that job's. Each result keeps the settings that it was
 * measured with, for a later attempt to compare. */
#ifndef BENCHDB_COLLECT_SWEEP_RESUME_H
#define BENCHDB_COLLECT_SWEEP_RESUME_H

#include "collect/sweep/jobs.h"

/* Commands may hold keys, so they appear as digests. The caller deletes them. */
cJSON *job_settings(const struct job *job);

/* Where the settings of another client's result are kept. The caller frees it. */
char *job_settings_path(const struct job *job);

/* What the job's server says that it is, as far as that can be known yet. The caller deletes it. */
cJSON *job_identity(const struct job *job);

/* Reads the job's result, and marks the job as finished if that is whole. Fails if it is broken, or
 * was measured with other settings. */
bool job_resume(struct job *job, const cJSON *identity, struct error *error);

#endif
