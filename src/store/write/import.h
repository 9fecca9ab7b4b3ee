/* What an import writes. All of it happens between store_begin() and store_commit(). */
#ifndef BENCHDB_STORE_WRITE_IMPORT_H
#define BENCHDB_STORE_WRITE_IMPORT_H

#include "model/gpu_log.h"
#include "model/run.h"
#include "store/store.h"

/* What an earlier import noted about a file. */
struct seen_file {
    int64_t stamp;
    int version;
    int64_t source_id; /* 0 if it was skipped */
    char format[32];
};

/* False if the file is new, or must be read again anyway. */
bool store_find_file(struct store *store, const char *path, struct seen_file *seen);

/* NULL forgets the file, so that it is read again next time. */
void store_note_file(struct store *store, const char *path, const struct seen_file *seen);

/* 0 if the path was never a source. */
int64_t store_find_source(struct store *store, const char *path);

struct source {
    const char *path;
    const char *stem;
    const char *format;
    bool merged;
    bool force;   /* brings back removed runs */
    bool reread;  /* the importer's reading replaces what an earlier one stored */
    bool relabel; /* its path names the runs afresh */
    int64_t id;
    bool is_new;
};

/* Sets `id` and `is_new`. */
void store_open_source(struct store *store, struct source *source);

enum put_outcome { PUT_ADDED, PUT_KNOWN, PUT_JOINED, PUT_REMOVED };

/* Stores a finished run, or adds what it tells to the run that it is a record of. */
enum put_outcome store_put_run(struct store *store, const struct source *source, struct run *run,
                               int64_t *run_id);

/* After the last run of a file that was known before. If it was read `whole`, the runs that no file
 * holds any more become superseded. Returns how many did. */
size_t store_close_source(struct store *store, int64_t source_id, bool whole);

/* For a file that is not read again: applies the user's evidence to its runs, and counts them. */
size_t store_revisit_source(struct store *store, int64_t source_id,
                            const struct evidence *evidence);

/* The path of the file that a run came from. The caller frees it. */
char *store_run_path(struct store *store, int64_t run_id);

/* For the profile of `run_id`, or with a `run_id` of 0 for `profile`. */
void store_put_environment(struct store *store, int64_t run_id, const char *profile,
                           const char *document);

/* The run that a GPU log belongs to: the last of the file with its stem, or with `or_only_run` the
 * only one in its folder. 0 if there is none, and -1 if the log is to stay away with a removed run.
 */
int64_t store_find_log_run(struct store *store, const struct source *source,
                           const struct gpu_log *log, bool or_only_run);

/* Returns whether that added samples. */
bool store_put_gpu_log(struct store *store, const struct source *source, struct gpu_log *log,
                       int64_t run_id);

#endif
