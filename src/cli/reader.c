#include "cli/reader.h"

#include "base/files.h"
#include "base/mem.h"
#include "read/timestamp.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_PART = 1000, WIDTH_WITHOUT_TERMINAL = 120 };

const struct option filter_options[] = {
    {"profile", "NAME", "only the runs of this profile", 0},
    {"sweep", "NAME", "only the runs of this sweep", 0},
    {"config", "NAME", "only the runs of this config", 0},
    {"model", "NAME", "only the runs of this model", 0},
    {"since", "DATE",
     "only runs measured from this date or time on; those without one are left out", 0},
    {"until", "DATE", "only runs measured up to this time, or the end of this date", 0},
    {"where", "SQL", "only what meets this condition, on the columns of runs or of the report", 0},
    {0},
};

const struct option slo_options[] = {
    {"slo-ttft-ms", "N", "the TTFT limit, in place of the one in the table slo", 0},
    {"slo-tpot-ms", "N", "the TPOT limit, likewise", 0},
    {"slo-e2e-ms", "N", "the end-to-end limit, likewise", 0},
    {0},
};

const struct option output_options[] = {
    {"format", "table|csv|tsv|json|markdown",
     "how to print the rows (default: by the suffix of -o, else table)", 0},
    {"output", "FILE", "write to FILE, which appears whole or not at all", 'o'},
    {0},
};

static bool parse_date(const struct args *args, const char *name, double *seconds,
                       struct error *error) {
    const char *text = args_text(args, name, NULL);
    struct timestamp time = {NAN, false};
    enum date_order order = DATE_ORDER_UNKNOWN;
    if (text && timestamp_parse(text, &order, &time) != TIMESTAMP_VALID) {
        return FAIL(error, "--%s takes a date such as 2026-10-16 or 2026-10-16T18:00, not \"%s\"",
                    name, text);
    }
    bool whole_day = text && strlen(text) <= strlen("YYYY-MM-DD") && !time.zoned;
    *seconds = time.seconds + (text_equal(name, "since") ? 0 : whole_day ? 86400 : 0.001);
    return true;
}

bool reader_parse_selection(const struct args *args, struct selection *selection,
                            struct error *error) {
    *selection = (struct selection){.where = args_text(args, "where", NULL)};
    for (size_t i = 0; i < FILTER_COUNT; i++) {
        selection->equals[i] = args_text(args, filter_names[i], NULL);
    }
    bool ok = parse_date(args, "since", &selection->since, error) &&
              parse_date(args, "until", &selection->until, error);
    for (size_t i = 0; i < SLO_LIMIT_COUNT; i++) {
        selection->slo_ms[i] = NAN;
        ok = ok && args_number(args, slo_options[i].name, 0, &selection->slo_ms[i], error);
    }
    return ok;
}

enum exit_status reader_run(const struct args *args, const char *view,
                            enum exit_status (*body)(const struct args *args, struct store *store,
                                                     struct error *error)) {
    struct selection selection;
    struct error error = {0};
    if (!reader_parse_selection(args, &selection, &error) ||
        (files_are_same(args_text(args, "output", ""), args_warehouse(args)) &&
         !FAIL(&error, "-o names the warehouse itself"))) {
        return say_misuse(args, &error);
    }
    struct store *store = store_open(args_warehouse(args), STORE_READ, &error);
    enum exit_status status = store && store_select(store, &selection, view, &error)
                                  ? body(args, store, &error)
                                  : EXIT_FAILED;
    store_close(store);
    return status == EXIT_FAILED  ? say_failure(&error)
           : status == EXIT_USAGE ? say_misuse(args, &error)
                                  : status;
}

const char *reader_format(const struct args *args, const char *fallback) {
    static const char *const suffixes[][2] = {{".csv", "csv"},
                                              {".tsv", "tsv"},
                                              {".json", "json"},
                                              {".md", "markdown"},
                                              {".html", "html"}};
    for (size_t i = 0; i < COUNT(suffixes); i++) {
        fallback = text_ends_with(args_text(args, "output", ""), suffixes[i][0]) ? suffixes[i][1]
                                                                                 : fallback;
    }
    return args_text(args, "format", fallback);
}

struct presentation reader_presentation(const struct args *args, enum table_style style) {
    return (struct presentation){format_named(reader_format(args, "table")),
                                 say_width(stdout, WIDTH_WITHOUT_TERMINAL), style};
}

bool reader_print(const struct args *args, struct store *store, struct cursor *cursor,
                  enum table_style style, void (*inspect)(const struct rows *rows, void *context),
                  void *context, struct error *error) {
    struct presentation how = reader_presentation(args, style);
    struct output output = {0};
    struct rows rows = {0};
    struct text text = {0};
    bool ok = cursor && output_open(&output, args_text(args, "output", NULL), error);
    size_t written = 0;
    for (bool more = ok; more && ok && !ferror(output.stream);) {
        more = cursor_fetch(cursor, &rows,
                            format_is_for_people(how.format) ? SIZE_MAX : ROWS_PER_PART);
        if ((ok = store_ok(store, error))) {
            format_rows(&text, &rows, &how, written, !more);
            (void)fwrite(text_string(&text), 1, text.length,
                         output.stream); /* output_commit() sees a failure */
        }
        if (inspect) {
            inspect(&rows, context);
        }
        written += rows_count(&rows);
        rows_clear(&rows);
        text_truncate(&text, 0);
    }
    ok = ok && output_commit(&output, error);
    output_discard(&output);
    text_free(&text);
    rows_free(&rows);
    cursor_close(cursor);
    return ok;
}

bool reader_write(const struct args *args, struct text *text, struct error *error) {
    bool ok = output_write(args_text(args, "output", NULL), text_string(text), text->length, error);
    text_free(text);
    return ok;
}
