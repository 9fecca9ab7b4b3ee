/* Figures as a printed block or a table gives them: rounded. They are what such a record is
 * compared by, to find the fuller record of the same run. A figure that an importer works out from
 * rounded ones is set with run_set(), and is not compared. */
#ifndef BENCHDB_MODEL_FIGURES_H
#define BENCHDB_MODEL_FIGURES_H

#include "model/run.h"

/* What the last digit of the number at the start of `spelling` is worth: 0.01 for "1,433.25 ms",
 * 1 for "619", and 100 for "1.2e3". The decimal mark is a point. */
double figure_step(const char *spelling);

/* Sets the column, and notes how far the value was rounded. Both are in the column's unit. */
void run_set_printed(struct run *run, enum column column, double value, double step);

/* Only notes it. `name` is a column, or a key that a full record has in `extra`. */
void run_note_figure(struct run *run, const char *name, double value, double step);

#endif
