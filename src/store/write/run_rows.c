#include "store/write/run_rows.h"

#include "read/json.h"
#include "store/write/packing.h"

enum part { FIGURES = 1 << 0, LABELS = 1 << 1, WHOLE = FIGURES | LABELS };

/* The parameters of the statements on runs: the table's columns, and then these. */
enum {
    P_EXTRA = COLUMN_COUNT + 1,
    P_SERIES,
    P_POINT,
    P_SOURCE,
    P_RECORD,
    P_KEY,
    P_SUPERSEDED,
    P_ID
};

struct writer {
    struct ledger *ledger;
    struct store *store;
    const char *sql[WHOLE + 1]; /* an UPDATE of each part, and an INSERT of the whole */
    struct map ids;             /* of the curves and points met so far, by their keys */
};

static enum part part_of(enum column column) {
    return column_has(column, LABELLED | RESOLVED | IN_SERIES) ? LABELS : FIGURES;
}

static const char *make_sql(struct store *store, enum part part) {
    static const char *const others[] = {"extra",  "series_id", "point_id",   "source_id",
                                         "record", "run_key",   "superseded", "run_id"};
    struct text names = {0};
    struct text marks = {0};
    for (int place = 1; place <= (part == WHOLE ? P_ID : P_SUPERSEDED); place++) {
        if (part & (place < P_EXTRA    ? part_of((enum column)(place - 1))
                    : place == P_EXTRA ? FIGURES
                                       : LABELS)) {
            text_join(&names, ", ",
                      place < P_EXTRA ? columns[place - 1].name : others[place - P_EXTRA]);
            text_addf(&marks, "%s?%d", marks.length ? ", " : "", place);
        }
    }
    char *sql =
        part == WHOLE
            ? text_format("INSERT OR FAIL INTO main.runs (%s) VALUES (%s)", names.data, marks.data)
            : text_format("UPDATE OR FAIL main.runs SET (%s) = (%s) WHERE run_id = ?%d", names.data,
                          marks.data, P_ID);
    text_free(&names);
    text_free(&marks);
    return db_keep_sql(store, sql);
}

/* A curve or a point that comes back has the id that it had. */
static int64_t id_of(struct writer *writer, const char *key, bool is_point) {
    struct store *store = writer->store;
    int64_t *id = map_at(&writer->ids, key_number(key) + is_point);
    if (*id) {
        return *id;
    }
    *id = DB_INTEGER(store,
                     is_point ? "SELECT point_id FROM benchdb_point_keys WHERE point_key = ?"
                              : "SELECT series_id FROM benchdb_series_keys WHERE series_key = ?",
                     {TEXT(key)});
    if (!*id && DB_RUN(store,
                       is_point ? "INSERT OR FAIL INTO benchdb_point_keys (point_key) VALUES (?)"
                                : "INSERT OR FAIL INTO benchdb_series_keys (series_key) VALUES (?)",
                       {TEXT(key)})) {
        *id = sqlite3_last_insert_rowid(store->db);
    }
    return *id;
}

static void write_row(struct writer *writer, const struct group *group, enum part part) {
    struct store *store = writer->store;
    const struct run *run = group_run(group);
    const struct bind others[] = {
        TEXT(run->extra_text),
        INT(part & LABELS ? id_of(writer, run->grouping.curve, false) : 0),
        INT(part & LABELS ? id_of(writer, run->grouping.point, true) : 0),
        INT(group->members[0]->file),
        INT(run->record),
        TEXT(run->identity.key),
        INT(group->state == GROUP_SUPERSEDED),
        INT(group->run_id)};
    writer->sql[part] = writer->sql[part] ? writer->sql[part] : make_sql(store, part);
    sqlite3_stmt *statement = DB_QUERY(store, writer->sql[part]);
    if (statement) {
        db_check(store, sqlite3_clear_bindings(statement));
    }
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const struct value *value = &run->values[column];
        if (value->text || !isnan(value->number)) {
            db_bind(store, statement, column + 1, &(struct bind)VALUE(value));
        }
    }
    for (int i = 0; i < (int)COUNT(others); i++) {
        db_bind(store, statement, P_EXTRA + i, &others[i]);
    }
    db_run(store, statement);
}

