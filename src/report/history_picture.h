/* The figures that `history` followed, drawn over time. */
#ifndef BENCHDB_REPORT_HISTORY_PICTURE_H
#define BENCHDB_REPORT_HISTORY_PICTURE_H

#include "model/rows.h"

/* A chart for each metric of a history's `levels`. Where some changed, only their lines are drawn.
 * Fails if there is nothing to draw. */
bool history_draw(struct text *out, const struct rows *levels, struct error *error);

#endif
