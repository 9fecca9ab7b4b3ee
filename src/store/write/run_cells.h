/* The values of a worked-out run's row in the table runs. */
#ifndef BENCHDB_STORE_WRITE_RUN_CELLS_H
#define BENCHDB_STORE_WRITE_RUN_CELLS_H

#include "runs/record.h"
#include "store/db.h"

/* The places of a row: the columns of columns.def, and then these. */
enum {
    CELL_EXTRA = COLUMN_COUNT,
    CELL_SERIES_ID,
    CELL_POINT_ID,
    CELL_SOURCE_ID,
    CELL_POSITION,
    CELL_RUN_KEY,
    CELL_SUPERSEDED,
    CELL_RUN_ID,
    CELL_COUNT
};

struct run_row {
    const struct group *group;
    const struct run *run; /* its group's, which takes three steps through memory to find */
    int64_t series_id;
    int64_t point_id;
};

struct run_rows {
    struct run_row *items;
    size_t count;
    size_t capacity;
    const bool *is_known; /* for each place; false if it is NULL in all of them */
};

const char *run_cell_name(int place);

/* Its text belongs to the run. */
struct bind run_cell(const struct run_row *row, int place);

#endif
