/* Reading one file: telling its format from its content, and running that importer. */
#ifndef BENCHDB_INGEST_RECOGNIZE_H
#define BENCHDB_INGEST_RECOGNIZE_H

#include "importers/kit/importer.h"

/* Fills `reading`, whose path and options are set. Returns NULL for a file of no known format; that
 * is a fault only if its name promised JSON and it is broken. A `named` file is searched further.
 */
const struct importer *recognize_and_read(struct reading *reading, bool named);

#endif
