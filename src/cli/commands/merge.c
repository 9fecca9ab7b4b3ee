#include "base/files.h"
#include "base/mem.h"
#include "cli/say.h"
#include "store/write/edit.h"

/* All are opened before anything is written, so a wrong name changes nothing. */
static bool open_all(const struct args *args, struct store **others, struct error *error) {
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *path = args->operands.items[i];
        if (files_are_same(path, args_warehouse(args))) {
            return FAIL(error, "%s is the warehouse that is being merged into", path);
        }
        if (!(others[i] = store_open(path, STORE_INSPECT, error))) {
            return false;
        }
    }
    return true;
}

static enum exit_status run(const struct args *args) {
    bool rehearsal = args_has(args, "dry-run");
    struct error error = {0};
    struct store **others = mem_zeroed(args->operands.count, sizeof(struct store *));
    struct store *store =
        open_all(args, others, &error)
            ? store_open(args_warehouse(args), rehearsal ? STORE_REHEARSE : STORE_CREATE, &error)
            : NULL;
    struct merge_counts counts = {0};
    for (size_t i = 0; i < args->operands.count; i++) {
        if (store) {
            store_begin(store);
            store_merge(store, others[i], &counts);
        }
        store_close(others[i]);
    }
    bool ok = store && store_commit(store, &error);
    if (ok) {
        say("%zu run%s %s, %zu already known, %zu removed earlier", counts.added,
            say_plural(counts.added), rehearsal ? "would be added" : "added", counts.known,
            counts.removed);
    }
    store_close(store);
    free(others);
    return ok ? EXIT_DONE : say_failure(&error);
}

static const struct option options[] = {
    {"dry-run", NULL, "count the runs, and change nothing", 'n'},
    {0},
};

const struct command merge_command = {
    .name = "merge",
    .operands = "DB...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Add other warehouses' runs to this one.",
    .details =
        "A run that several of them have is kept once. Where labels or prices conflict, this warehouse's stay.",
    .example = "benchdb merge host1.sqlite host2.sqlite",
    .options = {options},
    .run = run,
};
