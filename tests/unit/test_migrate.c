/* The migration runner, with made-up later formats. */
#include "unit.h"

#include "store/db.h"

#include <string.h>
#include <unistd.h>

static char path[] = "/tmp/benchdb-migrate-XXXXXX";

static int open_format_1(void **state) {
    struct store *store =
        truncate(path, 0) == 0 ? store_open(path, STORE_CREATE, &(struct error){0}) : NULL;
    if (store) {
        db_exec(
            store,
            "CREATE TABLE notes AS SELECT 'kept' AS note; CREATE VIEW mine AS SELECT x FROM points;"
            "DROP VIEW cost; DELETE FROM benchdb_views WHERE name = 'cost';"
            "CREATE VIEW cost AS SELECT 'theirs' AS owner; COMMIT");
    }
    *state = store;
    return !store;
}

static int close_store(void **state) {
    store_close(*state);
    return 0;
}

static int released(struct embedded *files) {
    struct migrations built_in = migrations_built_in();
    memcpy(files, built_in.files, (size_t)built_in.count * sizeof *files);
    return built_in.count;
}

static void later_format_adds_and_leaves_the_users_objects(void **state) {
    struct store *store = *state;
    struct embedded files[64];
    struct migrations migrations = {files, released(files) + 1};
    files[migrations.count - 1].text = "ALTER TABLE runs ADD COLUMN shiny REAL;";
    db_migrate(store, migrations);
    assert_int_equal(db_format(store, migrations), migrations.count);
    assert_true(DB_INTEGER(
        store, "SELECT note = 'kept' AND owner = 'theirs' AND NOT EXISTS (SELECT * FROM mine)"
               " AND NOT EXISTS (SELECT shiny FROM current_runs) FROM notes, main.cost"));
}

static void failed_migration_leaves_nothing_of_the_ones_before(void **state) {
    struct embedded files[64];
    int count = released(files);
    struct migrations migrations = {files, count + 2};
    files[count].text = "CREATE TABLE half (a);";
    files[count + 1].text = "ALTER TABLE nowhere ADD COLUMN b;";
    db_migrate(*state, migrations);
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
