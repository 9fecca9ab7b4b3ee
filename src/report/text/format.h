/* Rows as text, in each of the formats of --format. */
#ifndef BENCHDB_REPORT_TEXT_FORMAT_H
#define BENCHDB_REPORT_TEXT_FORMAT_H

#include "report/text/display.h"

enum format { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_TSV, FORMAT_JSON, FORMAT_XLSX };

/* How a table for people treats its columns. */
enum table_style {
    TABLE_PLAIN,  /* every column, under its own name, with six digits */
    TABLE_CHOSEN, /* every column, in its order, with its heading and rounding */
    /* Also hides ids and empty columns, moves constant labels above the table, and gives up the
     * least telling columns to fit the window. */
    TABLE_TIDY,
};

struct presentation {
    enum format format;
    size_t width; /* of the window, for a table */
    enum table_style style;
    const struct display *displays; /* one for each column; NULL to go by their names */
};

/* FORMAT_TABLE for a name that is none of them. */
enum format format_named(const char *name);

bool format_is_for_people(enum format format);

/* Whether the format needs all rows at once. The others can be written a part at a time. */
bool format_needs_all_rows(enum format format);

/* Writes one part of the rows. `written` rows came before it. Only a workbook can fail. */
bool format_rows(struct text *out, const struct rows *rows, const struct presentation *how,
                 size_t written, bool last, struct error *error);

/* Prose for people, with its line end: wrapped to the window, or escaped for Markdown. */
void format_paragraph(struct text *out, const char *prose, const struct presentation *how);

#endif
