#include "analysis/pivot.h"
#include "base/mem.h"
#include "cli/question.h"
#include "report/export/report_book.h"
#include "report/page/page.h"
#include "report/page/picture.h"

#include <math.h>
#include <string.h>

/* Why a column is empty, and what fills it. A note is given if some row has `with` but not `empty`.
 */
static const struct {
    const char *empty;
    const char *with;
    const char *views; /* NULL for any */
    const char *note;
} explanations[] = {
    {"gpus", NULL, "points per_gpu frontier cost",
     "no GPU count, so no per-GPU figures; give it with \"benchdb label gpus=N\" and a filter, or \"import --set gpus=N\""},
    {"usd_per_gpu_hour", NULL, NULL,
     "no price, so no cost; set one with \"benchdb price HARDWARE=USD\""},
    {"joules_per_output_token", NULL, NULL, "no joules, which need a GPU log with power"},
    {"attainment", NULL, "goodput",
     "no goodput, which needs complete per-request data (--output-details in SGLang, --save-detailed in vLLM)"},
    {"output_throughput", "slowest_intvty", NULL,
     "no figure, since that speed lies outside what was measured"},
    {"on_frontier", NULL, NULL, "no place on the frontier, which needs TPOT and output throughput"},
};

/* What the printed rows held, for the notes that follow them. */
struct tally {
    const char *view;
    size_t rows;
    size_t counts[COUNT(explanations)];
    size_t notes;        /* among findings */
    bool lists_warnings; /* the rows are points that have that column */
    size_t warned;
};

static void count_empty_cells(const struct rows *rows, struct tally *tally) {
    static const struct cell of_clips = {CELL_TEXT, .text = "batch-bench"};
    size_t tool = rows_find(rows, "tool");
    for (size_t i = 0; i < COUNT(explanations); i++) {
        size_t column = rows_find(rows, explanations[i].empty);
        if (column == rows->names.count ||
            (explanations[i].views && !text_in(tally->view, explanations[i].views)) ||
            (explanations[i].with && rows_find(rows, explanations[i].with) == rows->names.count)) {
            continue;
        }
        for (size_t row = 0; row < rows_count(rows); row++) {
            tally->counts[i] += rows_at(rows, row, column)->type == CELL_NULL &&
                                !cell_equal(rows_at(rows, row, tool), &of_clips);
        }
    }
}

static void count_rows(const struct rows *rows, void *context) {
    struct tally *tally = context;
    tally->rows += rows_count(rows);
    count_empty_cells(rows, tally);
    bool findings = text_equal(tally->view, "checks");
    tally->lists_warnings =
        text_in(tally->view, "points frontier") && rows_find(rows, "warnings") < rows->names.count;
    size_t warnings = rows_find(rows, "warnings");
    for (size_t row = 0; row < rows_count(rows); row++) {
        tally->notes += findings && text_equal(rows_text(rows, row, "severity"), "note");
        tally->warned += tally->lists_warnings && rows_at(rows, row, warnings)->type != CELL_NULL;
    }
}

static void explain_empty_cells(const struct tally *tally) {
    if (!tally->rows) {
        say(text_equal(tally->view, "checks") ? "benchdb: no findings" : "benchdb: no rows");
    }
    for (size_t i = 0; i < COUNT(explanations); i++) {
        if (tally->counts[i]) {
            say("benchdb: %zu of %zu row%s %s %s", tally->counts[i], tally->rows,
                say_plural(tally->rows), tally->counts[i] == 1 ? "has" : "have",
                explanations[i].note);
        }
    }
}

static bool count_warnings(struct store *store, struct error *error) {
    struct rows counts = {0};
    bool ok = store_read(
        store, &(struct view_request){.name = "warning_counts", .embedded = true, .whole = true},
        &counts, error);
    double warnings = 0;
    double runs = 0;
    for (size_t row = 0; row < rows_count(&counts); row++) {
        warnings += rows_number(&counts, row, "warnings");
        runs += rows_number(&counts, row, "runs");
    }
    say_warnings((size_t)warnings, (size_t)runs);
    rows_free(&counts);
    return ok;
}

