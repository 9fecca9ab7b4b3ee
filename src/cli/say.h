/* Messages and progress, on standard error. */
#ifndef BENCHDB_CLI_SAY_H
#define BENCHDB_CLI_SAY_H

#include "cli/args.h"

#include <stdio.h>

/* One line, as it is. Control characters in it can't reach the terminal. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);

/* "benchdb: cause". Returns EXIT_FAILED. */
enum exit_status say_failure(const struct error *error);

/* The same, with a pointer to --help. Returns EXIT_USAGE. */
enum exit_status say_misuse(const struct args *args, const struct error *error);

/* Redraws a bar, on a terminal only and at most ten times a second. The next line clears it. */
void say_progress(const char *label, size_t done, size_t total);

/* The line that points to `benchdb report checks`; nothing without warnings. */
void say_warnings(size_t warnings, size_t runs);

/* "" for 1, else "s". */
const char *say_plural(size_t count);

/* $COLUMNS, else the width of the terminal behind `stream`, else `fallback`. */
size_t say_width(FILE *stream, size_t fallback);

#endif
