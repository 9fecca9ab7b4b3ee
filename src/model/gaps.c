#include "model/gaps.h"

#include "base/mem.h"

#include <endian.h>
#include <string.h>
#include <zstd.h>

enum { HEADER = 9, LEVEL = 1 };
#define MOST_INTEGERS ((uint64_t)1 << 31)

/* Gaps are never negative, so this rounds; llround() would be a call for each. */
static inline uint64_t microseconds(double ms) {
    return (uint64_t)(int64_t)(ms * 1000 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
}

/* Writes each byte of the integer into its plane. Gaps nearly always fit into three. */
static inline uint64_t spread(unsigned char *place, size_t total, uint64_t integer) {
    place[0] = (unsigned char)integer;
    place[total] = (unsigned char)(integer >> 8);
    place[2 * total] = (unsigned char)(integer >> 16);
    for (size_t byte = 3; byte < sizeof integer && integer >> 8 * byte; byte++) {
        place[byte * total] = (unsigned char)(integer >> 8 * byte);
    }
    return integer;
}

struct blob gaps_pack(const size_t *counts, size_t requests, const double *gaps_ms) {
    size_t gaps = 0;
    for (size_t i = 0; i < requests; i++) {
        gaps += counts[i];
    }
    uint64_t total = 1 + requests + gaps;
    unsigned char *planes = mem_zeroed(total, sizeof(uint64_t));
    uint64_t bits = spread(planes, total, requests);
    for (size_t i = 0; i < requests; i++) {
        bits |= spread(planes + 1 + i, total, counts[i]);
    }
    for (size_t i = 0; i < gaps; i++) {
        bits |= spread(planes + 1 + requests + i, total, microseconds(gaps_ms[i]));
    }
    size_t width = 1 + (size_t)(63 - __builtin_clzll(bits | 1)) / 8;
    size_t room = HEADER + width * ZSTD_compressBound(total);
    struct blob blob = {mem_resize(NULL, room, 1), HEADER};
    blob.bytes[0] = (unsigned char)width;
    memcpy(blob.bytes + 1, &(uint64_t){htole64(total)}, sizeof(uint64_t));
    ZSTD_CCtx *context = mem_check(ZSTD_createCCtx());
    for (size_t byte = 0; byte < width; byte++) {
        size_t made = ZSTD_compressCCtx(context, blob.bytes + blob.length, room - blob.length,
                                        planes + byte * total, total, LEVEL);
        mem_check(ZSTD_isError(made) ? NULL : context); /* with enough room, only memory can fail */
        blob.length += made;
    }
    ZSTD_freeCCtx(context);
    free(planes);
    blob.bytes = mem_resize(blob.bytes, blob.length, 1);
    return blob;
}

bool gaps_unpack(const unsigned char *bytes, size_t length, struct unpacked_gaps *gaps) {
    *gaps = (struct unpacked_gaps){0};
    if (length <= HEADER || !bytes[0] || bytes[0] > 8) {
        return false;
    }
    uint64_t total;
    memcpy(&total, bytes + 1, sizeof total);
    total = le64toh(total);
    if (!total || total > MOST_INTEGERS ||
        ZSTD_getFrameContentSize(bytes + HEADER, length - HEADER) != total) {
        return false;
    }
    size_t size = total * bytes[0];
    unsigned char *planes = mem_resize(NULL, size, 1);
    uint64_t *integers = mem_zeroed(total, sizeof(uint64_t));
    bool ok = ZSTD_decompress(planes, size, bytes + HEADER, length - HEADER) == size;
    for (size_t byte = 0; ok && byte < bytes[0]; byte++) {
        for (size_t i = 0; i < total; i++) {
            integers[i] |= (uint64_t)planes[byte * total + i] << 8 * byte;
        }
    }
    free(planes);
    ok = ok && integers[0] < total;
    uint64_t left = total - 1 - integers[0];
    for (size_t i = 0; ok && i < integers[0]; i++) {
        ok = integers[1 + i] <= left;
        left -= integers[1 + i];
    }
    if (!ok || left) {
        free(integers);
        return false;
    }
    *gaps = (struct unpacked_gaps){integers, integers[0], integers + 1, integers + 1 + integers[0]};
    return true;
}
