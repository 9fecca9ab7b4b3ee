#include "report/export/workbook.h"

#include "base/library.h"
#include "base/mem.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <xlsxwriter.h>

/* libxlsxwriter brings libcrypto along, which would slow the start of every command. */
/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(workbook_new_opt) X(workbook_add_worksheet) X(workbook_add_format) X(workbook_add_chart)     \
    X(workbook_close) X(worksheet_write_string) X(worksheet_write_number)                          \
    X(worksheet_set_column_opt) X(worksheet_freeze_panes) X(worksheet_autofilter)                  \
    X(worksheet_insert_chart_opt) X(format_set_bold) X(format_set_num_format)                      \
    X(format_set_text_wrap) X(chart_add_series) X(chart_series_set_categories)                     \
    X(chart_series_set_values) X(chart_series_set_name_range) X(chart_title_set_name)              \
    X(chart_axis_set_name) X(chart_show_blanks_as) X(lxw_strerror)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define POINTER(name) __typeof__(name) *name;
#define SLOT(name) {#name, &lxw.name},

static struct { FUNCTIONS(POINTER) } lxw;

enum { MOST_ROWS = 1048575, MOST_COLUMNS_IN_SHEET = 16384, LONGEST_TEXT = 32000, WIDEST = 60 };
enum { CHART_ROWS = 22, CHART_COLUMNS = 12, CHARTS_ABREAST = 2 };

struct book {
    lxw_workbook *workbook;
    lxw_format *heading;
    lxw_format *prose;
    struct strings patterns; /* of the number formats */
    struct {
        lxw_format **items;
        size_t count;
        size_t capacity;
    } formats;
    struct error *error;
};

static void check(struct book *book, lxw_error result) {
    if (result != LXW_NO_ERROR) {
        error_set(book->error, 0, "can't make the workbook: %s", lxw.lxw_strerror(result));
    }
}

/* NULL for a number that is shown as it is. */
static lxw_format *number_format(struct book *book, const struct display *display, double number) {
    if (display->role != DISPLAY_FIGURE || display->rounding == EXACT ||
        display->rounding == AS_LOAD) {
        return NULL;
    }
    int decimals = number == trunc(number) ? 0 : fabs(number) < 1 ? 4 : spell_decimals(number);
    /* A range shows as a percentage only in tables. */
    const char *unit =
        display->rounding == AS_RANGE ? display_of("output_throughput").unit : display->unit;
    char *pattern = display->rounding == IN_PERCENT ? mem_strdup("0.0%")
                    : text_equal(unit, "$")
                        ? text_format("\"$\"#,##0.%.*s", decimals > 2 ? 4 : 2, "0000")
                        : text_format("#,##0%.*s%s%s%s", decimals ? decimals + 1 : 0, ".0000",
                                      *unit ? "\" " : "", unit, *unit ? "\"" : "");
    size_t index = 0;
    while (index < book->patterns.count && !text_equal(book->patterns.items[index], pattern)) {
        index++;
    }
    if (index == book->patterns.count) {
        strings_add(&book->patterns, pattern);
        *LIST_PUSH(&book->formats) = mem_check(lxw.workbook_add_format(book->workbook));
        lxw.format_set_num_format(book->formats.items[index], pattern);
    }
    free(pattern);
    return book->formats.items[index];
}

/* What XML allows, short enough for a cell. The library escapes control characters in a cell, but
 * not in a chart's copy of it. The caller frees it. */
static char *clean(const char *string) {
    struct text text = {0};
    for (const char *at = string; *at && at - string < LONGEST_TEXT;) {
        unsigned code = 0;
        size_t length = text_decode_utf8(at, &code);
        if (!length || code == 0xFFFE || code == 0xFFFF || (code < ' ' && !strchr("\t\n\r", *at))) {
            text_add(&text, "\uFFFD");
        } else {
            text_append(&text, at, length);
        }
        at += length ? length : 1;
    }
    return text_take(&text);
}

