/* A path pattern to start from, for files that came out as a curve each. */
#ifndef BENCHDB_LABELS_PATH_GUESS_H
#define BENCHDB_LABELS_PATH_GUESS_H

#include <stdbool.h>
#include <stddef.h>

struct lone_file {
    const char *path;   /* from the imported folder */
    const char *others; /* its labels that no path gives; files that differ in them stay apart */
    const char *x_name;
    double x; /* NaN if its record has no load */
};

struct path_guess {
    char *pattern;     /* NULL if none would join anything; the caller frees it */
    bool guesses_load; /* it takes a number for the concurrency, which no record confirms */
};

/* It never skips a word that is all that tells two files of one load apart. */
struct path_guess path_guess(const struct lone_file *files, size_t count);

#endif