/* Running the checks again takes long, so rows that show their warnings speak for themselves. */
static bool point_to_warnings(struct store *store, const struct tally *tally, struct error *error) {
    size_t warnings = tally->rows - tally->notes;
    if (tally->warned) {
        say("%zu of %zu point%s %s warnings; see \"benchdb report checks\"", tally->warned,
            tally->rows, say_plural(tally->rows), tally->warned == 1 ? "has" : "have");
    } else if (tally->notes && warnings) { /* the notes have pushed the warnings off the screen */
        say("%zu warning%s and %zu note%s; --where \"severity = 'warning'\" leaves the notes out",
            warnings, say_plural(warnings), tally->notes, say_plural(tally->notes));
    }
    return tally->lists_warnings || text_equal(tally->view, "checks") ||
           count_warnings(store, error);
}

/* The first sentence of the comment that opens a view. */
static char *describe_view(const char *sql) {
    struct text words = {0};
    for (const char *line = strchr(sql, '\n'); line && text_starts_with(line, "\n-- ");
         line = strchr(line + 1, '\n')) {
        text_addf(&words, "%.*s ", (int)strcspn(line + 4, "\n"), line + 4);
    }
    const char *stop = strstr(text_string(&words), ". ");
    text_truncate(&words, stop ? (size_t)(stop - words.data) : words.length);
    return text_take(&words);
}

static bool list_views(const struct args *args, struct store *store, struct error *error) {
    struct rows views = {0};
    struct rows list = {.names = strings_split("view,description", ',')};
    bool ok = store_read(store,
                         &(struct view_request){
                             .name = "view_list", .embedded = true, .whole = true, .sort = "name"},
                         &views, error);
    for (size_t row = 0; row < rows_count(&views); row++) {
        char *description = describe_view(rows_text(&views, row, "sql"));
        rows_add_text(&list, rows_text(&views, row, "name"));
        rows_add_text(&list, description);
        free(description);
    }
    struct presentation how = reader_presentation(args, TABLE_TIDY);
    ok = ok && reader_print_rows(args, store, &list, &how, error);
    rows_free(&list);
    rows_free(&views);
    return ok;
}

static const char *view_name(const struct args *args) {
    return args->operands.count ? args->operands.items[0] : "points";
}

static bool print_view(const struct args *args, struct store *store, double at_intvty,
                       struct error *error) {
    bool for_people = format_is_for_people(reader_presentation(args, TABLE_TIDY).format);
    struct view_request request = {.name = view_name(args),
                                   .named_by_user = true,
                                   .for_people = for_people,
                                   .columns = args_text(args, "columns", NULL),
                                   .sort = args_text(args, "sort", NULL)};
    if (text_equal(request.name, "points") &&
        text_in(reader_format(args, "table"), "csv tsv xlsx")) {
        request.leading = DISPLAY_LEADING;
    }
    if (text_equal(request.name, "points") && for_people && !request.sort &&
        !text_equal(pivot_axis_of(store), "x")) {
        request.sort = "profile,sweep,model,setup,output_length,x,input_length,depth";
    }
    struct tally tally = {.view = request.name};
    if (!isnan(at_intvty)) {
        request.name = for_people ? "at_intvty_marked" : "at_intvty";
        request.embedded = true;
        request.parameter = at_intvty;
        request.sort = request.sort ? request.sort
                       : for_people
                           ? "model,workload,-output_tput_per_cluster_gpu,-output_throughput"
                           : "-output_tput_per_cluster_gpu,-output_throughput";
    }
    /* A table of the schema is shown as it is. */
    enum table_style style =
        text_in(request.name, "slo prices sources evidence environments requests gpu_samples")
            ? TABLE_PLAIN
        : request.columns ? TABLE_CHOSEN
                          : TABLE_TIDY;
    if (!reader_print(args, store, store_open_view(store, &request, error), style, count_rows,
                      &tally, error)) {
        return false;
    }
    explain_empty_cells(&tally);
    return point_to_warnings(store, &tally, error);
}

/* The page, the chart and, unless it is of one view, the workbook. */
static bool is_document(const struct args *args) {
    const char *format = reader_format(args, "table");
    return !args_has(args, "list") &&
           (text_in(format, "html svg") || (text_equal(format, "xlsx") && !args->operands.count &&
                                            !args_has(args, "columns") && !args_has(args, "sort")));
}

static bool make_page(struct text *page, const struct args *args, struct store *store,
                      struct html_request request, struct error *error) {
    struct text filters = {0};
    for (const struct option *option = filter_options; option->name; option++) {
        if (args_has(args, option->name)) {
            text_addf(&filters, "%s--%s %s", filters.length ? " " : "", option->name,
                      args_text(args, option->name, ""));
        }
    }
    request.title = args_text(args, "title", NULL);
    request.filters = text_string(&filters);
    bool ok = html_report(page, store, &request, error);
    text_free(&filters);
    return ok;
}

