/* Why runs came out as curves of one point, and what would join them. */
#ifndef BENCHDB_ANALYSIS_GROUPING_H
#define BENCHDB_ANALYSIS_GROUPING_H

#include "model/rows.h"

/* `curves` are those of a census, and `roots` the imported folders. Returns sentences, which the
 * caller frees. */
struct strings grouping_explain(const struct rows *curves, const struct strings *roots);

#endif
