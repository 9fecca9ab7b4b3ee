/* A warehouse. The first SQLite failure is kept, and every later call then does nothing; so a
 * caller may make many calls and ask once, with store_ok() or store_commit(), before it trusts a
 * result. */
#ifndef BENCHDB_STORE_STORE_H
#define BENCHDB_STORE_STORE_H

#include "base/error.h"

#include <stdint.h>

struct store;

enum store_mode {
    STORE_READ,
    STORE_INSPECT, /* like STORE_READ, but an older format is never upgraded in place */
    STORE_WRITE,
    STORE_CREATE,
    STORE_REHEARSE,      /* like STORE_CREATE, but nothing is ever committed and no file is made */
    STORE_REHEARSE_EDIT, /* like STORE_WRITE, but nothing is ever committed */
};

/* Called once when the store has waited a while for another process. */
extern void (*store_on_waiting)(const char *path);

/* An older format is brought up to date; in a private copy, if the file must stay as it is. A newer
 * one, or a file that is no warehouse, is refused untouched. */
struct store *store_open(const char *path, enum store_mode mode, struct error *error);

/* Rolls back what is not committed. Takes NULL. */
void store_close(struct store *store);

bool store_ok(const struct store *store, struct error *error);

/* Starts a transaction, unless one is open. A writer's waits its turn. */
void store_begin(struct store *store);

/* Stores the figures of the points that have changed, and commits. A rehearsal does neither. */
bool store_commit(struct store *store, struct error *error);

/* Commits, and leaves those figures to a later store_commit(). Until then views work them out. */
bool store_commit_batch(struct store *store, struct error *error);

/* Frees the cached pages that are written already, and keeps fewer from here on. */
void store_drop_cache(struct store *store);

#endif
