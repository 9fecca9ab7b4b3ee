/* The files of schema/, sql/ and web/, which tools/embed builds into the program. */
#ifndef BENCHDB_BASE_EMBEDDED_H
#define BENCHDB_BASE_EMBEDDED_H

#include "base/error.h"

struct embedded {
    const char *path; /* from the root of the source tree */
    const char *text;
};

/* All but the objects below, in the order of their paths. Ends with {0}. */
extern const struct embedded embedded_files[];

/* The text of the file with that path; NULL if there is none. */
PRINTF_LIKE(1, 2) const char *embedded_text(const char *format, ...);

/* The first file below `folder`, which ends in a slash, that comes after `previous`; or NULL. Start
 * with a `previous` of NULL. */
const struct embedded *embedded_next(const char *folder, const struct embedded *previous);

struct sql_piece {
    const char *premise; /* a table; while it is empty, NULL will do for the text. NULL for none */
    const char *text;
};

/* One statement of sql/internal or sql/views. */
struct sql_object {
    const char *type; /* as in sqlite_master */
    const char *name;
    const char *sql; /* as it is stored, for any SQLite, without its semicolon */
    /* What follows the name, for benchdb's own connection. Ends with a NULL text. */
    const struct sql_piece *native;
};

/* Ends with {0}. */
extern const struct sql_object sql_objects[];

#endif
