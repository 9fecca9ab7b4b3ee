/* The files of an import, in the order in which they are written: folder by folder. */
#ifndef BENCHDB_INGEST_PLAN_H
#define BENCHDB_INGEST_PLAN_H

#include "importers/kit/importer.h"
#include "ingest/folders.h"
#include "ingest/ingest.h"
#include "store/write/import.h"

enum origin {
    NAMED,    /* by the user */
    FOUND,    /* in a folder */
    BESIDE,   /* a named file's neighbour, which counts only as a GPU log or a part of its set */
    IF_KNOWN, /* a named sidecar's neighbour, which counts only if it was imported before */
};

/* An imported folder: one that the user named, or the deepest that holds all the named files. */
struct root {
    char *path;          /* absolute */
    size_t study_length; /* of the start of that which is the outermost folder ever imported */
    char *study;
};

struct task {
    struct folder *folder;
    size_t entry;
    enum origin origin;
    struct sidecar_list sidecars; /* the farthest first */
    struct root *root;
    struct seen_file seen;
    int64_t stamp;  /* of the file, the rest of its set, and all that labels it */
    bool unchanged; /* it needn't be read */
    bool reread;    /* a new reading replaces the stored one */
    bool was_gpu_log;
    bool is_excluded;              /* by a benchdb.yaml, so that it holds no runs */
    bool is_piped;                 /* it is standard input, under a name in the working folder */
    const struct mapping *mapping; /* the user's, or NULL */
    int64_t source_id;             /* of an unchanged file; 0 if that was skipped */
    struct outcome *outcome;
};

struct plan {
    const struct ingest_options *options;
    char *working_folder;
    struct folders folders;
    struct {
        struct task *items;
        size_t count;
        size_t capacity;
    } tasks;
    struct strings roots; /* the folders that the user named, absolute */
    struct {
        struct root *items; /* one for each of those, and last that of the named files */
        size_t count;
    } studies;
    int64_t first_turn; /* for --relabel */
    char *example;      /* the path of a result below one of them, or NULL */
    struct {
        struct label_file **items; /* those with patterns, and results below them */
        size_t count;
        size_t capacity;
    } label_files;
    struct strings faults; /* "path: cause", for each path that couldn't be walked */
};

/* Walks the options' paths. It fails only for a faulty benchdb.yaml, or if no path exists. */
bool plan_walk(struct plan *plan, struct error *error);

/* Gives each task its root, its sidecars and its stamp, and marks those whose files haven't changed
 * since they were last read. With a NULL store, none was. */
void plan_find_unchanged(struct plan *plan, struct store *store);

/* What a skipped file is noted with, so that any new or changed importer has it read again. */
int plan_version_of_all(void);

/* For a file that is skipped for a reason. It is read each time, since the reason may lie in other
 * files, but while its stamp holds it is no change in its folder. */
enum { VERSION_READ_ALWAYS = -1 };

const struct folder_entry *task_entry(const struct task *task);

/* Absolute; the caller frees it. */
char *task_path(const struct task *task);

/* Points into `path`, past the working folder if it lies below that. */
const char *plan_shown(const struct plan *plan, const char *path);

void plan_free(struct plan *plan);

#endif