static void write_text(struct book *book, lxw_worksheet *sheet, size_t row, size_t column,
                       const char *string, lxw_format *format) {
    char *text = clean(string);
    check(book, lxw.worksheet_write_string(sheet, (lxw_row_t)row, (lxw_col_t)column, text, format));
    free(text);
}

static void write_column(struct book *book, lxw_worksheet *sheet,
                         const struct workbook_sheet *source, size_t column) {
    const char *name = source->rows->names.items[column];
    struct display display = source->displays ? source->displays[column] : display_of(name);
    bool is_range = text_ends_with(name, "_min") || text_ends_with(name, "_max");
    if (display.role == DISPLAY_HIDDEN && is_range) {
        char *figure = mem_strndup(name, strlen(name) - strlen("_min"));
        display = display_of(figure);
        free(figure);
    }
    size_t width = display_width(name) + 2; /* and the filter's button */
    bool empty = true;
    write_text(book, sheet, 0, column, name, book->heading);
    for (size_t row = 0; row < rows_count(source->rows); row++) {
        const struct cell *cell = rows_at(source->rows, row, column);
        size_t needed =
            cell->type == CELL_TEXT ? display_width(cell->text) : 8 + strlen(display.unit);
        if (cell->type == CELL_TEXT) {
            write_text(book, sheet, row + 1, column, cell->text,
                       display.prose ? book->prose : NULL);
        } else if (cell->type != CELL_NULL) {
            check(book, lxw.worksheet_write_number(
                            sheet, (lxw_row_t)(row + 1), (lxw_col_t)column, cell_number(cell),
                            number_format(book, &display, cell_number(cell))));
        }
        empty = empty && cell->type == CELL_NULL;
        width = cell->type != CELL_NULL && needed > width ? needed : width;
    }
    lxw_row_col_options options = {.hidden =
                                       source->tidy && rows_count(source->rows) &&
                                       (empty || text_in(name, "series_id point_id source_id"))};
    check(book, lxw.worksheet_set_column_opt(sheet, (lxw_col_t)column, (lxw_col_t)column,
                                             fmin((double)width, WIDEST) + 2, NULL, &options));
}

static void write_sheet(struct book *book, const struct workbook_sheet *source) {
    size_t count = rows_count(source->rows);
    size_t width = source->rows->names.count;
    lxw_worksheet *sheet = mem_check(lxw.workbook_add_worksheet(book->workbook, source->name));
    if (count > MOST_ROWS || width > MOST_COLUMNS_IN_SHEET) {
        error_set(
            book->error, 0,
            "%zu rows of %zu columns are more than a sheet holds; use a filter, or --format csv",
            count, width);
        return;
    }
    for (size_t column = 0; column < width; column++) {
        write_column(book, sheet, source, column);
    }
    lxw.worksheet_freeze_panes(sheet, 1, 0);
    if (width) {
        check(book,
              lxw.worksheet_autofilter(sheet, 0, 0, (lxw_row_t)count, (lxw_col_t)(width - 1)));
    }
}

/* The library takes a name that starts with "=" for a formula. */
static char *plain_name(const char *name) {
    char *spaced = text_format("%s%s", *name == '=' ? " " : "", name);
    char *plain = clean(spaced);
    for (char *at = plain; *at; at++) {
        *at = (unsigned char)*at < ' ' ? ' ' : *at;
    }
    free(spaced);
    return plain;
}

