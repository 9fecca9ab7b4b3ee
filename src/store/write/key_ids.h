/* The ids of curves, or of points, by their keys. One that comes back has the id that it had. */
#ifndef BENCHDB_STORE_WRITE_KEY_IDS_H
#define BENCHDB_STORE_WRITE_KEY_IDS_H

#include "base/map.h"
#include "store/db.h"

enum keyed { OF_CURVES, OF_POINTS };

struct key_ids {
    struct store *store;
    enum keyed keyed;
    int64_t last_stored; /* new ids follow it */
    struct map met;
    struct {
        const char **items;
        size_t count;
        size_t capacity;
    } new_keys;
};

struct key_ids key_ids_start(struct store *store, enum keyed keyed);

/* `key` must stay as it is until key_ids_finish(). */
int64_t key_ids_get(struct key_ids *ids, const char *key);

/* Stores the new keys. */
void key_ids_finish(struct key_ids *ids);

#endif
