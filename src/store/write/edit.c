/* Labelling and removing. */
#include "store/write/edit.h"

#include "store/query/selection.h"
#include "store/write/run_rows.h"

struct run_ids store_select_runs(struct store *store, const struct selection *selection) {
    db_use_selection(store, selection);
    struct text sql = {0};
    text_add(&sql, "SELECT run_id FROM runs WHERE 1");
    db_add_run_filters(&sql, selection, true);
    sqlite3_stmt *statement = db_prepare_reading(store, sql.data);
    struct ids ids = db_ids(store, statement);
    sqlite3_finalize(statement);
    text_free(&sql);
    return (struct run_ids){ids.items, ids.count};
}

static bool label_run(struct store *store, int64_t run_id, const struct evidence *labels,
                      const struct strings *unset) {
    bool changed = false;
    for (size_t i = 0; i < unset->count; i++) {
        changed |= DB_RUN(store, "DELETE FROM evidence WHERE run_id = ? AND key = ? AND rank <= ?",
                          {INT(run_id), TEXT(unset->items[i]), INT(RANK_YAML)}) > 0;
    }
    for (size_t i = 0; i < labels->count; i++) {
        changed |= db_put_claim(store, run_id, &labels->items[i], true);
    }
    if (changed) {
        char *before = DB_TEXT(store, "SELECT profile FROM runs WHERE run_id = ?", {INT(run_id)});
        db_relabel(store, run_id);
        /* The environment goes along to a new profile. */
        DB_RUN(store,
               "INSERT OR IGNORE INTO environments (profile, document) SELECT r.profile, e.document"
               " FROM runs AS r, environments AS e WHERE r.run_id = ? AND e.profile = ?",
               {INT(run_id), TEXT(before)});
        free(before);
    }
    return changed;
}

size_t store_label(struct store *store, struct run_ids runs, const struct evidence *labels,
                   const struct strings *unset) {
    size_t changed = 0;
    for (size_t i = 0; i < runs.count; i++) {
        changed += label_run(store, runs.items[i], labels, unset);
    }
    return changed;
}

/* A trigger of sql/internal/shell.sql does the rest. */
void store_remove(struct store *store, struct run_ids runs) {
    for (size_t i = 0; i < runs.count; i++) {
        DB_RUN(store, "DELETE FROM runs WHERE run_id = ?", {INT(runs.items[i])});
    }
}
