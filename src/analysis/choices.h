/* The names that a user may choose from, and what is said about a wrong one. */
#ifndef BENCHDB_ANALYSIS_CHOICES_H
#define BENCHDB_ANALYSIS_CHOICES_H

#include "base/text.h"
#include "model/columns.h"

/* Fails unless `typed` is known, with the nearest name and then the list. `kind` is "metric", say.
 */
bool choices_check(const char *kind, const char *typed, const struct strings *known,
                   struct error *error);

/* The metrics that can be better or worse, in the order of output: all of them if `wanted` is NULL,
 * else those of its comma-separated names. */
bool choices_of_metrics(const char *wanted, struct column_list *metrics, struct error *error);

/* The direction in which a figure of any name is better. One of the owner's is taken to be better
 * when higher, unless its name says that it is a time, a size or a fault. */
enum better choices_direction(const char *figure);

#endif
