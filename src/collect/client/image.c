#include "collect/client/image.h"

#include "base/mem.h"
#include "collect/client/random.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>
#include <zlib.h>

enum { PALETTE_BYTES = 256 * 3 };

static bool take_side(const char **at, uint32_t *side) {
    char *end = NULL;
    unsigned long pixels = isdigit((unsigned char)**at) ? strtoul(*at, &end, 10) : 0;
    *at = end;
    *side = (uint32_t)pixels;
    return pixels >= 1 && pixels <= IMAGE_LONGEST_SIDE;
}

bool image_size_parse(const char *text, struct image_size *size) {
    return take_side(&text, &size->width) && tolower((unsigned char)*text++) == 'x' &&
           take_side(&text, &size->height) && !*text;
}

static void add_word(struct text *png, uint32_t word) {
    word = htonl(word);
    text_append(png, (const char *)&word, sizeof word);
}

static void add_chunk(struct text *png, const char *type, const void *bytes, size_t length) {
    add_word(png, (uint32_t)length);
    size_t start = png->length;
    text_add(png, type);
    text_append(png, bytes, length);
    add_word(png, (uint32_t)crc32_z(0, (const Bytef *)png->data + start, png->length - start));
}

/* The caller frees them. */
static unsigned char *random_bytes(size_t count, uint64_t *random) {
    size_t words = count / sizeof *random + 1;
    uint64_t *bytes = mem_resize(NULL, words, sizeof *bytes);
    for (size_t i = 0; i < words; i++) {
        bytes[i] = random_next(random);
    }
    return (unsigned char *)bytes;
}

static void add_pixels(struct text *png, struct image_size size, uint64_t *random) {
    size_t stride = (size_t)size.width + 1;
    size_t length = stride * size.height;
    unsigned char *rows = random_bytes(length, random);
    for (size_t at = 0; at < length; at += stride) {
        rows[at] = 0; /* the row has no filter */
    }
    uLongf packed_length = compressBound(length);
    Bytef *packed = mem_resize(NULL, packed_length, 1);
    /* With that much room, it can only lack memory. */
    mem_check(compress2(packed, &packed_length, rows, length, Z_NO_COMPRESSION) == Z_OK ? packed
                                                                                        : NULL);
    add_chunk(png, "IDAT", packed, packed_length);
    free(packed);
    free(rows);
}

static void add_base64(struct text *out, const struct text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = mem_resize(NULL, bytes->length / 3 + 1, 4);
    size_t length = 0;
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t left = bytes->length - at;
        const unsigned char *from = (const unsigned char *)bytes->data + at; /* a NUL ends them */
        unsigned bits =
            (unsigned)from[0] << 16 | (unsigned)from[1] << 8 | (left > 2 ? from[2] : 0U);
        text[length++] = digits[bits >> 18];
        text[length++] = digits[bits >> 12 & 63];
        text[length++] = left > 1 ? digits[bits >> 6 & 63] : '=';
        text[length++] = left > 2 ? digits[bits & 63] : '=';
    }
    text_append(out, text, length);
    free(text);
}

void image_add_url(struct text *out, struct image_size size, uint64_t key) {
    uint64_t random = random_next(&key);
    struct text header = {0};
    add_word(&header, size.width);
    add_word(&header, size.height);
    text_append(&header, "\x08\x03\0\0\0", 5); /* 8 bits that pick from a palette; not interlaced */
    unsigned char *palette = random_bytes(PALETTE_BYTES, &random);
    struct text png = {0};
    text_add(&png, "\x89PNG\r\n\x1A\n");
    add_chunk(&png, "IHDR", header.data, header.length);
    add_chunk(&png, "PLTE", palette, PALETTE_BYTES);
    add_pixels(&png, size, &random);
    add_chunk(&png, "IEND", "", 0);
    text_add(out, "data:image/png;base64,");
    add_base64(out, &png);
    text_free(&png);
    text_free(&header);
    free(palette);
}
