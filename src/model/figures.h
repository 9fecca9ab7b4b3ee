/* A printed block or a row of a table may restate a run that another file has in full. Its figures
 * are rounded, so each stands for a range. A figure that an importer works out from rounded ones is
 * not noted, and not compared. */
#ifndef BENCHDB_MODEL_FIGURES_H
#define BENCHDB_MODEL_FIGURES_H

#include "model/run.h"

/* Whether the run's record is of a grade that may restate another. */
bool run_restates(const struct run *run);

/* Whether its grade lies in the range that starts at `first`, such as GRADE_TABULATED. */
bool run_is_graded(const struct run *run, enum grade first);

/* What the last digit of a JSON number or a numeric string is worth: 0.01 for 1433.25. */
double figure_step(const cJSON *node);

/* Notes a figure that was rounded to `step`, if the run restates. `name` is a column, or a key that
 * a full record has in `extra`. Labels are passed over. */
void run_note_figure(struct run *run, const char *name, double value, double step);

/* Adds the figure, unless the list has one of that name. */
void figures_add(struct figures *figures, const char *name, double low, double high);

/* Those of a finished run: the noted ones if it restates, else its columns. The caller frees the
 * items. */
struct figures figures_of(const struct run *run);

/* One of those; false if the run lacks it. */
bool figure_in_column(const struct run *run, enum column column, struct figure *figure);

/* The figures by which records are sought: the columns' times and rates, and then one user's
 * speeds, which may be all that a table has. */
enum { FIGURE_AXES = COLUMN_COUNT + 3 };
const char *figure_axis_name(size_t axis);
bool figure_on_axis(const struct run *run, size_t axis, struct figure *figure);

/* Starts with a NULL `extra`, which the caller deletes. */
struct figure_search {
    const struct run *run;
    cJSON *extra;
};

/* The run's figure of the same name, also among the numbers of a full record's `extra`. */
bool figure_like(struct figure_search *search, const struct figure *like, struct figure *figure);

double figure_value(const struct figure *figure);

/* How many significant digits it has, up to nine. */
double figure_digits(const struct figure *figure);

/* Counts of requests and tokens must agree too, but many runs share them, so they prove nothing. */
bool figure_is_count(const struct figure *figure);

/* Whether both may stand for the same number. */
bool figures_overlap(const struct figure *a, const struct figure *b);

/* Raises the grade within its kind by the digits and labels that the record has. */
void figures_refine_grade(struct run *run);

#endif
