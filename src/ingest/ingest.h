/* An import: walk the paths, read the files on threads, and write them from one, in batches. */
#ifndef BENCHDB_INGEST_INGEST_H
#define BENCHDB_INGEST_INGEST_H

#include "base/text.h"
#include "labels/path_pattern.h"
#include "store/query/census.h"

enum ingest_event {
    INGEST_FILE,     /* what a file became */
    INGEST_NOTE,     /* something about a file that the user should know */
    INGEST_SKIPPED,  /* a file in a folder; the reason is "" for JSON or CSV of no known kind */
    INGEST_REJECTED, /* the message has the path and line in it */
};

struct ingest_options {
    const char *warehouse;
    const struct strings *paths;
    const char *piped; /* a file with the content for the path "-"; NULL if that is a file's name */
    struct evidence evidence; /* from the user's flags */
    struct path_patterns patterns;
    struct strings excluded; /* globs */
    bool relabel;
    const char *gpu_columns;
    size_t limit; /* bytes for one record */
    size_t jobs;
    bool force;
    bool dry_run;
    bool describe; /* report INGEST_FILE events, which costs a little */

    /* Both are called on the caller's thread. Paths are relative where that is shorter. */
    void (*on_event)(void *context, enum ingest_event event, const char *path, const char *message);
    void (*on_progress)(const char *label, size_t done, size_t total);
    void *context;
};

struct ingest_counts {
    size_t added;
    size_t known;
    size_t joined; /* records of a run that another file had given already */
    size_t superseded;
    size_t removed; /* runs that stayed away */
    size_t gpu_logs;
    size_t recognized;    /* files */
    size_t skipped;       /* files */
    size_t rejected;      /* files */
    struct census census; /* of the runs that these files hold */
};

/* False if the import as a whole failed; batches committed before that stay. Rejected files are
 * only counted. */
bool ingest(const struct ingest_options *options, struct ingest_counts *counts,
            struct error *error);

#endif
