#include "base/files.h"
#include "base/mem.h"
#include "cli/reader.h"
#include "store/query/files.h"

#include <unistd.h>

static bool confirm(size_t count, struct error *error) {
    if (!isatty(STDIN_FILENO)) {
        return FAIL(error,
                    "%zu run%s would be deleted; there is no terminal to ask on, so add --yes",
                    count, say_plural(count));
    }
    char answer[16] = "";
    fprintf(stderr, "Delete %zu run%s, with all requests and GPU logs? [y/N] ", count,
            say_plural(count));
    return (fgets(answer, sizeof answer, stdin) && text_in(text_trim(answer), "y yes")) ||
           FAIL(error, "nothing was removed");
}

/* On standard output, as a list that a script can read. */
static bool list_files(struct store *store, struct run_ids runs, struct error *error) {
    struct strings paths = store_files_of_runs(store, runs);
    struct text lines = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct text printable = {0};
        display_printable(&printable, paths.items[i]);
        text_addf(&lines, "%s\n", printable.data);
        text_free(&printable);
    }
    bool ok =
        store_ok(store, error) && output_write(NULL, text_string(&lines), lines.length, error);
    text_free(&lines);
    strings_free(&paths);
    return ok;
}

static enum exit_status run(const struct args *args) {
    struct selection selection;
    struct error error = {0};
    if (!reader_parse_selection(args, &selection, &error) ||
        (!selection_has_filter(&selection) &&
         !FAIL(&error, "remove needs a filter, such as --profile NAME"))) {
        return say_misuse(args, &error);
    }
    bool rehearsal = args_has(args, "dry-run");
    struct store *store =
        store_open(args_warehouse(args), rehearsal ? STORE_REHEARSE_EDIT : STORE_WRITE, &error);
    if (!store) {
        return say_failure(&error);
    }
    /* No lock is held while the user thinks. Ids are never reused, so only what was counted goes.
     */
    struct run_ids runs = store_select_runs(store, &selection);
    bool ok = rehearsal ? list_files(store, runs, &error) : store_ok(store, &error);
    if (ok && runs.count && !rehearsal &&
        (ok = args_has(args, "yes") || confirm(runs.count, &error))) {
        store_begin(store);
        store_remove(store, runs);
        ok = store_commit(store, &error);
    }
    if (ok) {
        say("%zu run%s %s", runs.count, say_plural(runs.count),
            rehearsal ? "would be removed" : "removed");
    }
    free(runs.items);
    store_close(store);
    return ok ? EXIT_DONE : say_failure(&error);
}

static const struct option options[] = {
    {"yes", NULL, "don't ask", 'y'},
    {"dry-run", NULL, "count the runs, list their files, and change nothing", 'n'},
    {0},
};

const struct command remove_command = {
    .name = "remove",
    .summary = "Delete the selected runs.",
    .details =
        "It needs a filter. Removed runs and their GPU logs stay away from later imports and merges, until "
        "import --force. The result files are not touched.",
    .example =
        "benchdb remove --profile l4 --config default --dry-run\nbenchdb remove --where superseded --yes",
    .options = {options, filter_options},
    .run = run,
};
