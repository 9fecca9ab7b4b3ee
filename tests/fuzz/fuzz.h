/* What the fuzz targets share. Each is a libFuzzer entry point, and aborts when a rule is broken.
 */
#ifndef BENCHDB_TESTS_FUZZ_H
#define BENCHDB_TESTS_FUZZ_H

#include "base/mem.h"
#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool rule) {
    if (!rule) {
        abort();
    }
}

/* The path of a file in memory that holds the data, until the next call. */
static inline const char *as_file(const uint8_t *data, size_t size) {
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    require(fd >= 0 && ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);
    return path;
}

#endif
