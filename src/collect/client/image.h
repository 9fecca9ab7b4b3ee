/* Made-up images: PNGs of random pixels, at a byte for each. */
#ifndef BENCHDB_COLLECT_CLIENT_IMAGE_H
#define BENCHDB_COLLECT_CLIENT_IMAGE_H

#include "base/text.h"

enum { IMAGE_LONGEST_SIDE = 8192 };

struct image_size {
    uint32_t width;
    uint32_t height;
};

/* From "640x480". */
bool image_size_parse(const char *text, struct image_size *size);

/* Adds a data: URL. One key always gives the same image, and two keys never do. */
void image_add_url(struct text *out, struct image_size size, uint64_t key);

#endif