static bool print_document(const struct args *args, struct store *store,
                           struct html_request request, struct error *error) {
    const char *format = reader_format(args, "table");
    struct text bytes = {0};
    bool ok = text_equal(format, "xlsx") ? report_book(&bytes, store, error)
              : text_equal(format, "svg")
                  ? picture_of_report(&bytes, store, request.at_intvty, error)
                  : make_page(&bytes, args, store, request, error);
    ok = ok && reader_write(args, store, &bytes, error);
    text_free(&bytes);
    return ok && count_warnings(store, error);
}

static bool asks_ranking(const struct args *args) {
    return args_has(args, "by") || args_has(args, "demand-rps");
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    double at_intvty = NAN;
    struct question asked = {.demand_rps = NAN};
    if (!args_number(args, "at-intvty", 0, &at_intvty, error) ||
        (asks_ranking(args) && !question_ask(args, store, &asked, error))) {
        return EXIT_USAGE;
    }
    if (args_has(args, "list")) {
        return list_views(args, store, error) ? EXIT_DONE : EXIT_FAILED;
    }
    struct html_request request = {
        .at_intvty = at_intvty, .by_cost = asked.figure != NULL, .demand_rps = asked.demand_rps};
    bool ok = is_document(args) ? print_document(args, store, request, error)
                                : print_view(args, store, at_intvty, error);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct args *args) {
    struct error error = {0};
    const char *format = reader_format(args, "table");
    bool is_drawn = text_in(format, "html svg");
    if (is_drawn && (args_has(args, "columns") || args_has(args, "sort") ||
                     !text_in(view_name(args), "points frontier"))) {
        error_set(&error, 0,
                  "--format %s is %s; it takes filters, but no view, --columns or --sort", format,
                  text_equal(format, "svg")
                      ? "a chart of the points (\"benchdb pivot\" draws any figure)"
                      : "one page of all the views");
    } else if (args_has(args, "at-intvty") && !is_drawn &&
               !text_equal(view_name(args), "frontier")) {
        error_set(&error, 0, "--at-intvty goes with \"report frontier\" or --format html");
    } else if (args_has(args, "title") && !text_equal(format, "html")) {
        error_set(&error, 0, "--title goes with --format html");
    } else if (asks_ranking(args) && !text_equal(format, "html")) {
        error_set(&error, 0,
                  "--by and --demand-rps go with --format html, or with \"benchdb best\"");
    }
    /* Where several views are read, --where has to be about the runs under all of them. */
    bool one_view = !is_document(args) && !args_has(args, "at-intvty");
    return error_is_set(&error) ? say_misuse(args, &error)
                                : reader_run(args, one_view ? view_name(args) : NULL, body);
}

static const struct option options[] = {
    {"list", NULL, "list the views", 0},
    {"columns", "LIST", "only these columns, in this order", 0},
    {"sort", "LIST", "sort by these columns; -NAME sorts from high to low", 0},
    {"at-intvty", "N", "with frontier or html: each curve's throughput at N tokens/s per user", 0},
    {"title", "TEXT", "with html: the page's heading", 0},
    {"by", "throughput|cost",
     "with html: rank by output tokens/s per GPU (the default), or by dollars per token", 0},
    {"demand-rps", "N", "with html: size each deployment for N requests/s", 0},
    {"format", "table|csv|tsv|json|markdown|html|xlsx|svg",
     "how to print it (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

const struct command report_command = {
    .name = "report",
    .operands = "[VIEW]",
    .most_operands = 1,
    .summary = "Print a view; the default is points.",
    .details =
        "The table and Markdown are for people: they round, and leave out empty columns. CSV, TSV and JSON "
        "have every column at full precision. HTML is one offline page, with a summary and an explorer; --by and --demand-rps are for its ranking. "
        "A workbook of no view has the ranking, the points, the findings and charts, and SVG is each workload's main chart.",
    .example =
        "benchdb report --profile l4\nbenchdb report --profile l4 --format csv\n"
        "benchdb report frontier --at-intvty 30\nbenchdb report --format html -o report.html\nbenchdb report -o report.xlsx",
    .words =
        "points results per_gpu intvty goodput quantiles gpu_health batch_scaling overview metrics checks frontier capacity cost repeats series ranking settings",
    .options = {options, filter_options, slo_options},
    .run = run,
};
