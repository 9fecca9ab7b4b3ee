/* Rows as text, in each of the formats of --format. */
#ifndef BENCHDB_REPORT_TEXT_FORMAT_H
#define BENCHDB_REPORT_TEXT_FORMAT_H

#include "model/rows.h"

enum format { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_TSV, FORMAT_JSON };

struct presentation {
    enum format format;
    size_t width; /* of the window, for a table */
    /* For people: hides ids and empty columns, moves constant labels into a heading, rounds, and
     * gives up the least telling columns to fit the window. Otherwise every column is shown. */
    bool tidy;
};

/* FORMAT_TABLE for a name that is none of them. */
enum format format_named(const char *name);

/* Whether the format needs all rows at once. The others can be written a part at a time. */
bool format_is_for_people(enum format format);

/* Writes one part of the rows. `written` rows came before it. */
void format_rows(struct text *out, const struct rows *rows, const struct presentation *how,
                 size_t written, bool last);

#endif
