#include "analysis/compare.h"

#include "cli/reader.h"
#include "report/text/table.h"

#include <math.h>

static bool parse_request(const struct args *args, struct compare_request *request,
                          struct error *error) {
    *request = (struct compare_request){
        args->operands.items[0], args->operands.items[1], args_text(args, "metrics", NULL), NAN,
        format_is_for_people(reader_presentation(args, TABLE_TIDY).format)};
    return args_number(args, "fail-over", 0, &request->fail_over_pct, error) &&
           compare_check(request, error);
}

static void add_list(struct text *out, const char *title, const struct strings *lines,
                     bool markdown) {
    if (lines->count) {
        text_addf(out, markdown ? "\n**%s**\n\n" : "\n%s:\n", title);
    }
    for (size_t i = 0; i < lines->count; i++) {
        text_add(out, markdown ? "- " : "  ");
        (markdown ? table_escape_markdown : text_add)(out, lines->items[i]);
        text_add_char(out, '\n');
    }
}

static void tell(const char *prefix, const struct strings *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        say("benchdb: %s%s", prefix, lines->items[i]);
    }
}

static bool print(const struct args *args, const struct compare_request *request,
                  const struct comparison *result, struct error *error) {
    struct presentation how = reader_presentation(args, TABLE_TIDY);
    struct text text = {0};
    bool markdown = how.format == FORMAT_MARKDOWN;
    format_rows(&text, &result->rows, &how, 0, true);
    if (markdown) { /* a pull request shows only this text, so it has to stand by itself */
        text_add(&text, "\nBase: ");
        table_escape_markdown(&text, request->base);
        text_add(&text, " · candidate: ");
        table_escape_markdown(&text, request->candidate);
        text_add_char(&text, '\n');
        add_list(&text, "Over the limit", &result->regressions, true);
        add_list(&text, "Notes", &result->notes, true);
    }
    if (request->for_people) {
        add_list(&text, "Geometric mean change", &result->means, markdown);
    }
    bool ok = reader_write(args, &text, error);
    if (!request->for_people) {
        tell("geometric mean change: ", &result->means);
    }
    return ok;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct compare_request request;
    if (!parse_request(args, &request, error)) {
        return EXIT_USAGE;
    }
    struct comparison result = {0};
    bool ok = compare_run(store, &request, &result, error) && print(args, &request, &result, error);
    tell("", &result.notes);
    tell("over the limit: ", &result.regressions);
    enum exit_status status = !ok ? EXIT_FAILED : result.regressions.count ? EXIT_GATE : EXIT_DONE;
    comparison_free(&result);
    return status;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, NULL, body);
}

static const struct option options[] = {
    {"fail-over", "PCT",
     "exit with 3 if a metric is worse by more than PCT percent, and that is significant or can't be tested",
     0},
    {"metrics", "LIST", "compare these columns of the view repeats, and not the usual ones", 0},
    {0},
};

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE CANDIDATE",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Say where one set-up is better or worse than another.",
    .details =
        "Each side is KEY=VALUE[,KEY=VALUE], where a key is a label, measured_at or a key of variant, and "
        "!=, <, >, <= and >= work too. Points are matched on workload and load. A verdict needs two repeats "
        "on each side, and p < 0.05 in Welch's t-test on the logarithms.",
    .example = "benchdb compare config=default config=eagle3 --profile l4\n"
               "benchdb compare 'measured_at<2026-10-01' 'measured_at>=2026-10-01' --fail-over 5",
    .options = {options, output_options, filter_options, slo_options},
    .run = run,
};
