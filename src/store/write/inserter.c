#include "store/write/inserter.h"

/* A statement of more values takes longer to prepare than it saves in a small import. */
enum { MOST_VALUES = 640, MOST_ROWS = 24 };

static size_t rows_at_once(const struct inserter *inserter) {
    size_t rows = MOST_VALUES / inserter->width;
    return rows < MOST_ROWS ? rows : MOST_ROWS;
}

struct inserter inserter_start(struct store *store, const char *into, size_t width) {
    return (struct inserter){.store = store, .into = into, .width = width};
}

const char *inserter_sql(const struct inserter *inserter, size_t rows) {
    struct text sql = {0};
    text_add(&sql, inserter->into);
    for (size_t row = 0; row < rows; row++) {
        text_add(&sql, row ? ", (?" : " VALUES (?");
        for (size_t i = 1; i < inserter->width; i++) {
            text_add(&sql, ", ?");
        }
        text_add(&sql, ")");
    }
    return db_keep_sql(inserter->store, text_take(&sql));
}

static void insert(struct store *store, const char *sql, const struct bind *binds, size_t count) {
    sqlite3_stmt *statement = DB_QUERY(store, sql);
    if (statement) {
        db_check(store, sqlite3_clear_bindings(statement));
    }
    for (size_t i = 0; i < count; i++) {
        if (binds[i].type != BIND_END) {
            db_bind(store, statement, (int)i + 1, &binds[i]);
        }
    }
    db_run(store, statement);
}

struct bind *inserter_row(struct inserter *inserter) {
    size_t full = rows_at_once(inserter);
    if (!inserter->binds) {
        inserter->binds = mem_resize(NULL, full * inserter->width, sizeof(struct bind));
    }
    if (inserter->waiting == full) {
        inserter->sql = inserter->sql ? inserter->sql : inserter_sql(inserter, full);
        insert(inserter->store, inserter->sql, inserter->binds, full * inserter->width);
        inserter->waiting = 0;
    }
    struct bind *row = inserter->binds + inserter->waiting++ * inserter->width;
    return memset(row, 0, inserter->width * sizeof *row);
}

void inserter_finish(struct inserter *inserter) {
    const char *one = inserter->waiting ? inserter_sql(inserter, 1) : NULL;
    for (size_t row = 0; row < inserter->waiting; row++) {
        insert(inserter->store, one, inserter->binds + row * inserter->width, inserter->width);
    }
    free(inserter->binds);
    *inserter = inserter_start(inserter->store, inserter->into, inserter->width);
}
