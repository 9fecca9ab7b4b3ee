/* A table is often made by grouping another file's rows by some of their labels. This finds the
 * records that each row would then sum up. */
#ifndef BENCHDB_RUNS_SUBSETS_H
#define BENCHDB_RUNS_SUBSETS_H

#include "runs/overlaps.h"

/* A subset is several records of one file that have all the labels which a row states. One label
 * may instead be part of another's value, as the category "code" is of the prompt "code-easy-1". */
typedef void subsets_found(struct record_list rows, struct record_list *subsets, size_t count);

/* Calls `found` for each set of labels that has both rows and subsets of `records`. A grouped table
 * has one row for each group, so a row whose labels fit others of its own file is left out. */
void subsets_find(struct record_list rows, struct record_list records, subsets_found *found);

#endif
