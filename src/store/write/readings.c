/* A file's new reading takes the place of its earlier one. */
#include "labels/path.h"
#include "model/figures.h"
#include "runs/lineage.h"
#include "runs/merge.h"
#include "store/write/bulk.h"
#include "store/write/moves.h"
#include "store/write/sources.h"

static struct record_list addresses_of(const struct records *records) {
    struct record_list list = {0};
    for (size_t i = 0; i < records->count; i++) {
        *LIST_PUSH(&list) = &records->items[i];
    }
    return list;
}

static bool has_rank(const struct run *run, enum rank rank) {
    bool found = false;
    for (size_t i = 0; i < run->evidence.count && !found; i++) {
        found = run->evidence.items[i].rank == rank;
    }
    return found;
}

static void keep_rank(struct run *run, const struct run *earlier, enum rank rank) {
    for (size_t i = 0; i < earlier->evidence.count; i++) {
        const struct claim *claim = &earlier->evidence.items[i];
        if (claim->rank == rank) {
            evidence_put(&run->evidence, rank, claim->key, value_copy(&claim->value));
        }
    }
}

/* Importing never destroys: what came from a flag that isn't given again, or from files that are
 * gone, stays. */
static void keep_what_is_gone(struct record *record, const struct record *earlier,
                              const struct source *source) {
    static const enum rank of_sidecars[] = {RANK_RECIPE, RANK_SIDECAR, RANK_LOG};
    struct run *run = record->run;
    if (!has_rank(run, RANK_FLAG_REST)) {
        keep_rank(run, earlier->run, RANK_FLAG_PATTERN);
        keep_rank(run, earlier->run, RANK_FLAG_REST);
    }
    for (size_t i = 0; i < (source->has_sidecars || source->turn ? 1 : COUNT(of_sidecars)); i++) {
        if (!has_rank(run, of_sidecars[i])) {
            keep_rank(run, earlier->run, of_sidecars[i]);
        }
    }
    if (record->key == earlier->key && !record->requests && earlier->requests &&
        !run_restates(run)) {
        record->requests = earlier->requests;
        record->bulk[BULK_REQUESTS] = earlier->bulk[BULK_REQUESTS];
        merge_fill(run, earlier->run);
    }
    if (record->key == earlier->key && !record->bulk[BULK_SERVER_SAMPLES]) {
        record->bulk[BULK_SERVER_SAMPLES] = earlier->bulk[BULK_SERVER_SAMPLES];
    }
}

/* What this warehouse reads itself, it knows better than one that it has merged. */
static void add_merged_equals(struct ledger *ledger, const struct source *source, struct run **runs,
                              size_t count, struct records *earlier) {
    int64_t merged = ledger->has_merged ? db_find_source(ledger->store, source->path, true) : 0;
    if (!merged) {
        return;
    }
    struct map keys = {0};
    for (size_t i = 0; i < count; i++) {
        *map_at(&keys, key_number(runs[i]->identity.key)) = 1;
    }
    struct records theirs = {0};
    ledger_read(ledger, merged, &theirs);
    for (size_t i = 0; i < theirs.count; i++) {
        if (map_get(&keys, theirs.items[i].key)) {
            *LIST_PUSH(earlier) = theirs.items[i];
            theirs.items[i] = (struct record){0};
        }
    }
    records_free_all(&theirs);
    map_free(&keys);
}

static void take_from_gone(struct ledger *ledger, int64_t source_id, struct records *earlier) {
    ledger_read(ledger, source_id, earlier);
    DB_RUN(
        ledger->store,
        "UPDATE benchdb_files SET stamp = NULL, content = NULL, place = NULL WHERE source_id = ?",
        {INT(source_id)});
}

/* The records that the file had, here or where it has moved from. A moved file keeps its turn and
 * the path that labels it. */
static struct records earlier_records(struct ledger *ledger, struct source *source,
                                      struct run **runs, size_t count,
                                      struct file_history *history) {
    struct store *store = ledger->store;
    struct records earlier = {0};
    if (store_open_source(store, source)) {
        *history = db_file_history(store, source->id);
        ledger_read(ledger, source->id, &earlier);
    }
    int64_t content = source->whole ? moves_content(runs, count) : 0;
    bool has_changed = content && content != history->content;
    /* Its copies that have been deleted since were moved here, in two steps. */
    for (int64_t copy; has_changed && history->content &&
                       (copy = moves_find_gone(ledger, history->content, NULL));) {
        take_from_gone(ledger, copy, &earlier);
    }
    int64_t origin = has_changed ? moves_find(ledger, source->path, runs, count) : 0;
    if (origin) {
        free(history->place);
        *history = db_file_history(store, origin);
        take_from_gone(ledger, origin, &earlier);
        const char *path = earlier.count ? earlier.items[earlier.count - 1].run->place.path : NULL;
        history->place = history->place ? history->place : mem_strdup(path);
    }
    add_merged_equals(ledger, source, runs, count, &earlier);
    if (source->turn) {
        free(history->place);
        history->place = NULL;
    }
    history->turn = source->turn ? source->turn : history->turn ? history->turn : source->id;
    history->content = content;
    return earlier;
}

