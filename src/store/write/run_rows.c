#include "store/write/run_rows.h"

#include "base/parallel.h"
#include "read/json.h"
#include "store/write/inserter.h"
#include "store/write/key_ids.h"
#include "store/write/new_curves.h"
#include "store/write/packing.h"

#include <stdatomic.h>

enum part { FIGURES = 1 << 0, LABELS = 1 << 1, WHOLE = FIGURES | LABELS };

/* What is to be written of a group. */
struct change {
    enum part parts;
    struct run_row row;
    int64_t figures_digest;
    int64_t labels_digest;
    struct text claims;
    struct text said;
};

struct writer {
    struct store *store;
    const struct groups *groups;
    struct change *changes; /* one for each group */
    const char *updates[WHOLE];
    atomic_bool
        has_column[COLUMN_COUNT]; /* some changed run does; the INSERT leaves the others out */
    bool is_known[CELL_COUNT];
    struct inserter runs;
    struct inserter claims;
    struct key_ids curves;
    struct key_ids points;
};

static enum part part_of(int place) {
    bool is_label =
        place > CELL_EXTRA || column_has((enum column)place, LABELLED | RESOLVED | IN_SERIES);
    return is_label ? LABELS : FIGURES;
}

/* An UPDATE of one part, or for the whole the start of an INSERT. */
static const char *make_sql(const struct writer *writer, enum part part) {
    struct text names = {0};
    struct text marks = {0};
    for (int place = 0; place < (part == WHOLE ? CELL_COUNT : CELL_RUN_ID); place++) {
        if (part == WHOLE ? writer->is_known[place] : part & part_of(place)) {
            text_join(&names, ", ", run_cell_name(place));
            text_addf(&marks, "%s?%d", marks.length ? ", " : "", place + 1);
        }
    }
    char *sql = part == WHOLE
                    ? text_format("INSERT OR FAIL INTO main.runs (%s)", names.data)
                    : text_format("UPDATE OR FAIL main.runs SET (%s) = (%s) WHERE run_id = ?%d",
                                  names.data, marks.data, CELL_RUN_ID + 1);
    text_free(&names);
    text_free(&marks);
    return db_keep_sql(writer->store, sql);
}

/* Finds the ids of each row that is to be written. Returns the rows of the curves that are new,
 * unless their figures rest on requests or samples. */
static struct run_rows place_rows(struct writer *writer) {
    enum { AHEAD = 4 };
    struct run_rows fresh = {.is_known = writer->is_known};
    for (size_t i = 0; i < writer->groups->count; i++) {
        const struct group *group = &writer->groups->items[i];
        struct change *change = &writer->changes[i];
        if (i + AHEAD < writer->groups->count && change[AHEAD].parts) {
            __builtin_prefetch(change[AHEAD].row.run->grouping.curve);
            __builtin_prefetch(change[AHEAD].row.run->grouping.point + KEY_TEXT_SIZE / 2);
        }
        if (!change->parts) {
            continue;
        }
        change->row.series_id = key_ids_get(&writer->curves, change->row.run->grouping.curve);
        change->row.point_id = key_ids_get(&writer->points, change->row.run->grouping.point);
        if (change->row.series_id > writer->curves.last_stored && group->state == GROUP_CURRENT &&
            !group->bulk[BULK_REQUESTS]) {
            *LIST_PUSH(&fresh) = change->row;
        }
    }
    return fresh;
}

static void start_inserting(struct writer *writer) {
    size_t width = 0;
    for (int place = 0; place < CELL_COUNT; place++) {
        width += writer->is_known[place] =
            place >= CELL_EXTRA || atomic_load(&writer->has_column[place]);
    }
    writer->runs = inserter_start(writer->store, make_sql(writer, WHOLE), width);
}

static void insert_row(struct writer *writer, const struct run_row *row) {
    struct bind *next = inserter_row(&writer->runs);
    for (int place = 0; place < CELL_COUNT; place++) {
        if (writer->is_known[place]) {
            *next = run_cell(row, place);
            __builtin_prefetch(next++->text); /* it is bound a few rows later */
        }
    }
}

static void update_row(struct writer *writer, const struct run_row *row, enum part part) {
    writer->updates[part] = writer->updates[part] ? writer->updates[part] : make_sql(writer, part);
    sqlite3_stmt *statement = DB_QUERY(writer->store, writer->updates[part]);
    for (int place = 0; place < CELL_COUNT; place++) {
        struct bind cell = run_cell(row, place);
        db_bind(writer->store, statement, place + 1, &cell);
    }
    db_run(writer->store, statement);
}

