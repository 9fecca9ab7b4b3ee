/* Tells on standard error how runs are grouped. */
#ifndef BENCHDB_CLI_CURVES_H
#define BENCHDB_CLI_CURVES_H

#include "store/query/census.h"

/* "12 runs on 3 curves", after `lead`; `with_list`, the first of those curves. */
void curves_tell(const struct census *census, const char *lead, bool with_list);

#endif
