/* Labelling and removing. */
#include "store/write/edit.h"

#include "base/order.h"
#include "store/query/selection.h"
#include "store/write/ledger.h"
#include "store/write/packing.h"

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

static bool unset_all(struct evidence *evidence, const struct strings *keys) {
    bool changed = false;
    for (size_t i = 0; i < keys->count; i++) {
        changed |= evidence_unset(evidence, keys->items[i]);
    }
    return changed;
}

static bool relabel(struct evidence *said, const struct evidence *labels,
                    const struct strings *unset) {
    bool changed = unset_all(said, unset);
    for (size_t i = 0; i < labels->count; i++) {
        const struct claim *claim = &labels->items[i];
        const struct claim *old = evidence_find(said, claim->key, claim->rank);
        changed |= !old || !text_equal(old->value.text, claim->value.text) ||
                   order_numbers(old->value.number, claim->value.number);
    }
    evidence_add_all(said, labels);
    return changed;
}

/* What a pattern or a benchdb.yaml said is stored with the record. The file is then due to be read
 * again, so a benchdb.yaml that still has the key sets it anew. */
static bool unset_in_record(struct ledger *ledger, struct record *record,
                            const struct strings *unset) {
    if (!unset_all(&record->run->evidence, unset)) {
        return false;
    }
    text_truncate(&ledger->scratch, 0);
    pack_record(&ledger->scratch, record);
    DB_RUN(ledger->store, "UPDATE benchdb_records SET body = ? WHERE record_id = ?",
           {BLOB(&ledger->scratch), INT(record->id)});
    DB_RUN(ledger->store, "UPDATE benchdb_files SET stamp = NULL WHERE source_id = ?",
           {INT(record->file)});
    return true;
}

size_t store_label(struct store *store, struct run_ids runs, const struct evidence *labels,
                   const struct strings *unset) {
    struct ledger *ledger = ledger_of(store);
    struct map chosen = {0};
    ledger_load(ledger);
    for (size_t i = 0; i < runs.count; i++) {
        struct stored_run *run = ledger_stored_run(ledger, runs.items[i]);
        *map_at(&chosen, (uint64_t)runs.items[i]) = 1;
        if (run && relabel(&run->said, labels, unset)) {
            run->labels_digest = 0;
        }
    }
    for (size_t i = 0; i < ledger->records.count; i++) {
        struct record *record = &ledger->records.items[i];
        if (record->was && map_get(&chosen, (uint64_t)record->run_id) &&
            unset_in_record(ledger, record, unset)) {
            record->was->labels_digest = 0;
        }
    }
    size_t changed = 0;
    for (size_t i = 0; i < ledger->runs.count; i++) {
        changed += !ledger->runs.items[i].labels_digest;
    }
    ledger->changed |= changed > 0;
    ledger_settle(ledger);
    ledger_close(store);
    map_free(&chosen);
    return changed;
}

/* A trigger of sql/internal/shell.sql takes along what belongs to each. */
void store_remove(struct store *store, struct run_ids runs) {
    for (size_t i = 0; i < runs.count; i++) {
        DB_RUN(store, "DELETE FROM runs WHERE run_id = ?", {INT(runs.items[i])});
    }
    ledger_settle(ledger_of(store));
    ledger_close(store);
}
