/* The reading of one file, which an importer adds its runs to. */
#ifndef BENCHDB_IMPORTERS_KIT_READING_H
#define BENCHDB_IMPORTERS_KIT_READING_H

#include "base/mem.h"
#include "model/gpu_log.h"
#include "model/run.h"
#include "read/csv.h"
#include "read/json.h"

/* What became of a row or a record. */
enum row_fate {
    ROW_READ,
    ROW_WARM_UP,
    ROW_RESTATES,
    ROW_NO_FIGURE,
    ROW_OPEN,
    ROW_UNKNOWN,
    ROW_FATES
};

/* What the importer is told, and what it found. */
struct reading {
    const char *path;
    const char *gpu_columns;       /* the user's names for the columns of a log without a header */
    const struct mapping *mapping; /* the user's for this file, or NULL */
    bool is_neighbour;             /* of a named file, and so of interest only as a tool's own */
    bool takes_any_table; /* even one whose names show no result, to suggest a mapping for it */
    bool is_wrapped;      /* the current record lies inside the user's own JSON */
    size_t limit;         /* bytes for one record */
    size_t jobs;          /* threads that one large file may be read on */
    long line;            /* of the current record, row or line of text */
    bool line_is_whole;   /* false for a last line without a line end, which may have been cut */
    struct strings
        headings; /* of a Markdown page, above the current line; "" for a missing level */
    const struct block *block; /* of printed text, while it is read as a record */

    struct {
        struct run **items;
        size_t count;
        size_t capacity;
    } runs;
    long position;          /* of the last run in the file */
    size_t rows[ROW_FATES]; /* how many met each fate */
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

/* Appends a sample to the log. Past the limit it gives NULL, drops the log and ends the reading. */
struct gpu_sample *reading_add_sample(struct reading *reading);

/* Names a fault of the current record, which is then not stored. */
#define READING_FAIL(reading, ...)                                                                 \
    (error_set(&(reading)->error, (reading)->line, __VA_ARGS__),                                   \
     (void)((reading)->record_failed = true))

/* Calls `read` on a record or row, and drops the runs that it started if it found a fault. */
void reading_record(struct reading *reading, const cJSON *record,
                    void (*read)(struct reading *reading, const cJSON *record));

/* Drops all but the first `kept` runs. */
void reading_drop_runs(struct reading *reading, size_t kept);

/* Gives each run from `first` on a `section` in its variant, if only its surroundings tell it from
 * another. With `by_position_too`, runs that are still alike get a `block`, unless their arguments
 * show that they are repeats. */
enum { MOST_SURROUNDINGS = 32 };
void reading_keep_apart(struct reading *reading, size_t first, bool by_position_too);

/* Adds a note with the count of the rows that were left out, and why, if there are any. */
void reading_note_rows(struct reading *reading);

/* Opens the file again, at its first byte. */
bool reading_restart(struct reading *reading, struct input *input);

/* Does what reading_record() does for each row below the current one, as an object with the
 * csv_name() of each column. */
void reading_rows(struct reading *reading, struct csv *csv,
                  void (*read)(struct reading *reading, const cJSON *record));

/* Whether the row has a cell with that csv_name(). */
bool row_has_column(const struct csv *csv, const char *name);

/* The path of a file in the same folder, also if compressed; or NULL. The caller frees it. */
char *reading_beside(const struct reading *reading, const char *name);

/* The first record of a JSON file in the same folder; or NULL. The caller deletes it. */
cJSON *reading_load_beside(const struct reading *reading, const char *name);

void reading_free(struct reading *reading);

#endif