static void write_settings_and_measures(struct store *store, const struct group *group) {
    const struct run *run = group_run(group);
    if (group->was) {
        DB_RUN(store, "DELETE FROM benchdb_settings WHERE run_id = ?", {INT(group->run_id)});
        DB_RUN(store, "DELETE FROM benchdb_measures WHERE run_id = ?", {INT(group->run_id)});
    }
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
static void add_json(struct text *json, const struct evidence *claims) {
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

void run_rows_put_claims(struct store *store, const struct stored_run *run,
                         const struct evidence *claims) {
    struct text json = {0};
    struct text said = {0};
    add_json(&json, claims);
    pack_claims(&said, &run->said);
    DB_RUN(store, "REPLACE INTO benchdb_runs VALUES (?, ?, ?, ?, ?)",
           {INT(run->id), TEXT(json.data), BLOB(&said), INT(run->figures_digest),
            INT(run->labels_digest)});
    text_free(&json);
    text_free(&said);
}

/* Never 0, which asks for the part to be written. */
static int64_t digest_of(struct text *scratch, const struct group *group, enum part part) {
    const struct run *run = group_run(group);
    struct key key = {0};
    text_truncate(scratch, 0);
    if (part == FIGURES) {
        pack_figures(scratch, run);
    } else {
        const int64_t place[] = {group->members[0]->file, run->record};
        text_append(scratch, (const char *)place, sizeof place);
        text_append(scratch, run->grouping.point, KEY_TEXT_SIZE);
        text_append(scratch, run->identity.key, KEY_TEXT_SIZE);
        pack_claims(scratch, &run->evidence);
        pack_claims(scratch, &group->said);
    }
    key_add_bytes(&key, text_string(scratch), scratch->length);
    return (int64_t)(key.low | 1);
}

/* Its environment goes along to a new profile. */
static void rewrite_labels(struct writer *writer, const struct group *group) {
    struct store *store = writer->store;
    DB_RUN(
        store,
        "INSERT OR IGNORE INTO environments (profile, document) SELECT ?, document FROM environments"
        " WHERE profile = (SELECT profile FROM main.runs WHERE run_id = ?)",
        {TEXT(run_text(group_run(group), RUN_PROFILE)), INT(group->run_id)});
    DB_RUN(store, "INSERT OR FAIL INTO benchdb_editing VALUES (?)", {INT(group->run_id)});
    write_row(writer, group, LABELS);
    DB_RUN(store, "DELETE FROM benchdb_editing WHERE run_id = ?", {INT(group->run_id)});
}

/* A stored run that is superseded stays as it was, unless the user has labelled it. */
static void write_run(struct writer *writer, const struct group *group) {
    const struct stored_run *was = group->was;
    bool is_current = group->state == GROUP_CURRENT;
    struct stored_run now = {.id = group->run_id, .said = group->said};
    now.figures_digest = is_current || !was ? digest_of(&writer->ledger->scratch, group, FIGURES)
                                            : was->figures_digest;
    now.labels_digest = is_current || !was || !was->labels_digest
                            ? digest_of(&writer->ledger->scratch, group, LABELS)
                            : was->labels_digest;
    bool forced = false;
    for (size_t i = 0; i < group->count; i++) {
        forced |= group->members[i]->read_anew;
    }
    bool new_figures = !was || forced || now.figures_digest != was->figures_digest;
    bool new_labels =
        !was || now.labels_digest != was->labels_digest || (is_current && was->superseded);
    if (new_figures) {
        write_row(writer, group, was ? FIGURES : WHOLE);
        write_settings_and_measures(writer->store, group);
    }
    if (was && new_labels) {
        rewrite_labels(writer, group);
    }
    if (new_figures || new_labels) {
        run_rows_put_claims(writer->store, &now, &group_run(group)->evidence);
    }
}

size_t run_rows_write(struct ledger *ledger) {
    struct writer writer = {.ledger = ledger, .store = ledger->store};
    bool *is_current = mem_zeroed(ledger->runs.count, sizeof(bool));
    for (const struct group *group = ledger->groups.items;
         group < ledger->groups.items + ledger->groups.count; group++) {
        if (group->state == GROUP_CURRENT || (group->state == GROUP_SUPERSEDED && group->count)) {
            write_run(&writer, group);
        }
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
    map_free(&writer.ids);
    return superseded;
}
