/* The warehouse's format. PRAGMA user_version counts the migrations that it has had. */
#include "store/managed.h"

enum { APPLICATION_ID = 0x62656E63 }; /* "benc" */

struct migrations migrations_built_in(void) {
    struct migrations migrations = {embedded_next("schema/", NULL), 0};
    for (const struct embedded *file = NULL; (file = embedded_next("schema/", file));) {
        migrations.count++;
    }
    return migrations;
}

/* What the shell's .dump restores has the tables, but not the pragmas. -1 if it is no such thing.
 */
static int64_t format_of_dump(struct store *store) {
    if (DB_INTEGER(store, "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN"
                          " ('runs', 'sources', 'request_totals', 'gap_blobs', 'gpu_logs')") < 5 ||
        DB_INTEGER(store, "PRAGMA application_id")) {
        return -1;
    }
    return DB_INTEGER(store, "SELECT 1 FROM sqlite_master WHERE name = 'benchdb_format'")
               ? DB_INTEGER(store, "SELECT coalesce(max(format), -1) FROM benchdb_format")
               : 1;
}

int db_format(struct store *store, struct migrations migrations) {
    /* One statement, so that another process can't create the warehouse between the readings. */
    int64_t format = DB_INTEGER(
        store,
        "SELECT iif(application_id = ?1 AND user_version > 0, user_version,"
        " iif(application_id OR user_version OR EXISTS (SELECT 1 FROM sqlite_master), -1, 0))"
        " FROM pragma_application_id, pragma_user_version",
        {INT(APPLICATION_ID)});
    format = format < 0 ? format_of_dump(store) : format;
    if (format < 0) {
        db_check(store, SQLITE_NOTADB);
    } else if (format > migrations.count) {
        error_set(&store->error, 0,
                  "%s: written by a newer benchdb (format %lld; this one reads up to %d)",
                  store->path, (long long)format, migrations.count);
    }
    return db_failed(store) ? 0 : (int)format;
}

void db_migrate_once(struct store *store, struct migrations migrations, int format) {
    db_exec(store, migrations.files[format].text);
    if (format == 2) {
        db_carry_runs_to_format_3(store);
    }
}

void db_migrate(struct store *store, struct migrations migrations) {
    if (db_format(store, migrations) == migrations.count && db_managed_are_current(store) &&
        DB_INTEGER(store, "PRAGMA user_version")) {
        return;
    }
    db_exec(store, "BEGIN IMMEDIATE");
    int first = db_format(store, migrations);
    for (int format = first; format < migrations.count; format++) {
        db_migrate_once(store, migrations, format);
    }
    char *stamp = text_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              APPLICATION_ID, migrations.count);
    db_exec(store, stamp);
    free(stamp);
    db_renew_managed(store);
    /* A new warehouse is committed with what first goes into it. A failure stays in the store. */
    if (first) {
        store_commit(store, &(struct error){0});
    }
}
