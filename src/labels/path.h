/* What a result's path says about its run. docs/labels.md gives the rules. */
#ifndef BENCHDB_LABELS_PATH_H
#define BENCHDB_LABELS_PATH_H

#include "base/text.h"
#include "model/run.h"

/* Gives a finished run the evidence of its place, instead of any that an earlier place gave it. */
void labels_from_path(struct run *run);

/* The steps of that. */
struct path_parts {
    struct strings parts; /* the folders, and last the file's stem */
    bool one_load;
    bool all_sweep; /* the record names its config */
};

void labels_add_names(struct run *run, const struct path_parts *path, enum rank rank);
void labels_clean_tags(struct run *run, bool one_load);
void labels_add_hints(struct run *run, const struct strings *parts);

/* Whether a date, a hash or a number in a setting of that name says what was under test, as in
 * image=nightly-20260301, and so marks no repeat. */
bool labels_key_names_build(const char *key);

/* NULL if the part names no engine, and "" if it names several. "vllm-bench" names a client. */
const char *labels_engine_in(const char *part);

#endif
