#include "cli/reader.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/parallel.h"
#include "cli/spool.h"
#include "read/timestamp.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { ROWS_PER_PART = 1000, WIDTH_WITHOUT_TERMINAL = 120 };

const struct option filter_options[] = {
    {"profile", "GLOB", "only the runs of this profile; * and ? stand for any text and any letter",
     0},
    {"sweep", "GLOB", "only the runs of this sweep", 0},
    {"config", "GLOB", "only the runs of this config", 0},
    {"model", "GLOB", "only the runs of this model", 0},
    {"path", "GLOB", "only the runs from these files or folders; * crosses folders", 0},
    {"since", "DATE",
     "only runs measured from this date or time on; those without one are left out", 0},
    {"until", "DATE", "only runs measured up to this time, or the end of this date", 0},
    {"where", "SQL",
     "only what meets this condition, on the columns of the report, or else of runs", 0},
    {"runs", "SQL", "only the runs that meet this condition on the columns of runs", 0},
    {0},
};

const struct option slo_options[] = {
    {"slo-ttft-ms", "N", "the TTFT limit, in place of the one in the table slo", 0},
    {"slo-tpot-ms", "N", "the TPOT limit, likewise", 0},
    {"slo-e2e-ms", "N", "the end-to-end limit, likewise", 0},
    {0},
};