static void update_figures(struct writer *writer, const struct run_row *row) {
    int64_t run_id = row->group->run_id;
    update_row(writer, row, FIGURES);
    DB_RUN(writer->store, "DELETE FROM benchdb_settings WHERE run_id = ?", {INT(run_id)});
    DB_RUN(writer->store, "DELETE FROM benchdb_measures WHERE run_id = ?", {INT(run_id)});
}

/* Its environment goes along to a new profile. */
static void update_labels(struct writer *writer, const struct run_row *row) {
    struct store *store = writer->store;
    const struct group *group = row->group;
    DB_RUN(
        store,
        "INSERT OR IGNORE INTO environments (profile, document) SELECT ?, document FROM environments"
        " WHERE profile = (SELECT profile FROM main.runs WHERE run_id = ?)",
        {TEXT(run_text(group_run(group), RUN_PROFILE)), INT(group->run_id)});
    DB_RUN(store, "INSERT OR FAIL INTO benchdb_editing VALUES (?)", {INT(group->run_id)});
    update_row(writer, row, LABELS);
    DB_RUN(store, "DELETE FROM benchdb_editing WHERE run_id = ?", {INT(group->run_id)});
}

static void insert_settings_and_measures(struct store *store, const struct group *group) {
    const struct run *run = group_run(group);
    if (run->settings_text) {
        DB_RUN(store, "INSERT OR FAIL INTO benchdb_settings (run_id, document) VALUES (?, ?)",
               {INT(group->run_id), TEXT(run->settings_text)});
    }
    for (size_t i = 0; i < run->measures.count; i++) {
        DB_RUN(store, "INSERT OR FAIL INTO benchdb_measures VALUES (?, ?, ?)",
               {INT(group->run_id), TEXT(run->measures.items[i].name),
                REAL(run->measures.items[i].value)});
    }
}

/* Keys in brackets are notes of src/labels to src/runs, and no evidence for users. */
void run_rows_add_claims(struct text *json, const struct evidence *claims) {
    text_add_char(json, '{');
    for (const struct claim *claim = claims->items; claim && claim < claims->items + claims->count;
         claim++) {
        if (*claim->key == '(') {
            continue;
        }
        text_add(json, json->length > 1 ? ",\"" : "\"");
        text_add_integer(json, claim->rank);
        size_t opening = json->length;
        json_write_string(json, claim->key);
        json->data[opening] = ' ';
        text_add_char(json, ':');
        if (claim->value.text) {
            json_write_string(json, claim->value.text);
        } else {
            text_add_number(json, claim->value.number);
        }
    }
    text_add_char(json, '}');
}

/* Never 0, which asks for the part to be written. */
static int64_t digest_of(const struct group *group, enum part part) {
    const struct run *run = group_run(group);
    struct text bytes = {0};
    bytes.data = mem_reserve(NULL, &bytes.capacity, 1024, 1);
    if (part == FIGURES) {
        pack_figures(&bytes, run);
    } else {
        const int64_t place[] = {group->members[0]->file, run->record};
        text_append(&bytes, (const char *)place, sizeof place);
        text_append(&bytes, run->grouping.point, KEY_TEXT_SIZE);
        text_append(&bytes, run->identity.key, KEY_TEXT_SIZE);
        pack_claims(&bytes, &run->evidence);
        pack_claims(&bytes, &group->said);
    }
    struct key key = {0};
    key_add_bytes(&key, bytes.data, bytes.length);
    text_free(&bytes);
    return (int64_t)(key.low | 1);
}

/* On any thread. A stored run that is superseded stays as it was, unless the user has labelled it.
 */
