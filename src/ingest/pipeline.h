/* Reads the plan's files on threads, and hands each outcome over in the plan's order, so that ids
 * and messages never depend on timing. */
#ifndef BENCHDB_INGEST_PIPELINE_H
#define BENCHDB_INGEST_PIPELINE_H

#include "ingest/plan.h"

struct outcome {
    char *path;
    const struct importer *importer; /* NULL if the format is unknown */
    struct reading reading;          /* its runs are finished and labelled */
    size_t bulk_bytes;               /* of its requests, gaps and samples, roughly */
};

void outcome_free(struct outcome *outcome);

/* Starts to read the tasks that are not marked as unchanged. */
struct pipeline *pipeline_start(struct plan *plan);

/* Calls `write` on this thread for every task, until it returns false. An unchanged task has no
 * outcome. `write` may take one over, by setting the task's to NULL. */
void pipeline_run(struct pipeline *pipeline, bool (*write)(void *context, struct task *task),
                  void *context);

/* Waits for its threads, and frees it with the outcomes that are left. It may be NULL. */
void pipeline_stop(struct pipeline *pipeline);

#endif
