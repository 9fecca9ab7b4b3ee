/* Storing figures ahead, as store/managed.h describes. */
#include "store/managed.h"

/* Each rests on those before it. The first has no rows without a GPU log. */
static const char *const tables[] = {"gpu_figures", "findings", "checked", "points"};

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

void db_store_figures(struct store *store) {
    if (db_is_current(store, "figures")) {
        return;
    }
    /* Preparing the live views takes longer than seeing that they have no rows. */
    bool has_logs = DB_INTEGER(store, "SELECT 1 FROM gpu_logs");
    bool is_whole = !has_logs && !DB_INTEGER(store, "SELECT 1 FROM runs WHERE point_id NOT IN"
                                                    " (SELECT point_id FROM benchdb_points)");
    for (size_t i = !has_logs; !is_whole && i < COUNT(tables); i++) {
        store_table(store, tables[i]);
    }
    db_drop_temp_views(store);
    db_exec(store, "INSERT INTO benchdb_current VALUES ('figures')");
}
