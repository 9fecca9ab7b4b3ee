/* What an import writes. All of it happens between store_begin() and store_commit(). */
#ifndef BENCHDB_STORE_WRITE_IMPORT_H
#define BENCHDB_STORE_WRITE_IMPORT_H

#include "model/gpu_log.h"
#include "model/run.h"
#include "store/store.h"

/* How a file stood when it was read. */
struct file_state {
    int64_t stamp;     /* of the file and all that labels it; 0 if it is to be read again */
    int64_t own_stamp; /* of the file alone */
    int version;       /* of its importer */
};

/* What an earlier import noted about a file. */
struct seen_file {
    struct file_state state;
    int64_t source_id; /* 0 if it never held a run or a GPU log */
    bool skipped;      /* it held none when it was last read */
    char format[32];
    size_t study_length; /* of the start of its path that was the imported folder; or 0 */
};

bool store_has_sources(struct store *store);

/* False if the file is new. */
bool store_find_file(struct store *store, const char *path, struct seen_file *seen);

/* The folders that were imported whole. */
bool store_has_folder(struct store *store, const char *folder);
void store_note_folder(struct store *store, const char *folder);

/* For a file without runs. With `emptied`, the runs that it held before are no longer its own. */
void store_note_skipped(struct store *store, const char *path, struct file_state state,
                        bool emptied);

enum put_outcome { PUT_ADDED, PUT_KNOWN, PUT_JOINED, PUT_REMOVED, PUT_OUTCOMES };

/* What became of a file's records. */
struct tally {
    size_t outcomes[PUT_OUTCOMES];
    int64_t known_run_id; /* of one that was there before; or 0 */
    int64_t last_run_id;  /* of its last record; or 0 */
};

struct source {
    const char *path;
    const char *stem;
    const char *format;
    const char *study; /* the imported folder, absolute */
    struct file_state state;
    const struct evidence *flags; /* what the user says of its runs; it must outlast the settling */
    bool merged;
    bool whole; /* it was read to its end, so a record that it lacks is gone */
    bool has_sidecars;
    bool force;   /* brings back removed runs */
    bool reread;  /* the importer's reading replaces what an earlier one stored */
    int64_t turn; /* not 0 if its path is to name its runs afresh */

    int64_t id;        /* 0 until it is stored, unless the caller knows it */
    bool may_be_known; /* else the caller knows that its path is no source yet */
    size_t first_record;
    size_t record_count;
    struct tally tally; /* once settled */
};

/* Sets `id`. Returns whether the path was a source already. */
bool store_open_source(struct store *store, struct source *source);

/* The lowest turn that any file has, less `count`. */
int64_t store_first_turn(struct store *store, size_t count);

/* Stores a file's finished runs as its records, in place of those it had, and takes them over.
 * `source` must last until store_settle(). */
void store_put_file(struct store *store, struct source *source, struct run **runs, size_t count);

/* For a file that is not read again: has the flags apply to its runs, and counts them. */
size_t store_revisit_source(struct store *store, int64_t source_id, const struct evidence *flags);

/* How many records the warehouse has, roughly. Settling takes time in proportion. */
size_t store_count_records(struct store *store);

/* Works the runs out from the records, if anything has changed, and fills the tallies of the files
 * that were put. Returns how many runs became superseded. */
size_t store_settle(struct store *store);

/* The path of the file that a run came from. The caller frees it. */
char *store_run_path(struct store *store, int64_t run_id);

/* For the profile of `run_id`, or with a `run_id` of 0 for `profile`. */
void store_put_environment(struct store *store, int64_t run_id, const char *profile,
                           const char *document);

/* The settled run that a GPU log belongs to: the last of the file with its stem, or with
 * `or_only_run` the only one in its folder. 0 if there is none, and -1 if the log is to stay away
 * with a removed run. */
int64_t store_find_log_run(struct store *store, const struct source *source,
                           const struct gpu_log *log, bool or_only_run);

/* Returns whether that added samples. The log may name the run's hardware, so settle again. */
bool store_put_gpu_log(struct store *store, struct source *source, struct gpu_log *log,
                       int64_t run_id);

#endif
