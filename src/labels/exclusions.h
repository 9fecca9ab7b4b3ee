/* Files that the user leaves out of an import, with `exclude:` or --exclude. */
#ifndef BENCHDB_LABELS_EXCLUSIONS_H
#define BENCHDB_LABELS_EXCLUSIONS_H

#include "base/text.h"

/* Whether a glob matches the relative path or a folder of it. One without a slash, or that starts
 * with two stars and a slash, matches at any depth. */
bool globs_exclude(const struct strings *globs, const char *path);

#endif
