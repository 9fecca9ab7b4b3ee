/* What all the importers declare, taken together. Safe on any thread. */
#ifndef BENCHDB_IMPORTERS_KIT_CATALOG_H
#define BENCHDB_IMPORTERS_KIT_CATALOG_H

#include "importers/kit/importer.h"

const struct special_keys *catalog_special_keys(void);

/* What the files of one run have in common: c8-s1 for c8-s1.jsonl and c8-s1.gpu.csv, and
 * profile_export for aiperf's. The caller frees it. */
char *catalog_set_of(const char *file_name);

/* Whether a part of a finished run's path is a name that its tool always gives. */
bool catalog_is_fixed_name(const struct run *run, const char *part, bool is_stem);

/* The kinds of sidecar, the farthest first. Ends with NULL. */
const struct sidecar_kind *const *catalog_sidecars(void);

/* The kind of sidecar that a file of this name is, or NULL. `prefix`, if given, gets the length of
 * what stands before the kind's own name. */
const struct sidecar_kind *catalog_sidecar_named(const char *file_name, size_t *prefix);

#endif
