/* Why something failed. Functions that can fail return false or NULL and fill one of these; only
 * src/cli prints it. The first error wins, so a caller's clean-up can't hide the cause. */
#ifndef BENCHDB_BASE_ERROR_H
#define BENCHDB_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

struct error {
    long line; /* in the file being read, from 1; 0 if none applies */
    char message[1024];
};

PRINTF_LIKE(3, 4) void error_set(struct error *error, long line, const char *format, ...);

/* Both yield false, for `return FAIL(...)`. */
#define FAIL(error, ...) (error_set(error, 0, __VA_ARGS__), (bool)false)
#define FAIL_AT(error, line, ...) (error_set(error, line, __VA_ARGS__), (bool)false)

bool error_is_set(const struct error *error);

/* Turns the message into `path:line: cause`, or `path: cause` without a line. */
void error_locate(struct error *error, const char *path);

#endif
