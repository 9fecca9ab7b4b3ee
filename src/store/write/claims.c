/* A run's path labels are those of its leading record, from where that was first imported. Another
 * record's path only fills gaps, so the outcome doesn't depend on which came first. */
#include "store/write/claims.h"

#include "store/write/kin.h"
#include "store/write/run_rows.h"

static void delete_rank(struct store *store, int64_t run_id, enum rank rank) {
    DB_RUN(store, "DELETE FROM evidence WHERE run_id = ? AND rank = ?", {INT(run_id), INT(rank)});
}

static bool has_rank(const struct run *run, enum rank rank) {
    bool found = false;
    for (size_t i = 0; i < run->evidence.count && !found; i++) {
        found = run->evidence.items[i].rank == rank;
    }
    return found;
}

/* These say what one record's path is called, so they never mix with another's. */
static bool names_the_run(enum rank rank) {
    return rank == RANK_TAG || rank == RANK_FLAG_REST || rank == RANK_YAML_REST ||
           rank == RANK_PATH_LABEL || rank == RANK_REFUTED;
}

/* A pattern that matches now replaces all that an earlier one of its kind gave. */
static void renew_patterns(struct store *store, int64_t run_id, const struct run *run) {
    static const enum rank kinds[][2] = {{RANK_FLAG_PATTERN, RANK_FLAG_REST},
                                         {RANK_YAML_PATTERN, RANK_YAML_REST}};
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (has_rank(run, kinds[i][1])) {
            delete_rank(store, run_id, kinds[i][0]);
            delete_rank(store, run_id, kinds[i][1]);
            db_forget_kin(store, run_id);
        }
    }
    if (has_rank(run, RANK_ALIAS) || has_rank(run, RANK_YAML)) {
        delete_rank(store, run_id, RANK_ALIAS);
    }
}

/* For --relabel. The first leading record to come names the run afresh; what lesser ones have
 * filled in before it is kept in a temporary table, and put back. Returns whether this one names
 * it. */
static bool start_afresh(struct store *store, int64_t run_id, const struct source *source,
                         const struct run *run, bool leads) {
    db_exec(store, "CREATE TEMP TABLE IF NOT EXISTS renamed (run_id INTEGER PRIMARY KEY);"
                   "CREATE TEMP TABLE IF NOT EXISTS filled (run_id, key, rank, value,"
                   " PRIMARY KEY (run_id, key, rank))");
    for (size_t i = 0; !leads && i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        if (rank_is_paths(claim->rank) && !names_the_run(claim->rank)) {
            DB_RUN(store, "INSERT OR IGNORE INTO temp.filled VALUES (?, ?, ?, ?)",
                   {INT(run_id), TEXT(claim->key), INT(claim->rank), db_bind_of(&claim->value)});
        }
    }
    if (!leads || !DB_RUN(store, "INSERT OR IGNORE INTO temp.renamed VALUES (?)", {INT(run_id)})) {
        return false;
    }
    DB_RUN(
        store,
        "DELETE FROM evidence WHERE run_id = ?1 AND (rank IN (?2, ?3, ?4, ?5) OR rank >= ?6 AND rank != ?7)",
        {INT(run_id), INT(RANK_ALIAS), INT(RANK_YAML_PATTERN), INT(RANK_TAG), INT(RANK_PATH_COUNT),
         INT(RANK_PATH_HINT), INT(RANK_FLAG_REST)});
    DB_RUN(store, "INSERT OR IGNORE INTO evidence SELECT * FROM temp.filled WHERE run_id = ?",
           {INT(run_id)});
    DB_RUN(store, "UPDATE runs SET source_id = ?, record = ? WHERE run_id = ?",
           {INT(source->id), INT(run->record), INT(run_id)});
    return true;
}

void db_join_evidence(struct store *store, int64_t run_id, const struct source *source,
                      const struct run *run, struct joining how) {
    bool renames =
        (source->relabel && start_afresh(store, run_id, source, run, how.leads)) || how.takes_over;
    bool frozen = DB_INTEGER(store, "SELECT 1 FROM benchdb_frozen WHERE run_id = ?", {INT(run_id)});
    if (how.takes_over || how.replaces) {
        delete_rank(store, run_id, run->rank);
    }
    if (renames) {
        DB_RUN(store, "DELETE FROM evidence WHERE run_id = ? AND rank IN (?, ?, ?)",
               {INT(run_id), INT(RANK_TAG), INT(RANK_PATH_LABEL), INT(RANK_REFUTED)});
        DB_RUN(store, "DELETE FROM benchdb_frozen WHERE run_id = ?", {INT(run_id)});
        db_forget_kin(store, run_id);
    }
    if (how.leads && !source->merged) {
        renew_patterns(store, run_id, run);
    }
    bool fills = (how.is_new_record && !frozen) || source->relabel;
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        enum rank rank = claim->rank;
        bool is_rest = rank == RANK_FLAG_REST || rank == RANK_YAML_REST;
        bool of_pattern = rank == RANK_FLAG_PATTERN || rank == RANK_YAML_PATTERN;
        if (!rank_is_paths(rank)) {
            if (how.leads || rank != RANK_RECORD) {
                db_put_claim(store, run_id, claim, how.leads || !of_pattern);
            }
        } else if (!rank_is_siblings(rank) &&
                   (renames || (is_rest && how.leads && !source->merged) ||
                    (fills && !names_the_run(rank)))) {
            db_put_claim(store, run_id, claim, renames);
        }
    }
}
