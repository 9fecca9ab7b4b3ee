/* From a record's fields to a run's columns. */
#ifndef BENCHDB_IMPORTERS_KIT_FIELDS_H
#define BENCHDB_IMPORTERS_KIT_FIELDS_H

#include "importers/kit/reading.h"

/* A measurement at a json_at() path: NaN if it is absent, NaN or infinite. Anything negative, too
 * large, or no number is a fault. */
double reading_number(struct reading *reading, const cJSON *object, const char *path);

/* The same for an array, whose elements may be null. The caller frees the result. */
double *reading_numbers(struct reading *reading, const cJSON *array, size_t *count);

/* The same without a copy, where the array was lifted. The caller frees `*copy`. */
const double *reading_borrow_numbers(struct reading *reading, const cJSON *array, size_t *count,
                                     double **copy);

/* A list of these ends with {0}. Of several for one column, the first that the record has wins. */
struct field_map {
    const char *path;
    enum column column;
    double scale; /* to the column's unit; 0 means 1 */
};

/* Copies fields, and checks each against its column's type. */
void reading_map(struct reading *reading, struct run *run, const cJSON *object,
                 const struct field_map *fields);

/* Whether a field map has taken this field of the record. */
bool reading_has_used(const struct reading *reading, const cJSON *node);

/* How a format names the six statistics of a latency: `before`, a name, `after`. */
struct statistic_names {
    const char *before;
    const char *names; /* six, comma-separated, in the order of enum statistic */
    const char *after;
};

void reading_latency(struct reading *reading, struct run *run, const cJSON *object,
                     struct statistic_names names, enum column mean, double to_ms);

/* Keeps the object's numbers and flags that filled no column in `extra`, under `prefix`; with
 * `depth`, also those of objects nested that deep. */
void reading_extras(struct reading *reading, struct run *run, const cJSON *object,
                    const char *prefix, int depth);

/* Keeps the strings with these space-separated keys in `extra`. Only listed ones are safe to keep.
 */
void run_keep_strings(struct run *run, const cJSON *object, const char *keys);

/* Adds a scalar to the run's variant, unless it is absent or spelt like one of `defaults`. */
void run_variant(struct run *run, const char *key, const cJSON *value, const char *defaults);

/* The same for a setting that benchdb doesn't know. A list, or text that is no plain word, may
 * hold anything, so a digest stands for it. */
void run_variant_unknown(struct run *run, const char *key, const cJSON *value,
                         const char *defaults);

/* The same for a user's own setting, which may be text that looks like a number, such as "2.10". */
void run_variant_as_written(struct run *run, const char *key, const cJSON *value);

/* Adds a note if the file that was read is not UTF-8: by a table's `foreign_line`, or with 0 by
 * what became of its runs' labels. */
void reading_note_encoding(struct reading *reading, long foreign_line);

/* For a batch whose sequences all move in step, so that each latency, in s, is both mean and
 * median. */
void run_set_in_step(struct run *run, double ttft, double tpot, double e2e);

/* Sets the token totals from the mean lengths of so many requests. */
void run_set_totals(struct run *run, double requests, double mean_input, double mean_output);

/* For a model that makes no tokens, whose tool writes 0 for their figures: makes those unknown. */
void run_drop_absent_output(struct run *run);

/* Gives the run the finding doubtful_figure, with this reason. */
void run_doubt(struct run *run, const char *reason);

/* Does that, and makes a latency unknown. */
void run_drop_latency(struct run *run, enum column mean, const char *reason);

/* Sets `measured_at` and returns the time, which is NaN if `node` holds none. */
double reading_date(struct reading *reading, struct run *run, const cJSON *node);

#endif
