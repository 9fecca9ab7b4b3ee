/* Opening, transactions and closing. */
#include "base/files.h"
#include "store/managed.h"
#include "store/write/ledger.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WAIT_STEP_MS = 10, TELL_AFTER_STEPS = 300, GIVE_UP_AFTER_STEPS = 100 * 60 * 60 };

void (*store_on_waiting)(const char *path);

static int wait_for_turn(void *context, int steps) {
    struct store *store = context;
    if (store->never_waits) {
        return 0;
    }
    if (steps == TELL_AFTER_STEPS && store_on_waiting && !store->told_waiting) {
        store_on_waiting(store->path);
        store->told_waiting = true;
    }
    sqlite3_sleep(WAIT_STEP_MS);
    return steps < GIVE_UP_AFTER_STEPS;
}

/* A view opens thousands of small temporary tables; these two keep each from taking a lock for
 * every allocation and twenty pages up front. Once SQLite has started they are refused, and in
 * force. */
static void tune_library(void) {
    (void)sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    (void)sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
}

static void configure(struct store *store, bool may_have_readers) {
    db_check(store, sqlite3_busy_handler(store->db, wait_for_turn, store));
    db_add_functions(store);
    db_exec(store, "PRAGMA page_size = 16384");
    /* A writer's cache holds a whole batch, so readers are locked out only while that is committed.
     * Elsewhere, memory costs more to get than a page does to read or write. */
    db_exec(store, !may_have_readers              ? "PRAGMA cache_size = -2048"
                   : store->mode <= STORE_INSPECT ? "PRAGMA cache_size = -8192"
                                                  : "PRAGMA cache_size = -32768");
}

/* Goes on in a private copy, which SQLite keeps among its temporary files and deletes. */
static void switch_to_copy(struct store *store) {
    sqlite3 *original = store->db;
    db_forget_statements(store);
    store->is_copy = true;
    if (db_check(store, sqlite3_open_v2("", &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                        NULL))) {
        configure(store, true);
        sqlite3_backup *backup = sqlite3_backup_init(store->db, "main", original, "main");
        db_check(store, backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(store->db));
        db_check(store, sqlite3_backup_finish(backup));
    }
    sqlite3_close(original);
}

/* If not, errno says why. */
static bool may_write_beside(const char *path) {
    char *folder = path_folder(path);
    bool writable = access(folder, W_OK) == 0;
    free(folder); /* which leaves errno alone */
    return writable;
}

/* SQLite also needs the folder, for its journal. */
static bool is_writable(const struct store *store) {
    return !sqlite3_db_readonly(store->db, "main") &&
           may_write_beside(sqlite3_db_filename(store->db, "main"));
}

static void open_connection(struct store *store, bool exists) {
    tune_library();
    /* "./" keeps SQLite from taking a name such as ":memory:" or "file:x" for anything but a file.
     */
    char *file = text_format("%s%s", store->path[0] == '/' ? "" : "./", store->path);
    /* A reader too asks for write access, to roll back what a killed import left. SQLite falls back
     * to reading where that is refused. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (exists ? 0 : SQLITE_OPEN_CREATE);
    bool in_memory = store->mode == STORE_REHEARSE && !exists;
    if (db_check(store, sqlite3_open_v2(in_memory ? ":memory:" : file, &store->db, flags, NULL))) {
        configure(store, exists);
    }
    free(file);
}

static struct store *store_new(const char *path, enum store_mode mode) {
    struct store *store = mem_zeroed(1, sizeof *store);
    store->path = mem_strdup(path);
    store->mode = mode;
    return store;
}

struct store *store_open(const char *path, enum store_mode mode, struct error *error) {
    struct store *store = store_new(path, mode);
    struct stat status;
    bool creates = mode == STORE_CREATE || mode == STORE_REHEARSE;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT) {
        error_set(&store->error, 0, "%s: %s", path, strerror(errno));
    } else if (exists && !S_ISREG(status.st_mode)) {
        error_set(&store->error, 0, "%s: not a benchdb warehouse; --db names a file", path);
    } else if (!exists && mode == STORE_CREATE && !may_write_beside(path)) {
        error_set(&store->error, 0, "%s: can't be made in that folder: %s", path, strerror(errno));
    } else if (exists || creates) {
        open_connection(store, exists);
    }
    struct migrations migrations = migrations_built_in();
    int format = store->db ? db_format(store, migrations) : 0;
    if (!format && !creates) {
        error_set(
            &store->error, 0,
            "no warehouse at %s; make one with \"benchdb import FOLDER\", or name it with --db",
            path);
    }
    /* A reader brings its own views, so only a missing migration makes it write. */
    bool writes = mode > STORE_INSPECT || format < migrations.count;
    bool must_stay = mode == STORE_INSPECT || (mode != STORE_WRITE && mode != STORE_CREATE &&
                                               format && !db_failed(store) && !is_writable(store));
    if (!db_failed(store) && writes && must_stay) {
        switch_to_copy(store);
    }
    if (!db_failed(store) && writes) {
        db_migrate(store, migrations);
    }
    if (!store_ok(store, error)) {
        store_close(store);
        return NULL;
    }
    return store;
}

