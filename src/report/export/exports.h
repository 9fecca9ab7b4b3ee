/* The files that the replaced scripts wrote, made from a warehouse whose selection is set. */
#ifndef BENCHDB_REPORT_EXPORT_EXPORTS_H
#define BENCHDB_REPORT_EXPORT_EXPORTS_H

#include "report/text/format.h"
#include "store/query/query.h"

#include <cjson/cJSON.h>
#include <stdio.h>

/* An array with summarize.py's document for each profile; NULL on failure. The caller deletes it.
 */
cJSON *export_summaries(struct store *store, struct error *error);

/* An export with one flat object for each run. */
struct flat_export {
    struct view_request request;
    cJSON *(*make)(const struct rows *runs, size_t row); /* NULL for a run that is left out */
};

/* The flat row of each transformers scenario, and the processed row of each serving run that
 * worked. */
extern const struct flat_export export_of_scenarios, export_of_agg_rows;

struct export_counts {
    size_t written;
    size_t left_out;
};

/* Writes the objects a part at a time: as a JSON array, or as rows with a column for each key that
 * any of them has. The caller checks the stream. */
bool export_flat(struct store *store, const struct flat_export *export,
                 const struct presentation *how, FILE *stream, struct export_counts *counts,
                 struct error *error);

/* Adds to a processed row a raw result's latencies: in seconds, without "_ms" in their names, and
 * with the interactivity of each TPOT. `with_std` keeps the meaningless std_intvty. */
void agg_add_latencies(cJSON *row, const cJSON *raw, bool with_std);

cJSON *cell_to_json(const struct cell *cell);

#endif
