/* Tables for people. See `tidy` in format.h. */
#ifndef BENCHDB_REPORT_TEXT_TABLE_H
#define BENCHDB_REPORT_TEXT_TABLE_H

#include "model/rows.h"

/* No line is wider than `width`. A tidy table that is too wide puts each series' labels above its
 * rows, and then leaves columns out; any other is split into panels. */
void table_write(struct text *out, const struct rows *rows, size_t width, bool tidy);

void table_write_markdown(struct text *out, const struct rows *rows, bool tidy);

/* Adds text so that no character of it is Markdown or HTML. */
void table_escape_markdown(struct text *out, const char *string);

#endif
