/* Files that people's own scripts wrote: CSV, TSV, Markdown tables and JSON. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_CUSTOM_H
#define BENCHDB_IMPORTERS_CUSTOM_CUSTOM_H

#include "importers/custom/mapping.h"

extern const struct importer custom_importer;

/* Reads the file by `reading->mapping`, or without one by its names. Returns whether it took the
 * file: it then has added runs, a fault, or a reason for skipping. */
bool custom_read(struct reading *reading, struct input *input);

/* Sets `found[i]` for each of the mapping's bindings to which the file gives a usable value, and
 * adds the file's names to `names`. */
void custom_try_mapping(const char *path, const struct mapping *mapping, bool *found,
                        struct strings *names);

/* Adds an entry of `formats:` for the file, under the name `shown`. */
bool custom_suggest(const char *path, const char *shown, struct text *yaml, struct error *error);

/* For those three: loads the file's sheets and drafts their mappings. */
void custom_load(struct sheets *sheets, struct reading *reading, struct input *input);

/* Whether a header is that of runs: it has a latency, or a speed and a load or a model. */
bool custom_names_runs(const struct strings *header);

/* Whether the input starts as JSON does. */
bool custom_is_json(const struct input *input);

/* Reads the known records anywhere inside a record of no known kind, with the wrapper's plain
 * values as their labels. `find` gives a record's importer or NULL. Returns the first that it gave.
 */
const struct importer *custom_unwrap(struct reading *reading, const cJSON *record,
                                     const struct importer *(*find)(const cJSON *record));

#endif
