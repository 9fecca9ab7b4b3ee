/* Folders that were imported apart. Labels come from an imported folder's name down, so h100/run1
 * and l4/run1 would give one set-up. The nearest names above them that differ then count too. */
#ifndef BENCHDB_RUNS_STUDIES_H
#define BENCHDB_RUNS_STUDIES_H

#include "model/run.h"

/* The runs must have their curves. Gives those of such folders the labels of a longer path, and
 * returns whether there were any. */
bool studies_tell_apart(struct run **runs, size_t count);

#endif