struct store *db_open_scratch(const char *path) {
    struct store *store = store_new(path, STORE_REHEARSE);
    open_connection(store, false);
    struct migrations migrations = migrations_built_in();
    db_exec(store, "BEGIN");
    for (int format = 0; format < migrations.count; format++) {
        db_migrate_once(store, migrations, format);
    }
    db_create_managed_tables(store);
    return store;
}

/* The first one's lock keeps writers from committing, unless the user has chosen a write-ahead log.
 * A writer that waits for that lock refuses the twin its own. */
struct store *db_open_twin(struct store *store) {
    if (db_failed(store) || store->is_copy ||
        sqlite3_txn_state(store->db, "main") != SQLITE_TXN_READ ||
        DB_INTEGER(store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode")) {
        return NULL;
    }
    struct store *twin = store_new(store->path, STORE_READ);
    twin->never_waits = true;
    open_connection(twin, true);
    db_exec(twin, "BEGIN; SELECT 1 FROM benchdb_format");
    if (db_failed(twin)) {
        store_close(twin);
        return NULL;
    }
    return twin;
}

void store_close(struct store *store) {
    if (!store) {
        return;
    }
    db_forget_statements(store);
    if (store->db && db_failed(store)) {
        /* After a failed write, it takes a read to play the journal back and leave one file. If
         * that fails too, the next process to open the warehouse does it. */
        sqlite3_busy_timeout(store->db, 0);
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
        sqlite3_exec(store->db, "PRAGMA user_version", NULL, NULL, NULL);
    }
    sqlite3_close(store->db);
    ledger_close(store);
    ledger_wait(store);
    strings_free(&store->made_sql);
    text_free(&store->paused);
    free(store->prepared.items);
    free(store->path);
    free(store);
}

bool store_ok(const struct store *store, struct error *error) {
    return !db_failed(store) || FAIL(error, "%s", store->error.message);
}

void store_begin(struct store *store) {
    if (!db_failed(store) && sqlite3_get_autocommit(store->db)) {
        db_exec(store, store->mode <= STORE_INSPECT ? "BEGIN" : "BEGIN IMMEDIATE");
    }
}

bool store_commit_batch(struct store *store, struct error *error) {
    if (!db_failed(store) && store->mode < STORE_REHEARSE && !sqlite3_get_autocommit(store->db)) {
        db_resume_inserts(store);
        db_exec(store, "COMMIT");
    }
    return store_ok(store, error);
}

bool store_commit(struct store *store, struct error *error) {
    if (store->mode < STORE_REHEARSE && !store->is_copy) {
        store_begin(store);
        db_resume_inserts(store);
        db_store_figures(store);
    }
    return store_commit_batch(store, error);
}

void store_drop_cache(struct store *store) {
    /* Goodput reads every request once more, which would fill the cache. A batch still stays in
     * memory until it is committed. */
    db_exec(store, "PRAGMA shrink_memory; PRAGMA cache_size = -8192; PRAGMA cache_spill = 4096");
}
