/* The files in archives, which are held in memory and have paths as if each archive were a folder:
 * /lab/march.zip/h100/c8.json. Archives are opened on one thread, before others look members up. */
#ifndef BENCHDB_READ_MEMBERS_H
#define BENCHDB_READ_MEMBERS_H

#include "base/text.h"

#include <sys/stat.h>

struct member {
    char *path;
    char *bytes; /* as in the archive, or packed with zstd; NULL for a folder */
    size_t size;
    int64_t time;
    struct strings names; /* in a folder */
};

/* By its suffix. */
bool name_is_archive(const char *name);

/* Returns whether its path is now that of a folder. Unless it was `named`, its first files must
 * show a sign of a result; without one there is no error. The error doesn't name the path. */
bool archive_open(const char *path, bool named, struct error *error);

/* NULL for a path that is no member. */
const struct member *member_find(const char *path);

/* stat(), which also knows the members. */
bool member_stat(const char *path, struct stat *status);

/* Forgets all archives. */
void members_free(void);

#endif
