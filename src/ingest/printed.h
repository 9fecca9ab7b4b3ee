/* Finds what tools have printed in a text file, and hands its lines to their importers. */
#ifndef BENCHDB_INGEST_PRINTED_H
#define BENCHDB_INGEST_PRINTED_H

#include "importers/kit/importer.h"

/* Returns the importer that read the text, or NULL. `input` is at the start of the file. */
const struct importer *printed_read(struct reading *reading, struct input *input);

#endif