static void draw_chart(struct book *book, lxw_worksheet *page, const char *data,
                       const struct workbook_chart *source, size_t place) {
    lxw_chart *chart = mem_check(lxw.workbook_add_chart(
        book->workbook, source->bars ? LXW_CHART_COLUMN : LXW_CHART_SCATTER_STRAIGHT_WITH_MARKERS));
    for (size_t nth = 0; nth < source->count; nth++) {
        const struct workbook_line *line = &source->items[nth];
        lxw_chart_series *series = mem_check(lxw.chart_add_series(chart, NULL, NULL));
        lxw_row_t first = (lxw_row_t)(line->first + 1);
        lxw_row_t last = (lxw_row_t)line->end;
        bool headed = line->name_column == SIZE_MAX;
        lxw.chart_series_set_categories(series, data, first,
                                        (lxw_col_t)(source->bars ? 0 : line->x_column), last,
                                        (lxw_col_t)line->x_column);
        lxw.chart_series_set_values(series, data, first, (lxw_col_t)line->y_column, last,
                                    (lxw_col_t)line->y_column);
        lxw.chart_series_set_name_range(series, data, headed ? 0 : first,
                                        (lxw_col_t)(headed ? line->y_column : line->name_column));
    }
    char *names[] = {plain_name(source->title), plain_name(source->x_label),
                     plain_name(source->y_label)};
    lxw.chart_title_set_name(chart, names[0]);
    lxw.chart_axis_set_name(chart->x_axis, names[1]);
    lxw.chart_axis_set_name(chart->y_axis, names[2]);
    lxw.chart_show_blanks_as(chart, LXW_CHART_BLANKS_AS_CONNECTED);
    check(book,
          lxw.worksheet_insert_chart_opt(page, (lxw_row_t)(place / CHARTS_ABREAST * CHART_ROWS),
                                         (lxw_col_t)(place % CHARTS_ABREAST * CHART_COLUMNS), chart,
                                         &(lxw_chart_options){.x_scale = 1.55, .y_scale = 1.45}));
    for (size_t i = 0; i < COUNT(names); i++) {
        free(names[i]);
    }
}

static void fill_book(struct book *book, const struct workbook_sheet *sheets, size_t count) {
    book->heading = mem_check(lxw.workbook_add_format(book->workbook));
    book->prose = mem_check(lxw.workbook_add_format(book->workbook));
    lxw.format_set_bold(book->heading);
    lxw.format_set_text_wrap(book->prose);
    for (size_t i = 0; i < count; i++) {
        write_sheet(book, &sheets[i]);
    }
    lxw_worksheet *page = NULL;
    size_t place = 0;
    for (size_t i = 0; i < count && !error_is_set(book->error); i++) {
        for (size_t chart = 0; chart < sheets[i].count; chart++) {
            page = page ? page : mem_check(lxw.workbook_add_worksheet(book->workbook, "charts"));
            draw_chart(book, page, sheets[i].name, &sheets[i].items[chart], place++);
        }
    }
}

static bool read_back(struct text *out, int descriptor) {
    char block[1 << 16];
    ssize_t length;
    while ((length = read(descriptor, block, sizeof block)) > 0) {
        text_append(out, block, (size_t)length);
    }
    return !length;
}

bool workbook_write(struct text *out, const struct workbook_sheet *sheets, size_t count,
                    struct error *error) {
    static const struct library_function functions[] = {FUNCTIONS(SLOT)};
    if (!library_load("libxlsxwriter.so." LXW_SOVERSION, "libxlsxwriter", functions,
                      COUNT(functions), error)) {
        return false;
    }
    /* The library writes only to a named file. */
    const char *variable = getenv("TMPDIR");
    char *folder = mem_strdup(variable && *variable ? variable : "/tmp");
    char *path = text_format("%s/benchdb-XXXXXX", folder);
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        struct book book = {.workbook = mem_check(lxw.workbook_new_opt(
                                path, &(lxw_workbook_options){.tmpdir = folder})),
                            .error = error};
        fill_book(&book, sheets, count);
        check(&book, lxw.workbook_close(book.workbook));
        strings_free(&book.patterns);
        free(book.formats.items);
    }
    if (descriptor < 0 || !read_back(out, descriptor)) {
        error_set(error, 0, "can't make the workbook in %s: %s", folder, strerror(errno));
    }
    if (descriptor >= 0) {
        (void)close(descriptor);
        (void)unlink(path);
    }
    free(path);
    free(folder);
    return !error_is_set(error);
}

void workbook_free_charts(struct workbook_sheet *sheet) {
    for (size_t nth = 0; nth < sheet->count; nth++) {
        struct workbook_chart *chart = &sheet->items[nth];
        free(chart->title);
        free(chart->x_label);
        free(chart->y_label);
        free(chart->items);
    }
    free(sheet->items);
}
