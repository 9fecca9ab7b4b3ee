/* A run's chunk gaps as one blob, to the microsecond.
 *
 * The blob holds a list of integers: the number of requests, each request's number of gaps, and
 * then the gaps. It starts with a byte that gives their width W and eight that give their count,
 * least significant first. W zstd frames follow; frame N holds byte N of every integer. Bytes of
 * like weight compress far better together than the integers do one after the other. */
#ifndef BENCHDB_MODEL_GAPS_H
#define BENCHDB_MODEL_GAPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct blob {
    unsigned char *bytes;
    size_t length;
};

/* `counts` has an entry for each request, and they add up to the length of `gaps_ms`. The caller
 * frees the blob's bytes. */
struct blob gaps_pack(const size_t *counts, size_t requests, const double *gaps_ms);

struct unpacked_gaps {
    uint64_t *storage; /* the caller frees this */
    size_t requests;
    const uint64_t *counts;
    const uint64_t *microseconds;
};

/* False if the blob is damaged. */
bool gaps_unpack(const unsigned char *bytes, size_t length, struct unpacked_gaps *gaps);

#endif
