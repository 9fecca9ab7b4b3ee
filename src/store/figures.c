/* Storing figures ahead, as store/managed.h describes. */
#include "base/parallel.h"
#include "store/managed.h"

/* So many runs without stored figures are worth a second connection. */
enum { MANY_RUNS = 4096 };

/* Each rests on those before it. The first has no rows without a GPU log. */
static const char *const tables[] = {"gpu_figures", "findings", "checked", "points"};

enum { GPU_FIGURES, FINDINGS, CHECKED, POINTS };

static void run_made(struct store *store, char *sql) {
    db_exec(store, sql);
    free(sql);
}

static void empty_live_view(struct store *store, const char *table) {
    run_made(store, text_format(
                        "DROP VIEW IF EXISTS temp.benchdb_live_%s; CREATE TEMP VIEW benchdb_live_%s"
                        " AS SELECT * FROM main.benchdb_%s WHERE 0",
                        table, table, table));
}

void db_create_empty_live_views(struct store *store) {
    for (size_t i = 0; i < COUNT(tables); i++) {
        empty_live_view(store, tables[i]);
    }
    db_exec(store, "CREATE TEMP VIEW benchdb_all_points AS SELECT * FROM benchdb_points");
}

/* A live view that has been stored is emptied, so that the next ones needn't prepare it again. */
static void store_table(struct store *store, const char *table) {
    char *live = text_format("benchdb_live_%s", table);
    db_create_temp_managed(store, live);
    run_made(store, text_format("INSERT OR FAIL INTO benchdb_%s SELECT * FROM %s", table, live));
    empty_live_view(store, table);
    free(live);
}

static void store_findings(struct store *store) {
    for (size_t i = DB_INTEGER(store, "SELECT 1 FROM gpu_logs") ? GPU_FIGURES : FINDINGS;
         i < POINTS; i++) {
        store_table(store, tables[i]);
    }
}

/* The findings take as long as the points. So while the writer stores the one, a reader works out
 * the other in memory, all but their column of warnings. */
struct team {
    struct store *writer;
    struct store *reader;
};

static const char attach[] = "ATTACH ':memory:' AS benchdb_reader";

static void do_share(void *context, size_t index) {
    const struct team *team = context;
    if (index == 0) {
        store_findings(team->writer);
        return;
    }
    empty_live_view(team->reader, tables[FINDINGS]);
    db_create_temp_managed(team->reader, "benchdb_live_points");
    db_exec(
        team->reader,
        "CREATE TABLE benchdb_reader.points_ahead AS SELECT * FROM benchdb_live_points; COMMIT");
}

/* A reader sees only what is committed. The writer takes its lock again at once, and the reader
 * holds its own from before the writer has anything to write. */
static void store_as_team(struct store *store) {
    db_exec(store, "COMMIT; BEGIN IMMEDIATE");
    struct team team = {
        store, db_failed(store) ? NULL : store_open(store->path, STORE_READ, &store->error)};
    if (!team.reader) {
        return;
    }
    db_exec(team.reader, attach);
    db_exec(team.reader, "BEGIN; SELECT 1 FROM benchdb_format");
    db_exec(store, "PRAGMA cache_spill = OFF");
    parallel_for(2, 1, do_share, &team);
    sqlite3_int64 size = 0;
    unsigned char *image =
        store_ok(team.reader, &store->error)
            ? mem_check(sqlite3_serialize(team.reader->db, "benchdb_reader", &size, 0))
            : NULL;
    store_close(team.reader);
    db_exec(store, attach);
    db_check(store, sqlite3_deserialize(store->db, "benchdb_reader", image, size, size,
                                        SQLITE_DESERIALIZE_FREEONCLOSE));
    db_exec(store, embedded_text("sql/queries/take_points.sql"));
}

void db_store_figures(struct store *store) {
    if (db_is_current(store, "figures")) {
        return;
    }
    if (parallel_jobs() > 1 && !DB_INTEGER(store, "SELECT 1 FROM benchdb_checked") &&
        DB_INTEGER(store, "SELECT 1 FROM main.runs LIMIT 1 OFFSET ?", {INT(MANY_RUNS)})) {
        store_as_team(store);
    } else {
        store_findings(store);
        store_table(store, tables[POINTS]);
    }
    db_drop_temp_views(store);
    db_exec(store, "INSERT INTO benchdb_current VALUES ('figures')");
}
