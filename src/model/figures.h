/* A printed block or a row of a table may restate a run that another file has in full. Its figures
 * are rounded, so each stands for a range, and two records are one run if their ranges overlap. A
 * figure that an importer works out from rounded ones is not noted, and not compared. */
#ifndef BENCHDB_MODEL_FIGURES_H
#define BENCHDB_MODEL_FIGURES_H

#include "model/run.h"

/* Whether the run's record is of a grade that may restate another. */
bool run_restates(const struct run *run);

/* What the last digit of a JSON number or a numeric string is worth: 0.01 for 1433.25. */
double figure_step(const cJSON *node);

/* Notes a figure that was rounded to `step`, if the run restates. `name` is a column, or a key that
 * a full record has in `extra`. Labels are passed over. */
void run_note_figure(struct run *run, const char *name, double value, double step);

/* Adds the figure, unless the list has one of that name. */
void figures_add(struct figures *figures, const char *name, double low, double high);
const struct figure *figures_find(const struct figures *figures, const char *name);

/* Adds the figures of a finished run: those noted if it restates, else its columns. With `extras`,
 * the numbers in a full record's `extra` too. */
void figures_add_run(struct figures *figures, const struct run *run, bool extras);

/* Counts of requests and tokens must agree too, but many runs share them, so they prove nothing. */
bool figure_is_measured(const struct figure *figure);

/* How many significant digits two records agree in. It is 0 if they differ in any figure, or have
 * fewer than two measured ones in common. */
double figures_agreement(const struct figures *a, const struct figures *b);

/* Raises the grade within its kind by the digits and labels that the record has. */
void figures_refine_grade(struct run *run);

#endif
