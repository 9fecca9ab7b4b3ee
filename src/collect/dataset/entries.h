/* The entries of a prompt file or a trace, one at a time: JSON values (one a line, or the elements
 * of an array), the rows of a table of prompts or of an Azure or BurstGPT trace, or lines of text.
 * Unlike a result file, it may hold nothing else, since a line that was passed over would change
 * the workload. */
#ifndef BENCHDB_COLLECT_DATASET_ENTRIES_H
#define BENCHDB_COLLECT_DATASET_ENTRIES_H

#include "collect/dataset/dialog.h"
#include "read/csv.h"
#include "read/timestamp.h"

enum trace_column { TRACE_TIME, TRACE_INPUT, TRACE_OUTPUT, TRACE_IMAGES, TRACE_COLUMN_COUNT };

struct entries {
    const struct workload *workload;
    struct input input;
    bool (*read)(struct entries *entries, struct dialog *dialog, struct error *error);
    long line;
    bool in_array;
    struct csv csv;
    size_t columns[TRACE_COLUMN_COUNT]; /* SIZE_MAX for one that the table lacks */
    struct strings names; /* for each column of a table of prompts: its field, or "" */
    size_t prompt;        /* the column that holds it */
    enum date_order date_order;
};

/* Opens the workload's file. It must not move afterwards. Errors have a line but no path. Close it
 * whether or not this succeeds. */
bool entries_open(struct entries *entries, const struct workload *workload, struct error *error);

/* Replaces `dialog`. False at the end, and on a fault, which sets `error`. */
bool entries_next(struct entries *entries, struct dialog *dialog, struct error *error);
void entries_close(struct entries *entries);

#endif
