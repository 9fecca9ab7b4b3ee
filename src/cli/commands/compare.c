#include "analysis/compare.h"

#include "base/mem.h"
#include "cli/reader.h"
#include "report/text/table.h"

#include <math.h>

enum { MOST_SETTINGS = 20 };

static bool parse_request(const struct args *args, struct compare_request *request,
                          struct error *error) {
    *request =
        (struct compare_request){args->operands.items[0],
                                 args->operands.items[1],
                                 NULL,
                                 NAN,
                                 format_is_for_people(reader_presentation(args, TABLE_TIDY).format),
                                 args_has(args, "require-all"),
                                 args_has(args, "settings")};
    if (request->settings_only && (request->require_all || args_has(args, "fail-over"))) {
        return FAIL(error, "--settings compares no figures, so it can't be a gate");
    }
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

static void add_settings(struct text *out, const struct rows *settings, bool markdown) {
    struct strings lines = {0};
    for (size_t row = 0; row < rows_count(settings) && row < MOST_SETTINGS; row++) {
        const char *before = rows_text(settings, row, "base");
        const char *after = rows_text(settings, row, "candidate");
        char *line = text_format("%s: %s → %s", rows_text(settings, row, "name"),
                                 before ? before : "none", after ? after : "none");
        struct text printable = {0};
        display_printable(&printable, line);
        strings_adopt(&lines, text_take(&printable));
        free(line);
    }
    if (rows_count(settings) > MOST_SETTINGS) {
        strings_adopt(&lines, text_format("and %zu more, which --settings lists",
                                          rows_count(settings) - MOST_SETTINGS));
    }
    add_list(out, "Server settings that differ", &lines, markdown);
    strings_free(&lines);
}

static bool print(const struct args *args, struct store *store,
                  const struct compare_request *request, const struct comparison *result,
                  struct error *error) {
    struct presentation how = reader_presentation(args, TABLE_TIDY);
    struct text text = {0};
    bool markdown = how.format == FORMAT_MARKDOWN;
    if (request->settings_only) {
        how.style = TABLE_PLAIN;
        return reader_print_rows(args, store, &result->settings, &how, error);
    }
    bool ok = format_rows(&text, &result->rows, &how, 0, true, error);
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
        add_settings(&text, &result->settings, markdown);
    }
    ok = ok && reader_write(args, store, &text, error);
    text_free(&text);
    if (!request->for_people) {
        tell("geometric mean change: ", &result->means);
    }
    size_t differing = rows_count(&result->settings);
    if (!request->for_people && differing) {
        say("benchdb: the servers differ in %zu setting%s, which --settings lists", differing,
            say_plural(differing));
    }
    return ok;
}

static enum exit_status body(const struct args *args, struct store *store, struct error *error) {
    struct compare_request request;
    struct metrics metrics = {0};
    if (!parse_request(args, &request, error) ||
        !choices_of_metrics(store, args_text(args, "metrics", NULL), NULL, &metrics, error)) {
        choices_free_metrics(&metrics);
        return EXIT_USAGE;
    }
    request.metrics = &metrics;
    struct comparison result = {0};
    bool ok = compare_run(store, &request, &result, error) &&
              print(args, store, &request, &result, error);
    tell("", &result.notes);
    tell("over the limit: ", &result.regressions);
    enum exit_status status = !ok ? EXIT_FAILED : result.regressions.count ? EXIT_GATE : EXIT_DONE;
    comparison_free(&result);
    choices_free_metrics(&metrics);
    return status;
}

static enum exit_status run(const struct args *args) {
    return reader_run(args, NULL, body);
}

static const struct option options[] = {
    {"fail-over", "PCT",
     "exit with 3 if a metric is worse by more than PCT percent, and that is significant or can't be tested; or if failed requests rise by over PCT points",
     0},
    {"require-all", NULL,
     "exit with 3 if the candidate lacks a point or a metric that the base has", 0},
    {"settings", NULL, "print only the server settings that differ", 0},
    {"metrics", "LIST",
     "compare these figures of repeats, cost or measures, and not the usual ones", 0},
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
        "!=, <, >, <= and >= work too. Points are matched on workload and load. A verdict needs a change of 1% "
        "and p < 0.05 in Welch's t-test on the logarithms of the repeats, corrected for the number of rows. With one run a side, it rests on the "
        "requests' latencies, or on a change far beyond ordinary noise.",
    .example = "benchdb compare config=default config=eagle3 --profile l4\n"
               "benchdb compare 'measured_at<2026-10-01' 'measured_at>=2026-10-01' --fail-over 5",
    .options = {options, output_options, filter_options, slo_options},
    .run = run,
};
