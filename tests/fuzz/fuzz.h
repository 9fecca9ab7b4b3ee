/* What the fuzz targets share. Each is a libFuzzer entry point, and aborts when a rule is broken.
 */
#ifndef BENCHDB_TESTS_FUZZ_H
#define BENCHDB_TESTS_FUZZ_H

#include "base/mem.h"
#include "base/text.h"
#include "importers/kit/reading.h"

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

/* Finishes the runs, none of which may have a negative or infinite figure. */
static inline void require_sound_runs(const struct reading *reading) {
    for (size_t i = 0; i < reading->runs.count; i++) {
        run_finish(reading->runs.items[i]);
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            double number = run_number(reading->runs.items[i], column);
            require(!(number < 0) && !isinf(number));
        }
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
