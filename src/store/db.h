/* The store's own view of SQLite: cached statements, bound parameters, and one place for errors. */
#ifndef BENCHDB_STORE_DB_H
#define BENCHDB_STORE_DB_H

#include "base/embedded.h"
#include "base/mem.h"
#include "base/text.h"
#include "model/evidence.h"
#include "model/rows.h"
#include "store/store.h"

#include <pthread.h>
#include <sqlite3.h>

struct store {
    sqlite3 *db;
    char *path;
    enum store_mode mode;
    struct error error;
    bool is_copy; /* of a warehouse that had to be changed, and must not be */
    bool told_waiting;
    bool never_waits; /* for a lock */
    struct {
        struct prepared {
            const char *sql;
            sqlite3_stmt *statement;
        } * items;
        size_t count;
        size_t capacity;
    } prepared;
    struct strings made_sql; /* of cached statements that are no literals */
    struct text paused;      /* makes the triggers again that this transaction has dropped */
    struct ledger *ledger;   /* what this transaction has changed, until it is settled; or NULL */
    pthread_t freeing;
    bool is_freeing;
    const struct selection *selection;
    struct share_of {
        size_t index;
        size_t count; /* 0 while it works out all curves */
    } share;
    bool has_temp_views; /* each is made when a statement first names it */
    bool where_on_runs;  /* the selection's `where` is about runs, not about the rows of the view */
};

struct bind {
    enum { BIND_END, BIND_NULL, BIND_INTEGER, BIND_REAL, BIND_TEXT, BIND_BLOB } type;
    int64_t integer;
    double real;
    const char *text;
};

/* clang-format off */
#define INT(x) {.type = BIND_INTEGER, .integer = (int64_t)(x)}
#define ID(x) {.type = (x) ? BIND_INTEGER : BIND_NULL, .integer = (x)} /* 0 is NULL */
#define REAL(x) {.type = BIND_REAL, .real = (x)}                       /* NaN is NULL */
#define TEXT(x) {.type = BIND_TEXT, .text = (x)}
#define BLOB(x) {.type = BIND_BLOB, .text = (x)->data, .integer = (int64_t)(x)->length} /* of a struct text */
#define VALUE(x) {.type = (x)->text ? BIND_TEXT : BIND_REAL, .real = (x)->number, .text = (x)->text}
/* clang-format on */

/* `sql` is cached by its address, so it must live as long as the store. Bound text is not copied.
 */
struct query {
    const char *sql;
    struct bind binds[13];
};

/* Frequent writes say OR FAIL. Any failure rolls the whole transaction back anyway, and this spares
 * SQLite a journal for each statement. */

/* Each takes the SQL and then, in braces, its parameters: DB_RUN(store, "... ?", {INT(1)}). */
#define DB_QUERY(store, ...) db_query(store, &(struct query){.sql = __VA_ARGS__})
#define DB_RUN(store, ...) db_run(store, DB_QUERY(store, __VA_ARGS__))
#define DB_INTEGER(store, ...) db_integer(store, DB_QUERY(store, __VA_ARGS__))
#define DB_TEXT(store, ...) db_text(store, DB_QUERY(store, __VA_ARGS__))

/* NULL once the store has failed, which the functions below accept. */
sqlite3_stmt *db_query(struct store *store, const struct query *query);
void db_bind(struct store *store, sqlite3_stmt *statement, int index, const struct bind *bind);

/* True while there is a row. Step until it is false, which resets the statement. */
bool db_step(struct store *store, sqlite3_stmt *statement);

/* Runs a statement to its end, and returns the number of rows that it changed. */
int db_run(struct store *store, sqlite3_stmt *statement);

/* The first column of the first row; else 0, or NULL. The caller frees the text. */
int64_t db_integer(struct store *store, sqlite3_stmt *statement);
char *db_text(struct store *store, sqlite3_stmt *statement);

struct ids {
    int64_t *items; /* the caller frees them */
    size_t count;
    size_t capacity;
};

/* The first column of every row. */
struct ids db_ids(struct store *store, sqlite3_stmt *statement);

/* Runs `insert` for each row of `select`, whose columns are its last parameters. */
void db_copy_rows(struct store *from, sqlite3_stmt *select, struct store *into,
                  sqlite3_stmt *insert);

/* NULL gives NaN, or NULL. The text is valid until the next step. */
double db_column_number(sqlite3_stmt *statement, int column);
const char *db_column_text(struct store *store, sqlite3_stmt *statement, int column);
struct value db_column_value(struct store *store, sqlite3_stmt *statement, int column);

/* All rows of a file in sql/queries, with no selection applied. The caller frees them. */
void db_read_query(struct store *store, const char *name, struct rows *rows);

/* Takes over a statement's text, and returns an equal one that lives as long as the store. */
const char *db_keep_sql(struct store *store, char *sql);

/* Drops the trigger on new rows of a table until they are resumed, as a commit does. */
void db_pause_inserts(struct store *store, const char *table);
void db_resume_inserts(struct store *store);

/* Waits until the disk has the pages that have left the cache, so that a commit has fewer to wait
 * for. Returns SQLite's result. */
int db_flush(struct store *store);

/* Finalizes the cached statements. */
void db_forget_statements(struct store *store);

/* Any number of statements, without parameters or caching. */
void db_exec(struct store *store, const char *sql);

/* Notes a failing result code; true for a good one, as long as the store hasn't failed. */
bool db_check(struct store *store, int result);
bool db_failed(const struct store *store);

/* The empty tables of a warehouse, in memory, which may have failed. Its messages name `path`. */
struct store *db_open_scratch(const char *path);

/* Another reader that sees what this one does, while its transaction lasts; NULL if there can be
 * none. */
struct store *db_open_twin(struct store *store);

/* The files of schema/. File N turns format N into format N + 1. */
struct migrations {
    const struct embedded *files;
    int count;
};

struct migrations migrations_built_in(void);

/* Applies the migrations that the warehouse lacks and renews its views, in one transaction. */
void db_migrate(struct store *store, struct migrations migrations);

/* Only turns that format into the next, inside the caller's transaction. */
void db_migrate_once(struct store *store, struct migrations migrations, int format);

/* Refuses a file that is no warehouse or is newer than `migrations`. Returns its format; 0 if
 * empty. */
int db_format(struct store *store, struct migrations migrations);

/* What follows schema/003_records.sql. */
void db_carry_runs_to_format_3(struct store *store);

/* Registers the functions of store/functions. */
void db_add_functions(struct store *store);
void db_add_collation(struct store *store);
void db_add_gaps_table(struct store *store);
void db_add_level_functions(struct store *store);
void db_add_pool_functions(struct store *store);

#endif
