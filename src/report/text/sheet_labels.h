/* Which labels a tidy table shows, and where. */
#ifndef BENCHDB_REPORT_TEXT_SHEET_LABELS_H
#define BENCHDB_REPORT_TEXT_SHEET_LABELS_H

#include "report/text/display.h"

/* The role that a label takes among these rows. It is hidden where the short names say the same,
 * and a figure where it varies within a curve, so that the curve stays one table; so is a
 * workload that changes from row to row of one set-up. */
enum display_role label_role(const struct rows *rows, size_t column);

/* Labels stand in this order, and else in that of their columns. The first two kinds may
 * head a section of the table. */
enum label_place { PLACE_OF_FOLDER, PLACE_OF_CONTEST, PLACE_OF_SETUP, PLACE_OF_OTHERS };
enum label_place label_place(const struct rows *rows, const char *name);

#endif
