#include "store/write/key_ids.h"

#include "base/mem.h"
#include "model/key.h"
#include "store/write/inserter.h"

static const struct {
    const char *last;
    const char *find;
    const char *insert;
} tables[] = {
    [OF_CURVES] = {"SELECT max(series_id) FROM benchdb_series_keys",
                   "SELECT series_id FROM benchdb_series_keys WHERE series_key = ?",
                   "INSERT OR FAIL INTO benchdb_series_keys"},
    [OF_POINTS] = {"SELECT max(point_id) FROM benchdb_point_keys",
                   "SELECT point_id FROM benchdb_point_keys WHERE point_key = ?",
                   "INSERT OR FAIL INTO benchdb_point_keys"},
};

struct key_ids key_ids_start(struct store *store, enum keyed keyed) {
    return (struct key_ids){
        .store = store, .keyed = keyed, .last_stored = DB_INTEGER(store, tables[keyed].last)};
}

int64_t key_ids_get(struct key_ids *ids, const char *key) {
    int64_t *id = map_at(&ids->met, key_number(key));
    if (!*id && ids->last_stored) {
        *id = DB_INTEGER(ids->store, tables[ids->keyed].find, {TEXT(key)});
    }
    if (!*id) {
        *LIST_PUSH(&ids->new_keys) = key;
        *id = ids->last_stored + (int64_t)ids->new_keys.count;
    }
    return *id;
}

void key_ids_finish(struct key_ids *ids) {
    struct inserter rows = inserter_start(ids->store, tables[ids->keyed].insert, 2);
    for (size_t i = 0; i < ids->new_keys.count; i++) {
        INSERTER_ADD(&rows, INT(ids->last_stored + (int64_t)i + 1), TEXT(ids->new_keys.items[i]));
    }
    inserter_finish(&rows);
    free(ids->new_keys.items);
    map_free(&ids->met);
}
