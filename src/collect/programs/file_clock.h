/* Tells the files that a program has just written from those that an earlier attempt left. Times
 * are the file system's own, since a file server's clock may differ from this machine's. */
#ifndef BENCHDB_COLLECT_PROGRAMS_FILE_CLOCK_H
#define BENCHDB_COLLECT_PROGRAMS_FILE_CLOCK_H

#include "base/error.h"

#include <time.h>

/* Makes the folder if need be, and gives the present time there. */
bool file_clock_now(const char *folder, struct timespec *mark, struct error *error);

/* Whether the file exists, and was changed at or after the mark. */
bool file_clock_written_since(const char *path, struct timespec mark);

#endif
