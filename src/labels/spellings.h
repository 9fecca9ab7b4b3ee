/* What people call a label, a load or a repeat, in a path, a column's name or a key. Each is a list
 * for text_in(). A reader adds the spellings that are sure only in its own place. */
#ifndef BENCHDB_LABELS_SPELLINGS_H
#define BENCHDB_LABELS_SPELLINGS_H

#include "model/columns.h"

#define SPELT_USERS "concurrency concurrent conc concur users clients vus"
#define SPELT_RATE "rate qps rps"
#define SPELT_REQUESTS "requests reqs req num_requests"
#define SPELT_PROMPTS "prompts num_prompts numprompts np"
#define SPELT_INDEX "id idx index i no"
#define SPELT_REPEAT "repeat rep repetition trial attempt round"
/* With a large number, these name a job or a step of a training. */
#define SPELT_RUN "run iter iteration"
/* Keys whose value differs between repeats. */
#define SPELT_RUN_KEYS SPELT_REPEAT " run run_number run_id job_id uuid timestamp date"
#define SPELT_CHECKPOINT "checkpoint ckpt step steps iter epoch"

/* "" for a column that has no spellings. */
const char *label_spellings(enum column column);

/* COLUMN_COUNT for a key that is no label's. */
enum column label_spelt(const char *key);

#endif
