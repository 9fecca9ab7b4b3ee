/* Which imported folder each file belongs to. Labels come from that folder's own name and what lies
 * below it, wherever the command was typed. A folder that lies below one imported earlier counts as
 * a part of that one, so that a study's files are labelled alike however they arrive. */
#ifndef BENCHDB_INGEST_ROOTS_H
#define BENCHDB_INGEST_ROOTS_H

#include "ingest/plan.h"

/* Sets each task's root. The tasks must have their `seen`. `store` may be NULL. */
void roots_assign(struct plan *plan, struct store *store);

/* Notes the folders that were named. */
void roots_store(const struct plan *plan, struct store *store);

/* Points into the task's absolute path, at the part that labels may come from. */
const char *roots_place(const struct task *task, const char *path);

void roots_free(struct plan *plan);

#endif
