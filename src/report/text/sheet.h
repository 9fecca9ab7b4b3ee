/* Rows turned into the words that a table for people shows, before any layout. */
#ifndef BENCHDB_REPORT_TEXT_SHEET_H
#define BENCHDB_REPORT_TEXT_SHEET_H

#include "report/text/display.h"
#include "report/text/format.h"
#include "report/text/sheet_labels.h"

enum { SHEET_HEADING_LINES = 3 };

struct sheet_column {
    const char *name;
    struct display display;
    char *heading[SHEET_HEADING_LINES]; /* the last is the unit; none is NULL */
    enum label_place label_place;
    struct strings cells;
    size_t width; /* of its widest cell or heading */
    bool numeric;
    bool essential; /* some row has no figure before this one */
    bool shown;
};

struct sheet {
    struct sheet_column *items; /* when tidy: labels, then figures by rank, then prose */
    size_t count;
    size_t capacity;
    size_t rows;
    struct text constants; /* the labels that all rows share, separated by tabs */
};

/* `rows` must outlive the sheet. `displays` are as in a presentation. */
struct sheet sheet_make(const struct rows *rows, enum table_style style,
                        const struct display *displays);

/* "gpus 8"; nothing for an empty cell. Adds a tab first unless `out` is empty. */
void sheet_add_label(struct text *out, const struct sheet_column *column, size_t row);
void sheet_free(struct sheet *sheet);

#endif
