#include "analysis/pivot.h"

#include "base/mem.h"
#include "cli/reader.h"
#include "report/pivot_forms.h"

static bool print(const struct args *args, struct store *store, const struct pivot *pivot,
                  const char *value, struct error *error) {
    const char *format = reader_format(args, "table");
    struct text text = {0};
    bool ok = true;
    if (text_in(format, "svg xlsx")) {
        ok = (text_equal(format, "svg") ? pivot_draw : pivot_book)(&text, pivot, value, error);
    } else {
        struct display *displays = pivot_displays(pivot, value);
        struct presentation how = reader_presentation(args, TABLE_CHOSEN);
        how.displays = displays;
        if (format_is_for_people(how.format)) {
            char *title = display_axis(value);
            format_paragraph(&text, title, &how);
            text_add_char(&text, '\n');
            free(title);
        }
        ok = format_rows(&text, &pivot->rows, &how, 0, true, error);
        free(displays);
    }
    ok = ok && reader_write(args, store, &text, error);
    text_free(&text);
    return ok;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct pivot_request request = {args->operands.count ? args->operands.items[0]
                                                         : "output_throughput",
                                    args_text(args, "rows", "x"), args_text(args, "cols", "setup"),
                                    args_text(args, "baseline", NULL)};
    struct view_request view = {.name = "named_points", .embedded = true, .unsorted = true};
    struct strings known = store_columns(store, &view);
    char *needed = store_ok(store, error) ? pivot_columns(&request, &known, error) : NULL;
    struct rows points = {0};
    struct pivot pivot = {0};
    view.columns = needed;
    enum exit_status status =
        !store_ok(store, error) || (needed && !store_read(store, &view, &points, error))
            ? EXIT_FAILED
        : !needed || !pivot_make(&points, &request, &pivot, error) ? EXIT_USAGE
        : print(args, store, &pivot, request.value, error)         ? EXIT_DONE
                                                                   : EXIT_FAILED;
    for (size_t i = 0; status != EXIT_USAGE && i < pivot.notes.count; i++) {
        say("benchdb: %s", pivot.notes.items[i]);
    }
    if (status == EXIT_DONE && !rows_count(&points)) {
        say("benchdb: no rows");
    }
    pivot_free(&pivot);
    rows_free(&points);
    strings_free(&known);
    free(needed);
    return status;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, "points", body);
}

static const struct option options[] = {
    {"rows", "LIST", "columns of points, or keys of variant, to make rows of (default: x)", 0},
    {"cols", "LIST", "likewise, to make columns of (default: setup)", 0},
    {"baseline", "NAME", "add the ratio of each other column to this one", 0},
    {"format", "table|csv|tsv|json|markdown|xlsx|svg",
     "how to print it (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command pivot_command = {
    .name = "pivot",
    .operands = "[FIGURE]",
    .most_operands = 1,
    .summary = "Set one figure side by side, with ratios.",
    .details =
        "The figure is any numeric column of points; the default is output_throughput. A cell is one point. "
        "Where several would fall into it, the columns that tell them apart are added to the rows, and "
        "nothing is averaged.",
    .example =
        "benchdb pivot output_throughput --rows x --cols config --baseline default --profile l4\n"
        "benchdb pivot p99_ttft_ms --rows isl --cols hardware -o ttft.svg",
    .words =
        "output_throughput output_tput_per_cluster_gpu total_throughput request_throughput goodput_rps "
        "median_ttft_ms p99_ttft_ms median_tpot_ms p99_tpot_ms median_e2e_ms median_intvty",
    .options = {options, filter_options, slo_options},
    .run = run,
};
