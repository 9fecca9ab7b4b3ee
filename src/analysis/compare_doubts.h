/* Why two matched points may not be comparable, as notes and as lines that trip the gate. `base` is
 * a point with a match. */
#ifndef BENCHDB_ANALYSIS_COMPARE_DOUBTS_H
#define BENCHDB_ANALYSIS_COMPARE_DOUBTS_H

#include "analysis/compare.h"
#include "analysis/compare_sides.h"

/* Adds each side's findings, of `checks` by run_id, and whether their lengths differ. Returns
 * whether a cache may have served a side's prompts. */
bool doubts_of_point(struct comparison *result, const struct side_point *base,
                     const struct rows *checks, struct text *findings);

/* Notes each difference between the tools once. */
void doubts_of_tools(struct comparison *result, const struct side_point *base, const char *metric);

/* A candidate that answers fewer requests, or has no numbers at all, must not pass for one that is
 * no slower. `limit` is the gate's, or NaN. */
void doubts_of_failures(struct comparison *result, const struct side_point *base, double limit);

/* Adds a line for each point without a match, and returns how many they are. */
size_t doubts_of_unmatched(const struct side *side, struct strings *lines);

#endif
