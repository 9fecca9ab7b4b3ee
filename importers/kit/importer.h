/* What an importer is. It turns the records, rows or lines of one format into runs or GPU samples,
 * with no SQL and no printing, and declares all else that is known about the format. A new format
 * is one file in its family's folder, and one line in importers.c. */
#ifndef BENCHDB_IMPORTERS_KIT_IMPORTER_H
#define BENCHDB_IMPORTERS_KIT_IMPORTER_H

#include "base/mem.h"
#include "base/pattern.h"
#include "importers/kit/sidecar.h"
#include "model/gpu_log.h"
#include "model/run.h"
#include "read/csv.h"
#include "read/file_names.h"
#include "read/json.h"
#include "read/records.h"

/* The reading of one file: what the importer is told, and what it found. */
struct reading {
    const char *path;
    const char *gpu_columns; /* the user's names for the columns of a log without a header */
    size_t limit;            /* bytes for one record */
    size_t jobs;             /* threads that one large file may be read on */
    long line;               /* of the current record, row or line of text */
    bool line_is_whole;      /* false for a last line without a line end, which may have been cut */

    struct {
        struct run **items;
        size_t count;
        size_t capacity;
    } runs;
    long position; /* of the last run in the file */
    struct gpu_log log;
    struct strings notes;
    const char *skipped; /* why a file of a known kind adds nothing */
    bool undecoded;      /* it is a GPU log, but its columns are unknown */
    struct error error;  /* the file's first fault */
    bool is_read;        /* the importer has read the rest of the file by itself */
    bool record_failed;  /* the current record's runs will be dropped */

    struct {
        const cJSON **items; /* parts of the current record that have filled a column */
        size_t count;
        size_t capacity;
    } used;
};

/* A JSON file that a tool writes beside its results, and that holds no run of its own. Knowing it
 * keeps it from being counted, and out of the list of unrecognised files. A list of these ends with
 * {0}. */
struct by_product {
    const char *first; /* json_at() paths, which must both be there */
    const char *second;
    const char *reason;
};

/* Lists of names are space-separated, and may be NULL. */
struct importer {
    const char *name; /* stored as sources.format; NULL if it reads no file by itself */
    int version;      /* raise it to have unchanged files read again */
    bool is_gpu_log;

    /* Keys that are treated apart in any JSON, before its format is known. They decide what goes
     * into a run's key, so a released one stays, and a new one must not occur in a released format.
     */
    const char *big_arrays;   /* of numbers; json_lifted() gives them */
    const char *unread_keys;  /* prompts and replies, which become null */
    const char *unread_texts; /* likewise, but only where they are strings */

    /* Its files. A set is the files of one run, whose names share a stem. */
    bool bundled;              /* naming one file of a set brings in the others */
    const char *set_endings;   /* what a file may add to its set's stem */
    const char *table_endings; /* likewise, but only a file that is no JSON */
    const char *set_aliases;   /* STEM=SET, for a file whose name shows nothing of its set */
    const char *fixed_names;   /* stems and folders that say nothing about a run, of any tool */
    bool (*is_fixed_name)(const struct run *run, const char *part,
                          bool is_stem); /* or of this run */
    const struct sidecar_kind *sidecars; /* ends with {0} */
    const struct by_product *by_products;

    /* For JSON. `read` is called for each record that `recognize` accepts. */
    bool (*recognize)(const cJSON *record);
    void (*read)(struct reading *reading, const cJSON *record);

    /* For tables. `read_rows` starts on the row that `recognize_row` accepted, and reads on. */
    bool (*recognize_row)(const struct reading *reading, const struct csv *csv);
    void (*read_rows)(struct reading *reading, struct csv *csv);

    /* For printed text. In a file whose start has a match of `marker`, `read_line` gets each line,
     * and at the end NULL. `state` is the file's own, of `state_size` bytes that start as zeros. */
    struct pattern *marker;
    size_t state_size;
    void (*read_line)(struct reading *reading, void *state, const char *line);

    /* Optional; called at the end of the file. */
    void (*finish)(struct reading *reading);
};

/* In the order in which they are asked. Ends with NULL. */
extern const struct importer *const importers[];

/* Starts a run, whose key is the hash of `values`. The reading owns it. */
struct run *reading_add_run(struct reading *reading, const char *tool, const char *kind,
                            const cJSON *values);

/* For formats with a record for each request: the file's one run, with `values` added to its key.
 */
struct run *reading_only_run(struct reading *reading, const char *tool, const cJSON *values);

/* For formats with a line for each request. Adds the requests of a large file to `run`, which has
 * none yet, on several threads; with `keyed`, the lines go into its key. False, with nothing
 * changed, for a small file and for one with anything irregular: the caller then reads it a record
 * at a time. */
bool reading_request_lines(const struct reading *reading, const char *path, struct run *run,
                           bool keyed, bool (*recognize)(const cJSON *record),
                           void (*add)(struct reading *reading, struct run *run,
                                       const cJSON *record));

/* Names a fault of the current record, which is then not stored. */
#define READING_FAIL(reading, ...)                                                                 \
    (error_set(&(reading)->error, (reading)->line, __VA_ARGS__),                                   \
     (void)((reading)->record_failed = true))

/* Calls `read` on a record or row, and drops the runs that it started if it found a fault. */
void reading_record(struct reading *reading, const cJSON *record,
                    void (*read)(struct reading *reading, const cJSON *record));

/* Does that for each row below the current one, as an object with the csv_name() of each column. */
void reading_rows(struct reading *reading, struct csv *csv,
                  void (*read)(struct reading *reading, const cJSON *record));

/* Whether the row has a cell with that csv_name(). */
bool row_has_column(const struct csv *csv, const char *name);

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

/* For a batch whose sequences all move in step, so that each latency, in s, is both mean and
 * median. */
void run_set_in_step(struct run *run, double ttft, double tpot, double e2e);

/* Sets `measured_at` and returns the time, which is NaN if `node` holds none. */
double reading_date(struct reading *reading, struct run *run, const cJSON *node);

/* The path of a file in the same folder, also if compressed; or NULL. The caller frees it. */
char *reading_beside(const struct reading *reading, const char *name);

void reading_free(struct reading *reading);

#endif
