#include "store/write/records.h"

#include "model/figures.h"
#include "read/json.h"
#include "store/write/claims.h"
#include "store/write/restated.h"
#include "store/write/server_rows.h"

#include <limits.h>

/* The widest tolerance of any format; it bounds the index search. */
#define WIDEST_MS 0.01

int64_t db_find_record(struct store *store, const struct identity *identity) {
    return DB_INTEGER(store, "SELECT coalesce(run_id, -1) FROM records WHERE record_key = ?",
                      {TEXT(identity->key)});
}

int64_t db_find_twin(struct store *store, const struct identity *identity) {
    int64_t run_id = RECORD_UNKNOWN;
    for (int grade = GRADE_ORIGINAL; identity->family && !run_id && grade >= GRADE_ROUNDED;
         grade--) {
        if (grade != identity->grade) {
            /* Two originals are two runs, even if a processed row fits both. */
            run_id = DB_INTEGER(
                store,
                "SELECT coalesce(run_id, -1) FROM records AS r WHERE family = ?1 AND grade = ?2 AND match_count = ?3"
                " AND match_first BETWEEN ?4 - ?7 AND ?4 + ?7"
                " AND max(abs(match_first - ?4), abs(match_second - ?5)) <= max(tolerance, ?6)"
                " AND NOT EXISTS (SELECT 1 FROM records WHERE run_id = r.run_id AND grade = ?8) LIMIT 1",
                {INT(identity->family), INT(grade), REAL(identity->count), REAL(identity->first_ms),
                 REAL(identity->second_ms), REAL(identity->tolerance_ms), REAL(WIDEST_MS),
                 INT(identity->grade == GRADE_ORIGINAL ? GRADE_ORIGINAL : 0)});
        }
    }
    return run_id;
}

void db_put_record(struct store *store, const struct identity *identity, int64_t run_id) {
    double known = identity->family ? 1 : NAN;
    DB_RUN(
        store,
        "INSERT OR FAIL INTO records (record_key, run_id, grade, family, match_count, match_first, match_second, tolerance)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (record_key) DO UPDATE"
        " SET (run_id, grade, family, match_count, match_first, match_second, tolerance) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        {TEXT(identity->key), ID(run_id), INT(identity->grade), ID((int64_t)identity->family),
         REAL(identity->count * known), REAL(identity->first_ms * known),
         REAL(identity->second_ms * known), REAL(identity->tolerance_ms * known)});
}

static char *join_extra(const char *leading, const char *other) {
    cJSON *joined = text_equal(leading, other) ? NULL : cJSON_Parse(leading);
    cJSON *more = joined ? cJSON_Parse(other) : NULL;
    struct text text = {0};
    if (more && cJSON_IsObject(joined) && cJSON_IsObject(more)) {
        for (const cJSON *item = more->child; item; item = item->next) {
            if (!json_has(joined, item->string)) {
                json_put(joined, item->string, cJSON_Duplicate(item, true));
            }
        }
        json_write(&text, joined, 0);
    } else {
        text_add(&text, leading);
    }
    cJSON_Delete(joined);
    cJSON_Delete(more);
    return text_take(&text);
}

static void join_columns(struct store *store, int64_t run_id, const struct run *run,
                         struct joining how) {
    struct run *stored = db_load_run(store, run_id);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const struct value *value = &run->values[column];
        if (how.replaces || value_is_null(&stored->values[column]) ||
            (how.leads && !value_is_null(value))) {
            value_clear(&stored->values[column]);
            stored->values[column] = value_copy(value);
        }
    }
    char *old = stored->extra_text;
    stored->extra_text = how.replaces || !old ? mem_strdup(run->extra_text)
                         : how.leads          ? join_extra(run->extra_text, old)
                                              : join_extra(old, run->extra_text);
    free(old);
    db_update_run(store, run_id, stored);
    run_free(stored);
}

