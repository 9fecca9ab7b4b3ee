/* The migration runner, with made-up later formats. */
#include "unit.h"

#include "store/db.h"

#include <unistd.h>

static char path[] = "/tmp/benchdb-migrate-XXXXXX";

static int open_format_1(void **state) {
    struct store *store =
        truncate(path, 0) == 0 ? store_open(path, STORE_CREATE, &(struct error){0}) : NULL;
    if (store) {
        db_exec(
            store,
            "CREATE TABLE notes AS SELECT 'kept' AS note; CREATE VIEW mine AS SELECT x FROM points;"
            "CREATE VIEW later AS SELECT 'theirs' AS owner");
    }
    *state = store;
    return !store;
}

static int close_store(void **state) {
    store_close(*state);
    return 0;
}

static int64_t released(struct embedded *list) {
    int64_t count = 0;
    for (; embedded_migrations[count].name; count++) {
        list[count] = embedded_migrations[count];
    }
    return count;
}

static void later_format_adds_and_leaves_the_users_objects(void **state) {
    struct store *store = *state;
    struct embedded migrations[64] = {{0}};
    int64_t count = released(migrations);
    migrations[count] = (struct embedded){"next", "ALTER TABLE runs ADD COLUMN shiny REAL;"};
    static const struct embedded views[] = {
        {"points", "CREATE VIEW points AS SELECT x, shiny FROM runs;\n"},
        {"later", "CREATE VIEW later AS SELECT 'ours' AS owner;\n"},
        {0}};
    db_migrate(store, migrations, views);
    assert_int_equal(db_format(store, migrations), count + 1);
    assert_true(DB_INTEGER(
        store, "SELECT note = 'kept' AND owner = 'theirs' AND NOT EXISTS (SELECT * FROM mine)"
               " AND NOT EXISTS (SELECT shiny FROM points) FROM notes, later"));
}

static void failed_migration_leaves_nothing_of_the_ones_before(void **state) {
    struct embedded migrations[64] = {{0}};
    int64_t count = released(migrations);
    migrations[count] = (struct embedded){"good", "CREATE TABLE half (a);"};
    migrations[count + 1] = (struct embedded){"bad", "ALTER TABLE nowhere ADD COLUMN b;"};
    db_migrate(*state, migrations, embedded_views);
    assert_true(db_failed(*state));
    store_close(*state);
    *state = store_open(path, STORE_READ, &(struct error){0});
    assert_non_null(*state);
    assert_int_equal(db_format(*state, migrations), count);
    assert_true(
        DB_INTEGER(*state, "SELECT NOT EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'half')"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(later_format_adds_and_leaves_the_users_objects,
                                        open_format_1, close_store),
        cmocka_unit_test_setup_teardown(failed_migration_leaves_nothing_of_the_ones_before,
                                        open_format_1, close_store),
    };
    int fd = mkstemp(path);
    int failed = fd < 0 || close(fd) != 0 || cmocka_run_group_tests(tests, NULL, NULL);
    return unlink(path) != 0 || failed;
}
