/* Rows as text, in each of the formats of --format. */
#ifndef BENCHDB_REPORT_TEXT_FORMAT_H
#define BENCHDB_REPORT_TEXT_FORMAT_H

#include "model/rows.h"

enum format { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_TSV, FORMAT_JSON };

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
};

/* FORMAT_TABLE for a name that is none of them. */
enum format format_named(const char *name);

/* Whether the format needs all rows at once. The others can be written a part at a time. */
bool format_is_for_people(enum format format);

/* Writes one part of the rows. `written` rows came before it. */
void format_rows(struct text *out, const struct rows *rows, const struct presentation *how,
                 size_t written, bool last);

#endif
