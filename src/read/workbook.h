/* An .xlsx workbook as CSV. Each worksheet follows a row that has CSV_WORKSHEET and its name. Dates
 * are in ISO 8601, percentages have their sign, and a formula is the value that was saved with it.
 */
#ifndef BENCHDB_READ_WORKBOOK_H
#define BENCHDB_READ_WORKBOOK_H

#include "base/text.h"

/* Adds to `csv`. The error doesn't name the path. */
bool workbook_to_csv(const char *path, struct text *csv, struct error *error);

#endif
