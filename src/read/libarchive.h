/* Archives and the rarer kinds of compression, through libarchive. It is loaded when the first such
 * file is met. Safe on any thread. */
#ifndef BENCHDB_READ_LIBARCHIVE_H
#define BENCHDB_READ_LIBARCHIVE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct packed;

/* Opens the file, or the member of an archive, at that path: as a zip or tar archive, or with
 * `is_raw` as one compressed stream, which is its only entry. The error doesn't name the path. */
struct packed *packed_open(const char *path, bool is_raw, struct error *error);

struct packed_entry {
    const char *name; /* valid until the next; "" for a folder, a link or a device */
    int64_t size;     /* as the archive states it; 0 if it doesn't */
    int64_t time;
};

/* Moves to the next entry. False at the end, and on a fault. */
bool packed_next(struct packed *packed, struct packed_entry *entry, struct error *error);

/* The entry's next bytes; 0 at its end, and on a fault. */
size_t packed_read(struct packed *packed, void *out, size_t size, struct error *error);

/* Whether it passes over an entry without unpacking it. */
bool packed_can_skip(struct packed *packed);

void packed_close(struct packed *packed);

#endif
