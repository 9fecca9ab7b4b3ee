/* Output that never waits for its reader while the warehouse is held. A pager that is paused takes
 * nothing more, and a query that waited for it would keep writers out. So what the reader doesn't
 * take at once goes to a temporary file, and follows when the query is done. */
#ifndef BENCHDB_CLI_SPOOL_H
#define BENCHDB_CLI_SPOOL_H

#include "base/files.h"
#include "store/store.h"

struct spool {
    FILE *stream; /* write here; spool_commit() sees a failure */
    struct output output;
    FILE *backlog;
    off_t stored; /* bytes in the backlog */
    off_t sent;   /* of those */
};

/* `path` is as for output_open(). The spool must stay where it is until it is discarded. */
bool spool_open(struct spool *spool, const char *path, struct error *error);

/* Releases the store, and then sends the rest. */
bool spool_commit(struct spool *spool, struct store *store, struct error *error);

/* Needed in any case. */
void spool_discard(struct spool *spool);

#endif
