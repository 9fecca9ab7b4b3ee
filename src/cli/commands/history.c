#include "analysis/history.h"

#include "base/mem.h"
#include "cli/reader.h"
#include "report/history_picture.h"
#include "report/text/display.h"

#include <math.h>

static bool print(const struct args *args, struct store *store, const struct rows *changes,
                  struct error *error) {
    struct display *displays = mem_zeroed(changes->names.count, sizeof *displays);
    for (size_t i = 0; i < changes->names.count; i++) {
        const char *name = changes->names.items[i];
        displays[i] = display_of(name);
        /* What changed in a row is no label of it. */
        if (i > rows_find(changes, "metric")) {
            displays[i].role = DISPLAY_FIGURE;
            displays[i].rank =
                text_in(name, "measured_at commit_id before after change_pct verdict settings")
                    ? 50
                    : 100;
        }
    }
    struct presentation how = reader_presentation(args, TABLE_TIDY);
    how.displays = displays;
    bool ok = reader_print_rows(args, store, changes, &how, error);
    free(displays);
    return ok;
}

static void sum_up(const struct history *history) {
    size_t changes = rows_count(&history->changes);
    size_t short_ones = history->tracks - history->followed;
    if (history->followed) {
        say("benchdb: %zu lasting change%s in the %zu load%s followed through time", changes,
            say_plural(changes), history->followed, say_plural(history->followed));
    }
    if (short_ones) {
        say("benchdb: %zu of %zu load%s measured on fewer than 6 occasions, too few for a change to show; \"benchdb compare\" takes any two",
            short_ones, history->tracks, history->tracks == 1 ? " was" : "s were");
    }
    if (history->undated) {
        say("benchdb: left out %zu run%s without a date", history->undated,
            say_plural(history->undated));
    } else if (!history->tracks) {
        say("benchdb: no rows");
    }
    for (size_t i = 0; i < history->notes.count; i++) {
        say("benchdb: %s", history->notes.items[i]);
    }
    for (size_t i = 0; i < history->regressions.count; i++) {
        say("benchdb: over the limit: %s", history->regressions.items[i]);
    }
}

static bool draw(const struct args *args, struct store *store, const struct rows *levels,
                 struct error *error) {
    struct text picture = {0};
    bool ok = history_draw(&picture, levels, error) && reader_write(args, store, &picture, error);
    text_free(&picture);
    return ok;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct metrics metrics = {0};
    struct history_request request = {&metrics, NAN,
                                      text_equal(reader_format(args, "table"), "svg")};
    struct history history = {0};
    enum exit_status status = EXIT_FAILED;
    if (!args_number(args, "fail-over", 0, &request.fail_over_pct, error) ||
        !choices_of_metrics(store, args_text(args, "metrics", NULL), HISTORY_OWN_METRIC, &metrics,
                            error)) {
        status = EXIT_USAGE;
    } else if (history_read(store, &request, &history, error) &&
               (request.with_levels ? draw(args, store, &history.levels, error)
                                    : print(args, store, &history.changes, error))) {
        sum_up(&history);
        status = history.regressions.count ? EXIT_GATE : EXIT_DONE;
    }
    history_free(&history);
    choices_free_metrics(&metrics);
    return status;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, NULL, body);
}

static const struct option options[] = {
    {"metrics", "LIST",
     "follow these figures of repeats, cost or measures, or success_pct, and not the usual ones",
     0},
    {"fail-over", "PCT",
     "exit with 3 if a metric now stands worse by more than PCT percent than before a change", 0},
    {"format", "table|csv|tsv|json|markdown|xlsx|svg",
     "how to print it (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command history_command = {
    .name = "history",
    .summary = "Say when a figure changed for good, and at which commit.",
    .details =
        "It follows each set-up, workload and load through time, across commits, versions and a changed setting. A change has to "
        "last for three nights or commits, so one bad night is none. The more it watches, the more evidence it "
        "asks for, which keeps false alarms rare.",
    .example =
        "benchdb history --sweep nightly\nbenchdb history --metrics output_throughput --fail-over 15",
    .options = {options, filter_options, slo_options},
    .run = run,
};
