/* The formats for programs. table.c has those for people. */
#include "report/text/format.h"

#include "base/mem.h"
#include "read/json.h"
#include "report/export/workbook.h"
#include "report/text/table.h"

#include <ctype.h>
#include <string.h>

enum format format_named(const char *name) {
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_MARKDOWN] = "markdown", [FORMAT_CSV] = "csv",
        [FORMAT_TSV] = "tsv",     [FORMAT_JSON] = "json",         [FORMAT_XLSX] = "xlsx"};
    for (enum format format = 0; format < COUNT(names); format++) {
        if (text_equal(name, names[format])) {
            return format;
        }
    }
    return FORMAT_TABLE;
}

bool format_is_for_people(enum format format) {
    return format == FORMAT_TABLE || format == FORMAT_MARKDOWN;
}

bool format_needs_all_rows(enum format format) {
    return format_is_for_people(format) || format == FORMAT_XLSX;
}

static bool is_plain(const char *string) {
    while (*string >= ' ' && *string <= '~' && *string != ',' && *string != '"') {
        string++;
    }
    return !*string;
}

static void write_text_field(struct text *out, const char *string, bool csv) {
    if (isalnum((unsigned char)*string) && is_plain(string)) {
        text_add(out, string);
        return;
    }
    struct text clean = {0};
    /* A spreadsheet would run a cell that begins so as a formula. */
    const char *first = string + strspn(string, " ");
    text_add(&clean, *first && strchr("=+-@\t\r", *first) ? "'" : "");
    text_add_utf8(&clean, string);
    bool quoted = csv && strpbrk(clean.data, ",\"\r\n");
    text_add(out, quoted ? "\"" : "");
    for (const char *at = clean.data; *at; at++) {
        if (!csv && strchr("\t\r\n", *at)) {
            text_add(out, *at == '\t' ? "\\t" : *at == '\r' ? "\\r" : "\\n");
        } else {
            text_append(out, (char[]){*at, '"'}, quoted && *at == '"' ? 2 : 1);
        }
    }
    text_add(out, quoted ? "\"" : "");
    text_free(&clean);
}

static void write_separated(struct text *out, const struct rows *rows, bool csv, bool with_header) {
    size_t width = rows->names.count;
    const char *separator = csv ? "," : "\t";
    const char *line_end = csv ? "\r\n" : "\n";
    for (size_t column = 0; with_header && column < width; column++) {
        write_text_field(out, rows->names.items[column], csv);
        text_add(out, column + 1 < width ? separator : line_end);
    }
    for (size_t row = 0; row < rows_count(rows); row++) {
        const struct cell *cells = rows_at(rows, row, 0);
        size_t owed = 0; /* separators; most cells of a wide view are empty */
        for (size_t column = 0; column < width; column++, owed++) {
            if (cells[column].type == CELL_NULL) {
                continue;
            }
            text_repeat(out, *separator, owed);
            owed = 0;
            if (cells[column].type == CELL_TEXT) {
                write_text_field(out, cells[column].text, csv);
            } else {
                cell_write(out, &cells[column]);
            }
        }
        text_repeat(out, *separator, owed - 1);
        /* Readers pass over an empty line. */
        text_add(out, width == 1 && csv && cells->type == CELL_NULL ? "\"\"\r\n" : line_end);
    }
}

static void write_json(struct text *out, const struct rows *rows, size_t written, bool last) {
    for (size_t row = 0; row < rows_count(rows); row++, written++) {
        text_add(out, written ? ",\n{" : "[\n{");
        for (size_t column = 0; column < rows->names.count; column++) {
            const struct cell *cell = rows_at(rows, row, column);
            text_add(out, column ? ", " : "");
            json_write_string(out, rows->names.items[column]);
            text_add(out, cell->type == CELL_NULL ? ": null" : ": ");
            if (cell->type == CELL_TEXT) {
                json_write_string(out, cell->text);
            } else {
                cell_write(out, cell);
            }
        }
        text_add_char(out, '}');
    }
    text_add(out, !last ? "" : written ? "\n]\n" : "[]\n");
}

bool format_rows(struct text *out, const struct rows *rows, const struct presentation *how,
                 size_t written, bool last, struct error *error) {
    if (how->format == FORMAT_XLSX) {
        struct workbook_sheet sheet = {.name = "rows",
                                       .rows = rows,
                                       .displays = how->displays,
                                       .tidy = how->style == TABLE_TIDY};
        return workbook_write(out, &sheet, 1, error);
    }
    if (how->format == FORMAT_TABLE) {
        table_write(out, rows, how);
    } else if (how->format == FORMAT_MARKDOWN) {
        table_write_markdown(out, rows, how);
    } else if (how->format == FORMAT_JSON) {
        write_json(out, rows, written, last);
    } else {
        write_separated(out, rows, how->format == FORMAT_CSV, !written);
    }
    return true;
}

void format_paragraph(struct text *out, const char *prose, const struct presentation *how) {
    struct text printable = {0};
    display_printable(&printable, prose);
    if (how->format == FORMAT_MARKDOWN) {
        table_escape_markdown(out, printable.data);
        text_add_char(out, '\n');
    }
    for (const char *rest = printable.data; how->format != FORMAT_MARKDOWN && *rest;) {
        size_t length = display_fit(rest, how->width);
        text_addf(out, "%.*s\n", (int)length, rest);
        rest += length + strspn(rest + length, " ");
    }
    text_free(&printable);
}