void db_join_run(struct store *store, int64_t run_id, const struct source *source,
                 const struct run *run, bool is_new_record) {
    int64_t best =
        DB_INTEGER(store, "SELECT max(grade) FROM records WHERE run_id = ?", {INT(run_id)});
    if (best < 0 || run_restates(run)) {
        db_join_restated(store, run_id, source, run);
        return;
    }
    int64_t records = DB_INTEGER(
        store, "SELECT count(*) FROM records WHERE run_id = ? AND grade > 0", {INT(run_id)});
    size_t sent = (size_t)DB_INTEGER(store, "SELECT sent FROM request_totals WHERE run_id = ?",
                                     {INT(run_id)});
    struct joining how = {.leads = run->identity.grade >= best,
                          .takes_over = run->identity.grade > best,
                          .is_new_record = is_new_record};
    /* A copy of a summary without its request file must not cost the run its requests. */
    how.replaces = source->reread && !is_new_record && records == 1 && run->requests.count >= sent;
    db_join_evidence(store, run_id, source, run, how);
    join_columns(store, run_id, run, how);
    db_put_server_rows(store, run_id, run);
    if (run->requests.count > sent ||
        (run->requests.count == sent && (how.replaces || how.takes_over))) {
        db_delete_requests(store, run_id);
        db_insert_requests(store, run_id, run);
    }
    if (how.takes_over) {
        DB_RUN(store, "UPDATE runs SET run_key = ?, source_id = ?, record = ? WHERE run_id = ?",
               {TEXT(run->identity.key), INT(source->id), INT(run->record), INT(run_id)});
    }
}

/* Of equal records in one file, the first gives the position. */
static void hold(struct store *store, const struct source *source, int64_t run_id, long record,
                 bool is_new_run) {
    DB_RUN(store,
           "INSERT OR FAIL INTO holdings (source_id, run_id, record, held) VALUES (?1, ?2, ?3, ?4)"
           " ON CONFLICT (source_id, run_id) DO UPDATE SET record = ?3, held = ?4 WHERE held != ?4",
           {INT(source->id), INT(run_id), INT(record), INT(source->is_new ? 1 : 2)});
    if (!is_new_run) {
        DB_RUN(store,
               "UPDATE runs SET superseded = 0, source_id = ?1,"
               " record = (SELECT record FROM holdings WHERE source_id = ?1 AND run_id = ?2)"
               " WHERE run_id = ?2 AND (superseded OR source_id = ?1)",
               {INT(source->id), INT(run_id)});
    }
}

/* A record that stood alone may prove to restate another run, once its mapping is corrected. */
static int64_t look_again(struct store *store, const struct source *source, const struct run *run,
                          int64_t run_id) {
    bool stands_alone =
        run_restates(run) && db_best_grade(store, run_id, run->identity.key) == INT_MIN;
    int64_t other = stands_alone ? db_find_restated(store, source, run) : 0;
    if (!other || other == run_id) {
        return run_id;
    }
    db_absorb_run(store, run_id, other);
    return other;
}

enum put_outcome store_put_run(struct store *store, const struct source *source, struct run *run,
                               int64_t *run_id) {
    int64_t id = db_find_record(store, &run->identity);
    bool is_new_record = id == RECORD_UNKNOWN || (id == RECORD_REMOVED && source->force);
    id = is_new_record ? db_find_twin(store, &run->identity) : id;
    id = !id      ? db_find_restated(store, source, run)
         : id > 0 ? look_again(store, source, run, id)
                  : id;
    *run_id = 0;
    if (id == RECORD_REMOVED && !source->force) {
        return PUT_REMOVED;
    }
    enum put_outcome outcome = id <= 0 ? PUT_ADDED : is_new_record ? PUT_JOINED : PUT_KNOWN;
    if (outcome == PUT_ADDED) {
        id = db_insert_run(store, run, source->id);
        db_insert_requests(store, id, run);
    } else {
        db_join_run(store, id, source, run, is_new_record);
    }
    db_put_record(store, &run->identity, id);
    if (run_restates(run)) {
        db_put_figures(store, run->identity.key, &run->figures);
    }
    hold(store, source, id, run->record, outcome == PUT_ADDED);
    *run_id = id;
    return outcome;
}
