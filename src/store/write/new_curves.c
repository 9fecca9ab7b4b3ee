#include "store/write/new_curves.h"

#include "base/parallel.h"
#include "store/managed.h"
#include "store/write/run_table.h"

/* So many runs are worth making a scratch warehouse. */
enum { MANY_RUNS = 2048 };

/* The time that writing a run takes, as a share of that which its figures take. */
#define WRITING 0.6

/* One thread's part: whole curves. */
struct share {
    struct run_rows rows;
    unsigned char *image; /* of its scratch warehouse, once that has their figures */
    sqlite3_int64 size;
    struct error error;
};

struct team {
    void (*write)(void *context);
    void *context;
    const char *path;
    struct share *shares; /* the first is the writer's */
};

static void do_share(void *context, size_t index) {
    const struct team *team = context;
    struct share *share = &team->shares[index];
    if (index == 0) {
        team->write(team->context);
    }
    if (share->rows.count) {
        struct store *scratch = db_open_scratch(team->path);
        run_table_create(scratch, &share->rows);
        db_store_figures(scratch);
        if (store_ok(scratch, &share->error)) {
            share->image = mem_check(sqlite3_serialize(scratch->db, "main", &share->size, 0));
        }
        store_close(scratch);
    }
}

/* So that all threads end at about the same time. */
static struct share *deal(const struct run_rows *rows, size_t threads) {
    struct share *shares = mem_zeroed(threads, sizeof *shares);
    double writers = fmax((1 + WRITING) / (double)threads - WRITING, 0);
    for (size_t i = 0, first = 0; i < threads; i++) {
        double dealt = writers + (1 - writers) * (double)i / (double)(threads - 1);
        size_t end = i + 1 < threads ? (size_t)(dealt * (double)rows->count) : rows->count;
        while (end && end < rows->count &&
               rows->items[end].series_id == rows->items[end - 1].series_id) {
            end++;
        }
        shares[i].rows = (struct run_rows){rows->items + first, end - first, 0, rows->is_known};
        first = end;
    }
    return shares;
}

static void take_figures(struct store *store, struct share *share) {
    if (error_is_set(&share->error)) {
        error_set(&store->error, 0, "%s", share->error.message);
    }
    if (!DB_INTEGER(store, "SELECT 1 FROM pragma_database_list WHERE name = 'benchdb_scratch'")) {
        db_exec(store, "ATTACH ':memory:' AS benchdb_scratch");
    }
    if (!share->image || db_failed(store)) {
        sqlite3_free(share->image);
        return;
    }
    db_check(store, sqlite3_deserialize(store->db, "benchdb_scratch", share->image, share->size,
                                        share->size, SQLITE_DESERIALIZE_FREEONCLOSE));
    db_exec(store, embedded_text("sql/queries/take_figures.sql"));
}

void new_curves_write(struct store *store, struct run_rows *rows, void (*write)(void *context),
                      void *context) {
    size_t threads = rows->count / MANY_RUNS + 1;
    threads = threads < parallel_jobs() ? threads : parallel_jobs();
    if (threads < 2 || store->mode == STORE_REHEARSE) {
        write(context);
        return;
    }
    run_table_sort(rows);
    struct team team = {write, context, store->path, deal(rows, threads)};
    parallel_for(threads, 1, do_share, &team);
    db_resume_inserts(store); /* there are now figures that a new run may outdate */
    for (size_t i = 0; i < threads; i++) {
        take_figures(store, &team.shares[i]);
    }
    free(team.shares);
}
