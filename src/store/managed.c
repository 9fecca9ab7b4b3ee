#include "store/managed.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_internal(const struct sql_object *object) {
    return text_starts_with(object->name, "benchdb_");
}

static void run_made(struct store *store, char *sql) {
    db_exec(store, sql);
    free(sql);
}

static bool is_temp(struct store *store, const char *name) {
    return DB_INTEGER(store, "SELECT 1 FROM sqlite_temp_master WHERE name = ?", {TEXT(name)});
}

/* By a name of that length, in any letter case; NULL if there is none. */
static const struct sql_object *find_object(const char *name, size_t length) {
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        if (object->name[0] == tolower((unsigned char)name[0]) &&
            !strncasecmp(object->name, name, length) && !object->name[length]) {
            return object;
        }
    }
    return NULL;
}

bool db_has_own_view(struct store *store, const char *name) {
    db_create_temp_views_of(store, name);
    return !text_equal(name, "runs") &&
           DB_INTEGER(store, "SELECT 1 FROM sqlite_temp_master WHERE type = 'view' AND name = ?",
                      {TEXT(name)});
}

enum standing { ABSENT, OUTDATED, CURRENT };

/* One for each of sql_objects; the caller frees them. A public name that the user has taken for
 * something of their own counts as current, and so is left to them. */
static enum standing *survey(struct store *store) {
    size_t count = 0;
    while (sql_objects[count].name) {
        count++;
    }
    enum standing *standings = mem_zeroed(count + 1, sizeof *standings);
    sqlite3_stmt *row = DB_QUERY(
        store, "SELECT name, sql, type = 'view' AND name IN benchdb_views FROM main.sqlite_master");
    while (db_step(store, row)) {
        const char *name = db_column_text(store, row, 0);
        const struct sql_object *object = find_object(name, strlen(name));
        if (object) {
            bool is_users = !is_internal(object) && !sqlite3_column_int(row, 2);
            standings[object - sql_objects] =
                is_users || text_equal(object->sql, db_column_text(store, row, 1)) ? CURRENT
                                                                                   : OUTDATED;
        }
    }
    return standings;
}

bool db_managed_are_current(struct store *store) {
    enum standing *standings = survey(store);
    bool current = true;
    for (size_t i = 0; sql_objects[i].name; i++) {
        current = current && standings[i] == CURRENT;
    }
    free(standings);
    return current;
}

/* All internal objects go, also those that an earlier release had. */
static void drop_internal(struct store *store, const enum standing *standings) {
    struct text drops = {0};
    sqlite3_stmt *row = DB_QUERY(
        store, "SELECT printf('DROP %s main.\"%w\";', type, name) FROM main.sqlite_master"
               " WHERE type IN ('view', 'trigger') AND name GLOB 'benchdb_*' ORDER BY type");
    while (db_step(store, row)) {
        text_add(&drops, db_column_text(store, row, 0));
    }
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        if (is_internal(object) && standings[object - sql_objects] != ABSENT) {
            text_addf(&drops, "DROP %s IF EXISTS main.%s;", object->type, object->name);
        }
    }
    run_made(store, text_take(&drops));
}

void db_renew_managed(struct store *store) {
    enum standing *standings = survey(store);
    drop_internal(store, standings);
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        enum standing standing = standings[object - sql_objects];
        if (!is_internal(object) && standing == OUTDATED) {
            run_made(store, text_format("DROP VIEW main.%s", object->name));
        }
        if (is_internal(object) || standing != CURRENT) {
            db_exec(store, object->sql);
        }
        if (!is_internal(object) && standing == ABSENT) {
            DB_RUN(store, "INSERT OR IGNORE INTO benchdb_views VALUES (?)", {TEXT(object->name)});
        }
    }
    free(standings);
}

void db_create_managed_tables(struct store *store) {
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        if (text_in(object->type, "table index")) {
            db_exec(store, object->sql);
        }
    }
}

/* A view that came after format 1 gives way to the user's object of that name. No other view may
 * rest on it, so whatever benchdb itself needs of it stands in sql/internal. */
static bool gives_way(struct store *store, const struct sql_object *object) {
    static const char of_format_1[] =
        "batch_scaling capacity checks cost current_runs evidence frontier goodput gpu_health intvty "
        "judged_requests metrics overview per_gpu point_attainment points quantiles repeats run_labels";
    return !is_internal(object) && !text_in(object->name, of_format_1) &&
           DB_INTEGER(store,
                      "SELECT 1 FROM main.sqlite_master WHERE name = ?1 COLLATE NOCASE"
                      " AND (type != 'view' OR ?1 NOT IN benchdb_views)",
                      {TEXT(object->name)});
}

static bool is_empty(struct store *store, const char *table) {
    char *sql = text_format("SELECT 1 FROM %s", table);
    sqlite3_stmt *statement = NULL;
    if (!db_failed(store)) {
        db_check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL));
    }
    bool empty = !db_step(store, statement);
    sqlite3_finalize(statement); /* db_step() has seen any failure */
    free(sql);
    return empty;
}

static void create_views_of(struct store *store, const char *sql, struct strings *seen);

/* `seen` has the names that were looked at already. */
static void create_temp(struct store *store, const struct sql_object *object,
                        struct strings *seen) {
    if (strings_contain(seen, object->name)) {
        return;
    }
    strings_add(seen, object->name);
    if (is_temp(store, object->name) || gives_way(store, object)) {
        return;
    }
    struct text body = {0};
    for (const struct sql_piece *piece = object->native; piece->text; piece++) {
        text_add(&body, piece->premise && is_empty(store, piece->premise) ? "NULL" : piece->text);
    }
    run_made(store,
             text_format("CREATE TEMP %s %s%s", object->type, object->name, text_string(&body)));
    create_views_of(store, text_string(&body), seen);
    text_free(&body);
}

static void create_views_of(struct store *store, const char *sql, struct strings *seen) {
    for (const char *at = sql; *at;) {
        size_t length = 0;
        while (isalnum((unsigned char)at[length]) || at[length] == '_') {
            length++;
        }
        const struct sql_object *object = length ? find_object(at, length) : NULL;
        if (object && text_equal(object->type, "view")) {
            create_temp(store, object, seen);
        }
        at += length ? length : 1;
    }
}

void db_create_temp_views_of(struct store *store, const char *sql) {
    if (store->has_temp_views) {
        struct strings seen = {0};
        db_exec(store, "PRAGMA query_only = 0");
        create_views_of(store, sql, &seen);
        db_exec(store, "PRAGMA query_only = 1");
        strings_free(&seen);
    }
}

void db_create_temp_managed(struct store *store, const char *kind) {
    struct strings seen = {0};
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        if (text_equal(object->type, kind) || text_equal(object->name, kind)) {
            create_temp(store, object, &seen);
        }
    }
    strings_free(&seen);
}

bool db_is_current(struct store *store, const char *kind) {
    return DB_INTEGER(store, "SELECT 1 FROM main.benchdb_current WHERE kind = ?", {TEXT(kind)});
}

void db_drop_temp_views(struct store *store) {
    for (const struct sql_object *object = sql_objects; object->name; object++) {
        if (text_equal(object->type, "view") && is_temp(store, object->name)) {
            run_made(store, text_format("DROP VIEW temp.%s", object->name));
        }
    }
}
