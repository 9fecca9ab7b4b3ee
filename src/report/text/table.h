/* Tables for people. */
#ifndef BENCHDB_REPORT_TEXT_TABLE_H
#define BENCHDB_REPORT_TEXT_TABLE_H

#include "report/text/format.h"

/* No line is wider than the window. A tidy table that is too wide puts each curve's labels above
 * its rows, and then leaves columns out; any other is split into panels. */
void table_write(struct text *out, const struct rows *rows, const struct presentation *how);

void table_write_markdown(struct text *out, const struct rows *rows,
                          const struct presentation *how);

/* Adds text so that no character of it is Markdown or HTML. */
void table_escape_markdown(struct text *out, const char *string);

#endif
