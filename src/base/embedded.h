/* The files of schema/, sql/ and web/, which cmake/embed.cmake builds into the program. */
#ifndef BENCHDB_BASE_EMBEDDED_H
#define BENCHDB_BASE_EMBEDDED_H

#include "base/error.h"

struct embedded {
    const char *path; /* from the root of the source tree */
    const char *text;
};

/* In the order of their paths. Ends with {0}. */
extern const struct embedded embedded_files[];

/* The text of the file with that path; NULL if there is none. */
PRINTF_LIKE(1, 2) const char *embedded_text(const char *format, ...);

/* The first file below `folder`, which ends in a slash, that comes after `previous`; or NULL. Start
 * with a `previous` of NULL. */
const struct embedded *embedded_next(const char *folder, const struct embedded *previous);

#endif
