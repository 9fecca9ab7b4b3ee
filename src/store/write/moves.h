/* Files that have moved: a file holds all that another held, and that one is gone. */
#ifndef BENCHDB_STORE_WRITE_MOVES_H
#define BENCHDB_STORE_WRITE_MOVES_H

#include "store/write/import.h"
#include "store/write/ledger.h"

/* The source that the file with these runs was before, or 0. It may have grown since, if it has
 * kept its name. Each source is found once. */
int64_t moves_find(struct ledger *ledger, const struct source *source, struct run *const *runs,
                   size_t count);

/* What is stored as `content` for a file with these runs. */
int64_t moves_content(struct run *const *runs, size_t count);

void moves_free(struct moves *moves);

#endif
