/* Which column of a GPU log is which: from its header, from the user, or from its first row. */
#ifndef BENCHDB_IMPORTERS_TELEMETRY_GPU_LAYOUT_H
#define BENCHDB_IMPORTERS_TELEMETRY_GPU_LAYOUT_H

#include "importers/kit/importer.h"

/* The fields of a sample, and then what else a column may be. */
enum gpu_column {
    GPU_TIME = GPU_FIELD_COUNT,
    GPU_DATE,
    GPU_NAME,
    GPU_ID,
    GPU_SW_POWER_CAP,
    GPU_HW_SLOWDOWN,
    GPU_SW_THERMAL,
    GPU_HW_THERMAL,
    GPU_COLUMN_COUNT,
};

struct gpu_layout {
    size_t width;                    /* cells in a row */
    size_t places[GPU_COLUMN_COUNT]; /* from 1; 0 if the log lacks that column */
    char units[GPU_COLUMN_COUNT][CSV_UNIT_SIZE];
};

/* False if the names are not those of a GPU log. With `trusted`, one measurement is enough. */
bool gpu_layout_from_names(struct gpu_layout *layout, char *const *names, size_t count,
                           bool trusted);

/* For a log without a header: by its units, or as the six columns of a runs/ tree's sidecar. Never
 * a guess. `*unread` counts the columns that remain unknown. */
bool gpu_layout_from_row(struct gpu_layout *layout, const struct csv *csv, size_t *unread);

/* Checks the argument of --gpu-columns. */
bool gpu_layout_check_names(const char *list, struct error *error);

/* What turns a number in this unit into the field's own; NaN for a unit that doesn't suit it. */
double gpu_unit_scale(enum gpu_field field, const char *unit);

#endif
