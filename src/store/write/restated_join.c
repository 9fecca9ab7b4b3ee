/* The join: the run is made anew from its leading record and what the other may add. */
#include "base/mem.h"
#include "model/figures.h"
#include "store/write/claims.h"
#include "store/write/kin.h"
#include "store/write/restated.h"
#include "store/write/server_rows.h"

#include <limits.h>

static bool is_set_by_hand(enum rank rank) {
    return rank == RANK_LABEL || rank == RANK_FLAG || rank == RANK_YAML;
}

/* What a lesser record tells about the labels. It never replaces a claim of that key and rank. */
static void lend_labels(struct store *store, int64_t run_id, const struct evidence *evidence,
                        bool fills) {
    for (size_t i = 0; i < evidence->count; i++) {
        struct claim claim = evidence->items[i];
        bool states = fills && (claim.rank == RANK_RECORD || claim.rank == RANK_RESTATED) &&
                      column_find(claim.key) != COLUMN_COUNT;
        if (states || is_set_by_hand(claim.rank)) {
            claim.rank = states ? RANK_RESTATED : claim.rank;
            db_put_claim(store, run_id, &claim, false);
        }
    }
}

/* A record that is read again takes back the figures that it alone gave. */
static void take_back(struct store *store, int64_t run_id, const char *key, struct run *stored) {
    struct figures own = {0};
    struct figures others = {0};
    db_load_figures(store, run_id, key, false, &own);
    db_load_figures(store, run_id, key, true, &others);
    for (size_t i = 0; i < own.count; i++) {
        enum column column = column_find(own.items[i].name);
        if (column != COLUMN_COUNT && !figures_find(&others, own.items[i].name)) {
            value_clear(&stored->values[column]);
        }
    }
    free(own.items);
    free(others.items);
}

struct sides {
    bool leads;        /* the new record does */
    bool fills;        /* the lesser side may fill the other's gaps */
    size_t sent;       /* requests that the stored run has */
    bool has_requests; /* the new record's take their place */
};

static void join_figures(struct run *stored, const struct run *run, struct sides sides) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const struct value *value = &run->values[column];
        /* Latencies worked out from the requests go before a table's rounded ones. */
        bool by_requests = column >= RUN_MEAN_TTFT_MS && (sides.sent || sides.has_requests);
        bool wins = sides.fills && by_requests ? sides.has_requests : sides.leads;
        if (!sides.fills
                ? wins
                : !value_is_null(value) && (wins || value_is_null(&stored->values[column]))) {
            value_clear(&stored->values[column]);
            stored->values[column] = value_copy(value);
        }
    }
    if (sides.leads) {
        free(stored->extra_text);
        stored->extra_text = mem_strdup(run->extra_text);
    }
}

static void take_over(struct store *store, int64_t run_id, const struct source *source,
                      const struct run *run, const struct run *stored, bool fills) {
    DB_RUN(store, "DELETE FROM evidence WHERE run_id = ?", {INT(run_id)});
    db_forget_kin(store, run_id);
    for (size_t i = 0; i < run->evidence.count; i++) {
        if (!rank_is_siblings(run->evidence.items[i].rank)) {
            db_put_claim(store, run_id, &run->evidence.items[i], true);
        }
    }
    lend_labels(store, run_id, &stored->evidence, fills);
    DB_RUN(store, "DELETE FROM benchdb_settings WHERE run_id = ?", {INT(run_id)});
    DB_RUN(store, "UPDATE runs SET run_key = ?, source_id = ?, record = ? WHERE run_id = ?",
           {TEXT(run->identity.key), INT(source->id), INT(run->record), INT(run_id)});
}

void db_join_restated(struct store *store, int64_t run_id, const struct source *source,
                      const struct run *run) {
    const char *key = run->identity.key;
    int best = db_best_grade(store, run_id, key);
    bool led = DB_INTEGER(store, "SELECT 1 FROM runs WHERE run_id = ? AND run_key = ?",
                          {INT(run_id), TEXT(key)});
    struct sides sides = {
        .leads = led || run->identity.grade > best,
        .fills = run_restates(run) && best < 0 && best != INT_MIN,
        .sent = (size_t)DB_INTEGER(store, "SELECT sent FROM request_totals WHERE run_id = ?",
                                   {INT(run_id)})};
    bool may_add = sides.leads || sides.fills;
    sides.has_requests = may_add && run->requests.count && run->requests.count >= sides.sent;

    struct run *stored = db_load_run(store, run_id);
    if (led) { /* the same record again keeps its path, as any other does */
        db_join_evidence(store, run_id, source, run,
                         (struct joining){.leads = true, .replaces = true});
    } else if (sides.leads) {
        take_over(store, run_id, source, run, stored, sides.fills);
    } else {
        lend_labels(store, run_id, &run->evidence, sides.fills);
    }
    run_free(stored);

    stored = db_load_run(store, run_id);
    if (sides.fills) {
        take_back(store, run_id, key, stored);
    }
    join_figures(stored, run, sides);
    db_update_run(store, run_id, stored);
    run_free(stored);
    if (sides.leads) {
        db_put_server_rows(store, run_id, run);
    }
    if (sides.has_requests || best == INT_MIN) {
        db_delete_requests(store, run_id);
        db_insert_requests(store, run_id, run);
    }
}
