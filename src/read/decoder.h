/* A file's bytes as UTF-8: undoes gzip or zstd, then UTF-16 that starts with a BOM, and drops
 * any BOM. */
#ifndef BENCHDB_READ_DECODER_H
#define BENCHDB_READ_DECODER_H

#include "base/error.h"

#include <stddef.h>

struct decoder;

struct decoder *decoder_open(const char *path, struct error *error);

/* Up to `size` bytes. 0 at the end, and also after a fault, which then is in `fault`. */
size_t decoder_read(struct decoder *decoder, char *out, size_t size, struct error *fault);

void decoder_close(struct decoder *decoder);

#endif
