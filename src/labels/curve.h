/* The names that people know a curve by. Each depends on the other curves: a model's name on its
 * other spellings, a workload on lengths that lie near, and a set-up on what it must be told from.
 */
#ifndef BENCHDB_LABELS_CURVE_H
#define BENCHDB_LABELS_CURVE_H

#include "model/rows.h"

enum length { LENGTH_IN, LENGTH_OUT, LENGTH_COUNT };

struct curve_name {
    size_t row;                    /* of its labels */
    const char *model;             /* the same under each of its names; points into the labels */
    char *workload;                /* "1024/128 random"; NULL if nothing is known of it */
    struct text setup;             /* unique among the curves of its model and workload */
    const char *dataset;           /* points into the labels */
    double asked[LENGTH_COUNT];    /* tokens; NaN if unknown */
    double measured[LENGTH_COUNT]; /* likewise */
};

/* `labels` has a row for each curve: its labels, mean_input_tokens and mean_output_tokens. Returns
 * a name for each row, in no particular order. */
struct curve_name *curve_name_all(const struct rows *labels);
void curve_free_names(struct curve_name *names, size_t count);

/* The steps, in their order. Each may reorder the names. */
void curve_name_models(struct curve_name *names, size_t count);
void curve_name_workloads(struct curve_name *names, size_t count);
void curve_name_setups(struct curve_name *names, size_t count, const struct rows *labels);

/* A model's name without its folders or owner, as a length from `*start`. */
size_t curve_model_stem(const char *model, const char **start);

/* The end of the run of names that `order` holds equal to the first. */
size_t curve_group_end(const struct curve_name *names, size_t first, size_t count,
                       int (*order)(const void *, const void *));

#endif
