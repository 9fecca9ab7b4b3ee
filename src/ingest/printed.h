/* Printed text, wherever it was saved: in a log, a Markdown page, a notebook or a JSON string. */
#ifndef BENCHDB_INGEST_PRINTED_H
#define BENCHDB_INGEST_PRINTED_H

#include "importers/kit/importer.h"

/* Searches the whole input for the importers' markers, and gives its lines to those that were
 * found. With `in_json`, the text is that of its strings. Returns the first that took the file, or
 * NULL. It leaves the input anywhere. */
const struct importer *printed_read(struct reading *reading, struct input *input, bool in_json);

#endif