static void find_change(void *context, size_t index) {
    const struct group *group = &((struct writer *)context)->groups->items[index];
    struct change *change = &((struct writer *)context)->changes[index];
    const struct stored_run *was = group->was;
    bool is_current = group->state == GROUP_CURRENT;
    if (!is_current && !(group->state == GROUP_SUPERSEDED && group->count)) {
        return;
    }
    change->figures_digest = is_current || !was ? digest_of(group, FIGURES) : was->figures_digest;
    change->labels_digest =
        is_current || !was || !was->labels_digest ? digest_of(group, LABELS) : was->labels_digest;
    bool read_anew = false;
    for (size_t i = 0; i < group->count; i++) {
        read_anew |= group->members[i]->read_anew;
    }
    change->parts |=
        !was || read_anew || change->figures_digest != was->figures_digest ? FIGURES : 0;
    change->parts |=
        !was || change->labels_digest != was->labels_digest || (is_current && was->superseded)
            ? LABELS
            : 0;
    atomic_bool *has_column = ((struct writer *)context)->has_column;
    for (enum column column = 0; change->parts && column < COLUMN_COUNT; column++) {
        if (!atomic_load_explicit(&has_column[column], memory_order_relaxed) &&
            run_knows(group_run(group), column)) {
            atomic_store(&has_column[column], true);
        }
    }
    if (change->parts) {
        change->row = (struct run_row){.group = group, .run = group_run(group)};
        run_rows_add_claims(&change->claims, &group_run(group)->evidence);
        pack_claims(&change->said, &group->said);
    }
}

static void write_change(struct writer *writer, const struct change *change) {
    const struct group *group = change->row.group;
    if (!group->was) {
        insert_row(writer, &change->row);
    } else if (change->parts & FIGURES) {
        update_figures(writer, &change->row);
    }
    if (group->was && change->parts & LABELS) {
        update_labels(writer, &change->row);
    }
    if (change->parts & FIGURES) {
        insert_settings_and_measures(writer->store, group);
    }
    if (group->was) {
        DB_RUN(writer->store, "DELETE FROM benchdb_runs WHERE run_id = ?", {INT(group->run_id)});
    }
    INSERTER_ADD(&writer->claims, INT(group->run_id), TEXT(change->claims.data),
                 BLOB(&change->said), INT(change->figures_digest), INT(change->labels_digest));
}

static void write_changes(void *context) {
    struct writer *writer = context;
    key_ids_finish(&writer->curves);
    key_ids_finish(&writer->points);
    const struct change *end = writer->changes + writer->groups->count;
    for (const struct change *change = writer->changes; change < end; change++) {
        if (change + 1 < end && change[1].parts) {
            run_prefetch(change[1].row.run);
        }
        if (change->parts) {
            write_change(writer, change);
        }
    }
    inserter_finish(&writer->runs);
    inserter_finish(&writer->claims);
}

static size_t supersede(const struct ledger *ledger) {
    bool *is_current = mem_zeroed(ledger->runs.count, sizeof(bool));
    for (const struct group *group = ledger->groups.items;
         group < ledger->groups.items + ledger->groups.count; group++) {
        if (group->state == GROUP_CURRENT && group->was) {
            is_current[group->was - ledger->runs.items] = true;
        }
    }
    size_t superseded = 0;
    for (size_t i = 0; i < ledger->runs.count; i++) {
        if (!is_current[i] && !ledger->runs.items[i].superseded) {
            DB_RUN(ledger->store, "UPDATE main.runs SET superseded = 1 WHERE run_id = ?",
                   {INT(ledger->runs.items[i].id)});
            superseded++;
        }
    }
    free(is_current);
    return superseded;
}

size_t run_rows_write(struct ledger *ledger) {
    struct store *store = ledger->store;
    size_t count = ledger->groups.count;
    struct writer writer = {.store = store,
                            .groups = &ledger->groups,
                            .changes = mem_zeroed(count, sizeof(struct change)),
                            .curves = key_ids_start(store, OF_CURVES),
                            .points = key_ids_start(store, OF_POINTS),
                            .claims = inserter_start(store, "INSERT OR FAIL INTO benchdb_runs", 5)};
    parallel_for(count, RUNS_AT_ONCE, find_change, &writer);
    if (!ledger->runs.count &&
        count > RUNS_AT_ONCE) { /* there is nothing stored for them to outdate */
        db_pause_inserts(store, "runs");
        DB_RUN(store, "DELETE FROM benchdb_current");
    }
    start_inserting(&writer);
    struct run_rows fresh = place_rows(&writer);
    new_curves_write(store, &fresh, write_changes, &writer);
    free(fresh.items);
    for (size_t i = 0; i < count; i++) {
        text_free(&writer.changes[i].claims);
        text_free(&writer.changes[i].said);
    }
    free(writer.changes);
    return supersede(ledger);
}