/* A newer importer or another mapping may find other runs in a file that is as it was. What the
 * user said of all its runs holds for those too. Returns one of them, or 0. An older format kept no
 * stamp of the file alone; there, a file whose first record is new is taken to be read differently.
 */
static int64_t run_speaking_for_all(struct store *store, const struct source *source,
                                    bool starts_anew) {
    return DB_INTEGER(
        store,
        "SELECT iif(count(DISTINCT coalesce(said, '')) = 1, max(run_id), 0)"
        " FROM benchdb_records CROSS JOIN benchdb_runs USING (run_id) LEFT JOIN benchdb_files USING (source_id)"
        " WHERE source_id = ? AND held AND (own_stamp = ? OR carried AND ?)",
        {INT(source->id), INT(source->state.own_stamp), INT(starts_anew)});
}

void store_put_file(struct store *store, struct source *source, struct run **runs, size_t count) {
    struct ledger *ledger = ledger_of(store);
    struct file_history history = {0};
    struct records earlier = earlier_records(ledger, source, runs, count, &history);
    struct records later = {mem_resize(NULL, count, sizeof(struct record)), count, count};
    for (size_t i = 0; i < count; i++) {
        runs[i]->study = ledger_study(ledger, source->study);
        if (history.place && !text_equal(history.place, runs[i]->place.path)) {
            free(runs[i]->place.path);
            runs[i]->place.path = mem_strdup(history.place);
            labels_from_path(runs[i]);
        }
        later.items[i] = (struct record){.run = runs[i],
                                         .key = key_number(runs[i]->identity.key),
                                         .file = source->id,
                                         .turn = history.turn,
                                         .held = true,
                                         .forced = source->force,
                                         .read_anew = source->reread,
                                         .flags = source->flags};
    }
    struct record_list lists[] = {addresses_of(&earlier),
                                  earlier.count ? addresses_of(&later) : (struct record_list){0}};
    struct record **predecessors = earlier.count ? lineage_predecessors(lists[0], lists[1]) : NULL;
    int64_t speaker =
        predecessors && source->whole ? run_speaking_for_all(store, source, !predecessors[0]) : 0;
    for (size_t i = 0; source->whole && i < earlier.count; i++) {
        DB_RUN(store, "UPDATE benchdb_records SET held = 0 WHERE record_id = ?",
               {INT(earlier.items[i].id)});
    }
    source->first_record = ledger->records.count;
    source->record_count = count;
    *LIST_PUSH(&ledger->sources) = source;
    for (size_t i = 0; i < count; i++) {
        struct record *record = &later.items[i];
        const struct record *before = predecessors ? predecessors[i] : NULL;
        record->is_new = !before;
        record->labelled_like = before ? 0 : speaker;
        record->run_id = before ? before->run_id : ++ledger->last_run_id;
        bulk_put(ledger, record, source->reread);
        if (before) {
            const char *key = record_run_key(before);
            record->first_key = text_equal(key, record->run->identity.key) ? NULL : mem_strdup(key);
            keep_what_is_gone(record, before, source);
            DB_RUN(store, "DELETE FROM benchdb_records WHERE record_id = ?", {INT(before->id)});
        }
        ledger_add(ledger, *record);
    }
    db_note_file(store, source, history);
    free(history.place);
    free(predecessors);
    free(lists[0].items);
    free(lists[1].items);
    free(later.items);
    records_free_all(&earlier);
}

size_t store_count_records(struct store *store) {
    return (size_t)ledger_of(store)->last_record_id;
}

/* Of the new records of a new run, the first to be read is the one that added it. */
static enum put_outcome outcome_of(const struct record *record, int64_t stored_id) {
    const struct group *group = record->group;
    if (group->state == GROUP_REMOVED) {
        return PUT_REMOVED;
    }
    bool is_first = group->state == GROUP_CURRENT && !group->was;
    bool is_known = !record->is_new || (record->was && record->was == group->was);
    for (size_t i = 0; i < group->count; i++) {
        const struct record *other = group->members[i];
        bool came_before =
            other->id > stored_id ? other->id < record->id : other->held && !other->removed;
        is_first &= !came_before;
        is_known |= came_before && other->key == record->key;
    }
    return is_first ? PUT_ADDED : is_known ? PUT_KNOWN : PUT_JOINED;
}

size_t store_settle(struct store *store) {
    struct ledger *ledger = ledger_of(store);
    size_t superseded = ledger_settle(ledger);
    for (size_t i = 0; i < ledger->sources.count && !db_failed(store); i++) {
        struct source *source = ledger->sources.items[i];
        for (size_t j = 0; j < source->record_count; j++) {
            const struct record *record = &ledger->records.items[source->first_record + j];
            enum put_outcome outcome = outcome_of(record, ledger->stored_record_id);
            int64_t run_id = record->group->state == GROUP_CURRENT ? record->group->run_id : 0;
            source->tally.outcomes[outcome]++;
            source->tally.last_run_id = run_id;
            source->tally.known_run_id =
                outcome == PUT_ADDED || !run_id ? source->tally.known_run_id : run_id;
        }
    }
    ledger_close(store);
    return superseded;
}
