/* What the readers of printed text share: blocks of labelled values, and rows of cells. */
#ifndef BENCHDB_IMPORTERS_KIT_PRINTED_H
#define BENCHDB_IMPORTERS_KIT_PRINTED_H

#include "importers/kit/reading.h"

/* Starts a run that may restate another, and notes the headings that it stands under. */
struct run *printed_add_run(struct reading *reading, const char *tool, const char *kind,
                            const cJSON *values);

/* A label in lower case, with '_' between its words and its unit as a last word: "mean_ttft_ms"
 * for "Mean TTFT (ms)". The caller frees it. */
char *printed_name(const char *label, size_t length);

/* The number that `text` starts with, as a string node that keeps its digits and has no thousands
 * commas. NULL if it is below 0, cut off with an ellipsis, or no number. */
cJSON *printed_number(const char *text);

/* The trimmed cells between a line's first and last bar, without Markdown's emphasis. A bar is '|'
 * or a box's. The caller frees them. */
struct strings printed_cells(const char *line);

/* Their printed_name()s. The caller frees them. */
struct strings printed_names(const struct strings *cells);

/* The cell under the header's `name`; "" if there is none. */
const char *printed_cell(const struct strings *header, const struct strings *cells,
                         const char *name);

/* Puts the numbers of "12.5 ± 0.3" under `mean` and `deviation`. False if the cell has none. */
bool printed_put_spread(cJSON *object, const char *cell, const char *mean, const char *deviation);

/* The values of one result, by the printed_name() of their labels. Starts as {0}. */
struct block {
    cJSON *numbers;  /* NULL unless the block is open */
    cJSON *texts;    /* every value as printed; only single ones may be stored */
    char *prefix;    /* what stood before the marker, such as a log's stamp */
    size_t decimals; /* of the last number */
};

/* `marker` points into `line`, to where the tool's own text begins. */
void block_open(struct block *block, const char *line, const char *marker);

/* Points past the line's prefix, if it has one of the marker's shape. */
const char *block_text(const struct block *block, const char *line);

/* Adds a value, unless the file ends inside it. False if the block has that name already. */
bool block_add(const struct reading *reading, struct block *block, const char *name,
               const char *value);

/* The same for a line of "label: value". Other lines are passed over. */
bool block_add_line(const struct reading *reading, struct block *block, const char *line);

/* Calls `read` on the numbers of a block that is open, and leaves it as at its start. In `read`,
 * `reading->block` is this one. */
void block_close(struct reading *reading, struct block *block,
                 void (*read)(struct reading *reading, const cJSON *numbers));

#endif
