/* The labels that a file's place gives its runs: its path, the user's patterns, labels and aliases.
 */
#ifndef BENCHDB_INGEST_NAMING_H
#define BENCHDB_INGEST_NAMING_H

#include "ingest/plan.h"

/* Whether a file has to be read for its labels, even if it hasn't changed. */
bool naming_is_due(const struct plan *plan, const struct task *task);

/* Drops the tasks that --exclude leaves out, and marks those that a benchdb.yaml does, unless the
 * user has named their files. */
void naming_exclude(struct plan *plan);

/* For the finished runs of a file. Safe on any thread. */
void naming_apply(const struct plan *plan, const struct task *task, struct reading *reading);

/* Notes which pattern a file with runs matches. Only the writer calls it. */
void naming_count(struct plan *plan, const struct task *task);

/* Tells of the patterns that matched nothing or gave impossible values, and of the files that look
 * like a benchdb.yaml but are none. */
void naming_report(struct plan *plan);

/* Points into an absolute path, past the imported folder that holds it, or else the working folder.
 */
const char *naming_relative(const struct plan *plan, const char *path);

#endif
