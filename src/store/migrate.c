/* The warehouse's format. PRAGMA user_version counts the migrations that it has had. */
#include "store/db.h"

enum { APPLICATION_ID = 0x62656E63 }; /* "benc" */

static int count_of(const struct embedded *list) {
    int count = 0;
    while (list[count].name) {
        count++;
    }
    return count;
}

int db_format(struct store *store, const struct embedded *migrations) {
    /* One statement, so that another process can't create the warehouse between the readings. */
    int64_t format = DB_INTEGER(
        store,
        "SELECT iif(application_id = ?1 AND user_version > 0, user_version,"
        " iif(application_id OR user_version OR EXISTS (SELECT 1 FROM sqlite_master), -1, 0))"
        " FROM pragma_application_id, pragma_user_version",
        {INT(APPLICATION_ID)});
    if (format < 0) {
        db_check(store, SQLITE_NOTADB);
    } else if (format > count_of(migrations)) {
        error_set(&store->error, 0,
                  "%s: written by a newer benchdb (format %lld; this one reads up to %d)",
                  store->path, (long long)format, count_of(migrations));
    }
    return db_failed(store) ? 0 : (int)format;
}

/* A name that the user has taken for something of their own is left to them. */
static bool view_is_stale(struct store *store, const struct embedded *view) {
    return !DB_INTEGER(
        store,
        "SELECT 1 FROM sqlite_master WHERE name = ?1 COLLATE NOCASE AND (type != 'view'"
        " OR sql || ';' || char(10) = ?2 OR ?1 NOT IN managed_views)",
        {TEXT(view->name), TEXT(view->sql)});
}

void db_migrate(struct store *store, const struct embedded *migrations,
                const struct embedded *views) {
    bool current = db_format(store, migrations) == count_of(migrations);
    for (const struct embedded *view = views; current && view->name; view++) {
        current = !view_is_stale(store, view);
    }
    if (current) {
        return;
    }
    db_exec(store, "BEGIN IMMEDIATE");
    for (int format = db_format(store, migrations); migrations[format].name; format++) {
        char *stamp = text_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                  APPLICATION_ID, format + 1);
        db_exec(store, migrations[format].sql);
        db_exec(store, stamp);
        free(stamp);
    }
    for (const struct embedded *view = views; view->name; view++) {
        if (view_is_stale(store, view)) {
            char *replace = text_format("DROP VIEW IF EXISTS %s; %s", view->name, view->sql);
            db_exec(store, replace);
            DB_RUN(store, "INSERT OR IGNORE INTO managed_views VALUES (?)", {TEXT(view->name)});
            free(replace);
        }
    }
    store_commit(store, &(struct error){0}); /* a failure stays in the store */
}
