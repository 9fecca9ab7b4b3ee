/* Paths, folders, and output that appears whole or not at all. Returned strings are the caller's.
 */
#ifndef BENCHDB_BASE_FILES_H
#define BENCHDB_BASE_FILES_H

#include "base/error.h"

#include <stdio.h>

char *path_join(const char *folder, const char *name);

/* Points into `path`, after its last slash. */
const char *path_name(const char *path);
char *path_folder(const char *path);

/* Without `.`, `..` or doubled slashes. Links are resolved only where `..` makes that necessary.
 * NULL, with errno set, on failure. */
char *path_absolute(const char *path);

/* Points into `path`, past `folder/`, if it lies below that folder; else it is `path` itself. */
const char *path_below(const char *path, const char *folder);

/* False if either doesn't exist. */
bool files_are_same(const char *a, const char *b);

/* Like `mkdir -p`. */
bool files_make_folders(const char *path, struct error *error);

struct output {
    FILE *stream;
    char *path;      /* NULL for standard output */
    char *temporary; /* NULL when `stream` writes in place: a device or a pipe */
};

/* Opens a hidden file beside `path`. NULL or "-" means standard output. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Checks every write so far, syncs, and renames the file into place. Releases `output`. */
bool output_commit(struct output *output, struct error *error);

/* Leaves whatever was at the path as it was. Releases `output`. */
void output_discard(struct output *output);

/* All three steps, for content that is already in memory. */
bool output_write(const char *path, const char *content, size_t length, struct error *error);

#endif
