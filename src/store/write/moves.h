/* Files that have moved: a file holds all that another held, and that one is gone. */
#ifndef BENCHDB_STORE_WRITE_MOVES_H
#define BENCHDB_STORE_WRITE_MOVES_H

#include "store/write/ledger.h"

/* A source that had this content, and whose file is gone; else 0. `name` is the file's, or NULL for
 * any. A source is found only while it has its `content`. */
int64_t moves_find_gone(struct ledger *ledger, int64_t content, const char *name);

/* The source that the file with these runs was before, or 0. It may have grown since, if it has
 * kept its name. */
int64_t moves_find(struct ledger *ledger, const char *path, struct run *const *runs, size_t count);

/* What is stored as `content` for a file with these runs. */
int64_t moves_content(struct run *const *runs, size_t count);

void moves_free(struct moves *moves);

#endif
