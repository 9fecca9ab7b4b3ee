/* The names that a user may choose from, and what is said about a wrong one. */
#ifndef BENCHDB_ANALYSIS_CHOICES_H
#define BENCHDB_ANALYSIS_CHOICES_H

#include "base/text.h"
#include "model/columns.h"
#include "store/store.h"

/* Fails unless `typed` is known, with the nearest name and then the list. `kind` is "metric", say.
 */
bool choices_check(const char *kind, const char *typed, const struct strings *known,
                   struct error *error);

/* The figures of single runs that `compare` or `history` looks at. It must stay where it is. */
struct metrics {
    struct column_list list;
    bool usual; /* none was named, so only the USUAL ones count */
    struct strings names;
    struct column_info others[MOST_COLUMNS]; /* for those that the table of columns lacks */
};

/* Those of the comma-separated names, in the order of output, which become columns of
 * benchdb_wide_repeats. For NULL, all of `repeats` that can be better or worse. `own` is NULL or
 * one more name that the command knows. The caller frees them either way. */
bool choices_of_metrics(struct store *store, const char *wanted, const char *own,
                        struct metrics *metrics, struct error *error);
void choices_free_metrics(struct metrics *metrics);

/* The direction in which a figure of any name is better. One of the owner's is taken to be better
 * when higher, unless its name says that it is a time, a size or a fault. */
enum better choices_direction(const char *figure);

#endif
