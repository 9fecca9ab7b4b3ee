#include "store/write/kin.h"

#include "base/order.h"
#include "labels/resolve.h"
#include "labels/siblings.h"
#include "store/write/run_rows.h"

#include <stdio.h>

static struct grouping kin_of(const struct run *run) {
    struct run *plain = run_new(run_text(run, RUN_TOOL), run_text(run, RUN_KIND));
    evidence_add_all(&plain->evidence, &run->evidence);
    verdict_apply(&(struct verdict){.dropped = EVERY_DOUBT}, &plain->evidence);
    struct grouping grouping = resolve_labels(plain);
    run_free(plain);
    return grouping;
}

void db_put_kin(struct store *store, int64_t run_id, const struct run *run, bool is_new) {
    char *doubts = doubts_summary(&run->evidence);
    bool settled = false;
    for (size_t i = 0; i < run->evidence.count; i++) {
        settled = settled || rank_is_siblings(run->evidence.items[i].rank);
    }
    if (doubts || settled) {
        struct grouping kin = kin_of(run);
        DB_RUN(store,
               "INSERT OR FAIL INTO benchdb_kin (run_id, kin_key, doubts) VALUES (?1, ?2, ?3)"
               " ON CONFLICT (run_id) DO UPDATE SET kin_key = ?2, doubts = ?3",
               {INT(run_id), TEXT(kin.curve), TEXT(doubts)});
    } else if (!is_new) {
        DB_RUN(store, "DELETE FROM benchdb_kin WHERE run_id = ?", {INT(run_id)});
    }
    free(doubts);
}

static void delete_verdict(struct store *store, int64_t run_id) {
    DB_RUN(store, "DELETE FROM evidence WHERE run_id = ? AND rank IN (?, ?, ?)",
           {INT(run_id), INT(RANK_SETTLED_TAG), INT(RANK_SETTLED_NAME), INT(RANK_SIBLINGS)});
}

void db_forget_kin(struct store *store, int64_t run_id) {
    delete_verdict(store, run_id);
    DB_RUN(store, "DELETE FROM benchdb_kin WHERE run_id = ?", {INT(run_id)});
}

static void put_verdict(struct store *store, int64_t run_id, const struct verdict *verdict) {
    delete_verdict(store, run_id);
    struct run *run = db_load_run(store, run_id);
    verdict_apply(verdict, &run->evidence);
    for (size_t i = 0; i < run->evidence.count; i++) {
        if (rank_is_siblings(run->evidence.items[i].rank)) {
            db_put_claim(store, run_id, &run->evidence.items[i], true);
        }
    }
    db_update_run(store, run_id, run);
    DB_RUN(
        store,
        "UPDATE benchdb_kin SET (dropped, requests, input, output) = (?, ?, ?, ?) WHERE run_id = ?",
        {INT(verdict->dropped), REAL(verdict->requests), REAL(verdict->lengths[MEASURED_INPUT]),
         REAL(verdict->lengths[MEASURED_OUTPUT]), INT(run_id)});
    run_free(run);
}

struct siblings {
    struct sibling *items;
    size_t count;
    size_t capacity;
};

static struct siblings load_siblings(struct store *store) {
    struct siblings siblings = {0};
    sqlite3_stmt *row =
        DB_QUERY(store, embedded_text("sql/queries/siblings.sql"), {INT(RANK_PATH_LABEL)});
    while (db_step(store, row)) {
        double numbers[14];
        for (int i = 0; i < (int)COUNT(numbers); i++) {
            numbers[i] = db_column_number(row, 3 + i);
        }
        *LIST_PUSH(&siblings) =
            (struct sibling){.run_id = sqlite3_column_int64(row, 0),
                             .doubts = mem_strdup(db_column_text(store, row, 2)),
                             .numbers_refuted = numbers[13] == 1,
                             .load = {numbers[0], numbers[1], numbers[2], numbers[3]},
                             .unpaced = numbers[4],
                             .lengths = {numbers[5], numbers[6]},
                             .mostly_failed = numbers[7] == 1,
                             .frozen = numbers[8] == 1,
                             .stored = {(unsigned)sqlite3_column_int(row, 12),
                                        fmax(numbers[10], 0),
                                        {fmax(numbers[11], 0), fmax(numbers[12], 0)}}};
        snprintf(siblings.items[siblings.count - 1].kin, KEY_TEXT_SIZE, "%s",
                 db_column_text(store, row, 1));
    }
    return siblings;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The shapes of the names in which no bare number is the load. */
static struct strings load_witnesses(struct store *store) {
    struct strings shapes = {0};
    sqlite3_stmt *row = DB_QUERY(
        store,
        "SELECT DISTINCT (SELECT value FROM evidence WHERE run_id = r.run_id AND key = 'sweep' AND rank = ?1),"
        " (SELECT value FROM evidence WHERE run_id = r.run_id AND key = 'config' AND rank = ?1)"
        " FROM runs AS r LEFT JOIN benchdb_kin USING (run_id)"
        " WHERE NOT superseded AND worked AND x NOT NULL AND coalesce(substr(doubts, -1), ?2) = ?2"
        " AND run_id NOT IN benchdb_frozen",
        {INT(RANK_PATH_LABEL), TEXT("\t")});
    strings_add(&shapes, "");
    while (db_step(store, row)) {
        strings_adopt(&shapes,
                      doubts_shape(db_column_text(store, row, 0), db_column_text(store, row, 1)));
    }
    qsort(shapes.items, shapes.count, sizeof(char *), by_text);
    return shapes;
}

static void refute_numbers(struct store *store, struct siblings siblings) {
    struct strings witnesses = {0};
    for (size_t i = 0; i < siblings.count; i++) {
        const char *shape = sibling_words(&siblings.items[i], DOUBT_KINDS);
        if (*shape) {
            witnesses = witnesses.count ? witnesses : load_witnesses(store);
            siblings.items[i].numbers_refuted |=
                bsearch(&shape, witnesses.items, witnesses.count, sizeof(char *), by_text) != NULL;
        }
    }
    strings_free(&witnesses);
}

static int by_run(const void *a, const void *b) {
    return order_numbers((double)((const struct sibling *)a)->run_id,
                         (double)((const struct sibling *)b)->run_id);
}

void db_settle_kin(struct store *store) {
    struct siblings siblings = load_siblings(store);
    refute_numbers(store, siblings);
    siblings_settle(siblings.items, siblings.count);
    size_t changed = 0;
    for (size_t i = 0; i < siblings.count; i++) {
        struct sibling *sibling = &siblings.items[i];
        free(sibling->doubts);
        if (!sibling->frozen && !verdicts_equal(&sibling->stored, &sibling->verdict)) {
            siblings.items[changed++] = *sibling;
        }
    }
    if (changed) {
        qsort(siblings.items, changed, sizeof(struct sibling), by_run);
    }
    for (size_t i = 0; i < changed; i++) {
        put_verdict(store, siblings.items[i].run_id, &siblings.items[i].verdict);
    }
    free(siblings.items);
}
