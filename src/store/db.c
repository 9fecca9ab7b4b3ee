#include "store/db.h"

#include <string.h>

bool db_failed(const struct store *store) {
    return error_is_set(&store->error);
}

bool db_check(struct store *store, int result) {
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE) {
        int cause = sqlite3_system_errno(store->db);
        bool of_system = cause && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN);
        const char *message = sqlite3_errcode(store->db) == result ? sqlite3_errmsg(store->db)
                                                                   : sqlite3_errstr(result);
        if (result == SQLITE_ERROR || result == SQLITE_AUTH) { /* about the SQL, not the file */
            error_set(&store->error, 0, "%s", message);
        }
        error_set(&store->error, 0, "%s: %s%s%s", store->path,
                  result == SQLITE_NOTADB ? "not a benchdb warehouse; name another file with --db"
                                          : message,
                  of_system ? ": " : "", of_system ? strerror(cause) : "");
    }
    return !db_failed(store);
}

void db_exec(struct store *store, const char *sql) {
    if (!db_failed(store)) {
        db_check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    }
}

void db_bind(struct store *store, sqlite3_stmt *statement, int index, const struct bind *bind) {
    int result = !statement                   ? SQLITE_OK
                 : bind->type == BIND_INTEGER ? sqlite3_bind_int64(statement, index, bind->integer)
                 : bind->type == BIND_REAL    ? sqlite3_bind_double(statement, index, bind->real)
                 : bind->type == BIND_TEXT
                     ? sqlite3_bind_text(statement, index, bind->text, -1, SQLITE_STATIC)
                 : bind->type == BIND_BLOB
                     ? sqlite3_bind_blob64(statement, index, bind->text, (size_t)bind->integer,
                                           SQLITE_STATIC)
                     : sqlite3_bind_null(statement, index);
    if (result != SQLITE_OK) {
        db_check(store, result);
    }
}

static sqlite3_stmt *prepared(struct store *store, const char *sql) {
    for (size_t i = 0; i < store->prepared.count; i++) {
        if (store->prepared.items[i].sql == sql) {
            return store->prepared.items[i].statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    if (db_check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL))) {
        *LIST_PUSH(&store->prepared) = (struct prepared){sql, statement};
    }
    return statement;
}

const char *db_keep_sql(struct store *store, char *sql) {
    for (size_t i = 0; i < store->made_sql.count; i++) {
        if (text_equal(store->made_sql.items[i], sql)) {
            free(sql);
            return store->made_sql.items[i];
        }
    }
    strings_adopt(&store->made_sql, sql);
    return sql;
}

void db_pause_inserts(struct store *store, const char *table) {
    char *name = text_format("benchdb_%s_insert", table);
    char *sql = strstr(text_string(&store->paused), name)
                    ? NULL
                    : DB_TEXT(store, "SELECT sql FROM sqlite_master WHERE name = ?", {TEXT(name)});
    if (sql) {
        char *drop = text_format("DROP TRIGGER %s", name);
        text_addf(&store->paused, "%s;", sql);
        db_exec(store, drop);
        free(drop);
    }
    free(sql);
    free(name);
}

void db_resume_inserts(struct store *store) {
    db_exec(store, text_string(&store->paused));
    text_free(&store->paused);
}

int db_flush(struct store *store) {
    sqlite3_file *file = NULL;
    int result = sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return result == SQLITE_OK && file && file->pMethods
               ? file->pMethods->xSync(file, SQLITE_SYNC_NORMAL)
               : result;
}

void db_forget_statements(struct store *store) {
    while (store->prepared.count) {
        sqlite3_finalize(store->prepared.items[--store->prepared.count].statement);
    }
}

sqlite3_stmt *db_query(struct store *store, const struct query *query) {
    sqlite3_stmt *statement = db_failed(store) ? NULL : prepared(store, query->sql);
    for (int i = 0; i < (int)COUNT(query->binds) && query->binds[i].type != BIND_END; i++) {
        db_bind(store, statement, i + 1, &query->binds[i]);
    }
    return statement;
}

bool db_step(struct store *store, sqlite3_stmt *statement) {
    int result = db_failed(store) || !statement ? SQLITE_DONE : sqlite3_step(statement);
    if (result != SQLITE_ROW) {
        db_check(store, result);
        sqlite3_reset(statement); /* it returns the result just checked */
    }
    return result == SQLITE_ROW;
}

int db_run(struct store *store, sqlite3_stmt *statement) {
    while (db_step(store, statement)) {
    }
    return db_failed(store) ? 0 : sqlite3_changes(store->db);
}

int64_t db_integer(struct store *store, sqlite3_stmt *statement) {
    if (!db_step(store, statement)) {
        return 0;
    }
    int64_t integer = sqlite3_column_int64(statement, 0);
    db_check(store, sqlite3_reset(statement));
    return integer;
}

char *db_text(struct store *store, sqlite3_stmt *statement) {
    if (!db_step(store, statement)) {
        return NULL;
    }
    char *text = mem_strdup(db_column_text(store, statement, 0));
    db_check(store, sqlite3_reset(statement));
    return text;
}

struct ids db_ids(struct store *store, sqlite3_stmt *statement) {
    struct ids ids = {0};
    while (db_step(store, statement)) {
        *LIST_PUSH(&ids) = sqlite3_column_int64(statement, 0);
    }
    return ids;
}

void db_copy_rows(struct store *from, sqlite3_stmt *select, struct store *into,
                  sqlite3_stmt *insert) {
    while (db_step(from, select)) {
        int count = sqlite3_column_count(select);
        for (int i = 0; insert && i < count; i++) {
            db_check(into, sqlite3_bind_value(insert,
                                              sqlite3_bind_parameter_count(insert) - count + 1 + i,
                                              sqlite3_column_value(select, i)));
        }
        db_run(into, insert);
    }
}

const char *db_column_text(struct store *store, sqlite3_stmt *statement, int column) {
    if (sqlite3_column_type(statement, column) == SQLITE_NULL) {
        return NULL;
    }
    const char *text = (const char *)sqlite3_column_text(statement, column);
    db_check(store, text ? SQLITE_OK : SQLITE_NOMEM);
    return text ? text : "";
}

struct value db_column_value(struct store *store, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
        return (struct value){sqlite3_column_double(statement, column), NULL};
    }
    return (struct value){NAN, mem_strdup(db_column_text(store, statement, column))};
}

double db_column_number(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(statement, column);
}