const struct option output_options[] = {
    {"format", "table|csv|tsv|json|markdown|xlsx",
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
    *selection = (struct selection){.where = args_text(args, "where", NULL),
                                    .runs = args_text(args, "runs", NULL),
                                    .path = args_text(args, "path", NULL)};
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

/* What the suffix of -o stands for; NULL if it promises no format. */
static const char *format_of_suffix(const struct args *args) {
    static const char *const formats[][2] = {{"md markdown", "markdown"}, {"html htm", "html"}};
    static const char named_as_suffix[] =
        "csv tsv json xlsx svg xls xlsm ods doc docx odt ppt pptx pdf png jpg jpeg gif webp eps parquet arrow "
        "feather sqlite jsonl ndjson yaml yml xml tex gz zst zip";
    const char *dot = strrchr(path_name(args_text(args, "output", "")), '.');
    for (size_t i = 0; dot && i < COUNT(formats); i++) {
        if (text_in(dot + 1, formats[i][0])) {
            return formats[i][1];
        }
    }
    return dot && text_in(dot + 1, named_as_suffix) ? dot + 1 : NULL;
}

/* The command's spelling of that format, or NULL if it doesn't write it. */
static const char *format_as_offered(const struct args *args, const char *format) {
    static const char *const spellings[] = {"csv",  "tsv",  "json", "markdown",
                                            "html", "xlsx", "svg"};
    const struct option *option;
    for (size_t index = 0; (option = command_option(args->command, index)); index++) {
        for (size_t i = 0; text_equal(option->name, "format") && i < COUNT(spellings); i++) {
            if (text_in(format, spellings[i]) && strstr(option->value, spellings[i])) {
                return spellings[i];
            }
        }
    }
    return NULL;
}

const char *reader_format(const struct args *args, const char *fallback) {
    const char *promised = format_of_suffix(args);
    const char *offered = promised ? format_as_offered(args, promised) : NULL;
    return args_text(args, "format", offered ? offered : fallback);
}

bool reader_check_output(const struct args *args, struct error *error) {
    const char *path = args_text(args, "output", "-");
    const char *promised = args_has(args, "format") ? NULL : format_of_suffix(args);
    if (files_are_same(path, args_warehouse(args))) {
        return FAIL(error, "-o names the warehouse itself");
    }
    if (promised && !format_as_offered(args, promised)) {
        return FAIL(
            error,
            "%s doesn't write %s, as the name %s promises; choose another suffix, or give --format",
            args->command->name, promised, path);
    }
    return !text_equal(reader_format(args, ""), "xlsx") || !text_equal(path, "-") ||
           !isatty(STDOUT_FILENO) ||
           FAIL(error, "a workbook is not for a terminal; add -o FILE.xlsx");
}

enum exit_status reader_run(const struct args *args, const char *view,
                            enum exit_status (*body)(const struct args *args, struct store *store,
                                                     struct error *error)) {
    struct selection selection;
    struct error error = {0};
    if (!reader_parse_selection(args, &selection, &error) || !reader_check_output(args, &error)) {
        return say_misuse(args, &error);
    }
    struct store *store = store_open(args_warehouse(args), STORE_READ, &error);
    struct strings doubts = {0};
    enum exit_status status = EXIT_FAILED;
    if (store && store_select(store, &selection, view, &error)) {
        doubts = store_doubt_selection(store, view);
        status = body(args, store, &error);
    }
    store_close(store);
    for (size_t i = 0; i < doubts.count; i++) {
        say("benchdb: %s", doubts.items[i]);
    }
    strings_free(&doubts);
    return status == EXIT_FAILED  ? say_failure(&error)
           : status == EXIT_USAGE ? say_misuse(args, &error)
                                  : status;
}

struct presentation reader_presentation(const struct args *args, enum table_style style) {
    return (struct presentation){.format = format_named(reader_format(args, "table")),
                                 .width = say_width(stdout, WIDTH_WITHOUT_TERMINAL),
                                 .style = style};
}

/* While one part of the rows is written, the next is fetched. */
struct printing {
    struct cursor *cursor;
    const struct presentation *how;
    FILE *stream;
    struct error *error;
    struct rows rows;
    bool is_last;
    struct rows next;
    bool has_more; /* after `next` */
    size_t written;
    struct text text;
    bool ok;
};

enum { WRITE, FETCH };

static void fetch_or_write(void *context, size_t index) {
    struct printing *printing = context;
    if (index == FETCH) {
        printing->has_more =
            cursor_fetch(printing->cursor, &printing->next,
                         format_needs_all_rows(printing->how->format) ? SIZE_MAX : ROWS_PER_PART);
        return;
    }
    text_truncate(&printing->text, 0);
    printing->ok = format_rows(&printing->text, &printing->rows, printing->how, printing->written,
                               printing->is_last, printing->error);
    if (printing->ok) { /* spool_commit() sees a failure */
        (void)fwrite(text_string(&printing->text), 1, printing->text.length, printing->stream);
    }
}

bool reader_print(const struct args *args, struct store *store, struct cursor *cursor,
                  enum table_style style, void (*inspect)(const struct rows *rows, void *context),
                  void *context, struct error *error) {
    struct presentation how = reader_presentation(args, style);
    struct spool spool = {0};
    bool ok = cursor && spool_open(&spool, args_text(args, "output", NULL), error);
    struct printing printing = {
        .cursor = cursor, .how = &how, .stream = spool.stream, .error = error};
    if (ok) {
        fetch_or_write(&printing, FETCH);
    }
    while (ok && !printing.is_last && !ferror(spool.stream) && (ok = store_ok(store, error))) {
        struct rows spent = printing.rows;
        printing.rows = printing.next;
        printing.next = spent;
        printing.is_last = !printing.has_more;
        parallel_for(printing.is_last ? 1 : 2, 1, fetch_or_write, &printing);
        ok = printing.ok;
        if (inspect) {
            inspect(&printing.rows, context);
        }
        printing.written += rows_count(&printing.rows);
        rows_clear(&printing.rows);
    }
    cursor_close(cursor);
    ok = ok && spool_commit(&spool, store, error);
    spool_discard(&spool);
    text_free(&printing.text);
    rows_free(&printing.rows);
    rows_free(&printing.next);
    return ok;
}

bool reader_print_rows(const struct args *args, struct store *store, const struct rows *rows,
                       const struct presentation *how, struct error *error) {
    struct text text = {0};
    bool ok =
        format_rows(&text, rows, how, 0, true, error) && reader_write(args, store, &text, error);
    text_free(&text);
    return ok;
}

bool reader_write(const struct args *args, struct store *store, struct text *text,
                  struct error *error) {
    store_release(store);
    bool ok = store_ok(store, error) &&
              output_write(args_text(args, "output", NULL), text_string(text), text->length, error);
    text_free(text);
    return ok;
}
