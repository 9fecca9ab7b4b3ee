/* What a result's path says about its run. docs/labels.md gives the rules. */
#ifndef BENCHDB_LABELS_PATH_H
#define BENCHDB_LABELS_PATH_H

#include "base/text.h"
#include "model/run.h"

/* Adds the path's evidence to a finished run. `path` is absolute, and
 * `shown` is the part of it that labels may use. */
void labels_from_path(struct run *run, const char *path, const char *shown);

/* The two halves of that. `parts` are the folders of `shown`, and last the file's stem. */
void labels_add_names(struct run *run, const struct strings *parts);
void labels_add_counts(struct run *run, const struct strings *parts);

#endif
