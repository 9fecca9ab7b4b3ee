/* The files that the replaced scripts wrote, made from a warehouse whose selection is set. */
#ifndef BENCHDB_REPORT_EXPORT_EXPORTS_H
#define BENCHDB_REPORT_EXPORT_EXPORTS_H

#include "store/query/query.h"

#include <cjson/cJSON.h>

/* An array with summarize.py's document for each profile; NULL on failure. The caller deletes it.
 */
cJSON *export_summaries(struct store *store, struct error *error);

/* An array with the flat row of each transformers scenario. */
cJSON *export_scenarios(struct store *store, struct error *error);

/* An array with a processed row for each serving run. Runs that failed have none, and are counted.
 */
cJSON *export_agg_rows(struct store *store, size_t *failed, struct error *error);

/* An array of flat objects as rows, with a column for each key that any of them has. */
void export_to_rows(const cJSON *objects, struct rows *rows);

/* Adds to a processed row a raw result's latencies: in seconds, without "_ms" in their names, and
 * with the interactivity of each TPOT. `with_std` keeps the meaningless std_intvty. */
void agg_add_latencies(cJSON *row, const cJSON *raw, bool with_std);

cJSON *cell_to_json(const struct cell *cell);

#endif
