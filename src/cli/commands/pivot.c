#include "analysis/pivot.h"

#include "base/mem.h"
#include "cli/reader.h"
#include "report/page/picture.h"
#include "report/pivot_forms.h"

/* Each figure has charts of its own, since their axes differ. */
static bool draw(struct text *out, const struct rows *points, struct pivot_request request,
                 const char *title, struct error *error) {
    struct strings figures = request.figures;
    struct text charts = {0};
    bool whole = true;
    for (size_t i = 0; i < figures.count; i++) {
        struct pivot pivot = {0};
        request.figures = (struct strings){.items = &figures.items[i], .count = 1};
        request.baseline = NULL;
        if (pivot_make(points, &request, &pivot, &(struct error){0})) {
            whole &= pivot_draw(&charts, &pivot, title);
        }
        pivot_free(&pivot);
    }
    return picture_finish(out, &charts, whole, error);
}

static bool print(const struct args *args, struct store *store, const struct rows *points,
                  const struct pivot_request *request, struct pivot *pivot, struct error *error) {
    const char *format = reader_format(args, "table");
    const char *title = args_text(args, "title", NULL);
    struct text text = {0};
    bool ok =
        text_equal(format, "svg") ? draw(&text, points, *request, title, error)
        : text_equal(format, "xlsx")
            ? pivot_book(&text, pivot, title, error)
            : pivot_write(&text, pivot, title, reader_presentation(args, TABLE_CHOSEN), error);
    ok = ok && reader_write(args, store, &text, error);
    text_free(&text);
    return ok;
}

/* Each once. */
static struct strings list_figures(const struct args *args, struct store *store) {
    struct strings typed = args->operands.count ? strings_split(args->operands.items[0], ',')
                                                : pivot_usual_figures(store);
    struct strings figures = {0};
    for (size_t i = 0; i < typed.count; i++) {
        if (!strings_contain(&figures, typed.items[i])) {
            strings_add(&figures, typed.items[i]);
        }
    }
    strings_free(&typed);
    return figures;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct pivot_request request = {list_figures(args, store), args_text(args, "rows", NULL),
                                    args_text(args, "cols", "setup"),
                                    args_text(args, "baseline", NULL)};
    struct rows points = {0};
    struct pivot pivot = {0};
    enum exit_status status = EXIT_USAGE;
    if (pivot_check(store, &request, error)) {
        status = !pivot_read(store, &request, &points, error)           ? EXIT_FAILED
                 : !pivot_make(&points, &request, &pivot, error)        ? EXIT_USAGE
                 : print(args, store, &points, &request, &pivot, error) ? EXIT_DONE
                                                                        : EXIT_FAILED;
    }
    for (size_t i = 0; status != EXIT_USAGE && i < pivot.notes.count; i++) {
        say("benchdb: %s", pivot.notes.items[i]);
    }
    if (status == EXIT_DONE && !rows_count(&points)) {
        say("benchdb: no rows");
    }
    pivot_free(&pivot);
    rows_free(&points);
    strings_free(&request.figures);
    return status;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, "points", body);
}

static const struct option options[] = {
    {"rows", "LIST",
     "columns of points, or keys of variant, to make rows of (default: the load x, or else the input_length or depth that varies)",
     0},
    {"cols", "LIST", "likewise, to make columns of (default: setup)", 0},
    {"baseline", "NAME", "add the ratio of each other column to this one", 0},
    {"title", "TEXT", "the heading of the table or the charts", 0},
    {"format", "table|csv|tsv|json|markdown|xlsx|svg",
     "how to print it (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command pivot_command = {
    .name = "pivot",
    .operands = "[FIGURES]",
    .most_operands = 1,
    .summary = "Set figures side by side, with ratios.",
    .details =
        "The figures are any of points, cost or measures, with commas between them; the default is output_throughput, or without that the figure that best ranks by. For people, a star marks the winner of each row, and geometric means follow. A cell is one point. "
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
