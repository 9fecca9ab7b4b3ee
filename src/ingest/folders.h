/* The folders that an import touches, each listed at most once, and the sidecars that apply in
 * them. */
#ifndef BENCHDB_INGEST_FOLDERS_H
#define BENCHDB_INGEST_FOLDERS_H

#include "importers/kit/sidecar.h"
#include "labels/label_file.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/stat.h>

struct folder_entry {
    char *name;
    char *bundle; /* catalog_set_of() */
    bool is_folder;
    bool is_link;
    size_t task;   /* during the walk, its place in the plan from 1; else 0 */
    int64_t stamp; /* of its size and time */
};

/* Read at most once, by whichever thread needs it first. */
struct sidecar_file {
    char *path;
    int64_t stamp;
    sidecar_reader *read;
    size_t prefix; /* it applies to the files whose names begin with this much of its own */
    pthread_mutex_t lock;
    bool loaded;
    struct sidecar content;
    struct error *fault; /* NULL if it was read */
    bool reported;
};

struct sidecar_list {
    struct sidecar_file **items;
    size_t count;
    size_t capacity;
};

struct folder {
    char *path; /* absolute */
    struct folder *parent;
    struct root *root; /* if the user named it; else NULL */
    size_t sorted;     /* how many entries the listing gave */
    int failure;       /* errno, if it couldn't be listed */
    bool listed;
    bool has_hidden; /* files, by its listing */
    char *lacks;     /* the last name that was looked for in vain, as each folder below may do */
    struct {
        struct folder_entry *items; /* by bundle, then name; no hidden files, pipes or devices */
        size_t count;
        size_t capacity;
    } entries;
    size_t first_task;             /* the place in the plan of its first task, from 1; else 0 */
    struct sidecar_list sidecars;  /* the farthest first */
    struct sidecar_list prefixed;  /* those that apply only to some of its files; by prefix */
    struct evidence labels;        /* from the benchdb.yaml files at and above it */
    struct label_file *label_file; /* the nearest of those, or NULL */
    bool owns_label_file;
    bool prepared;
    bool has_labels;
    bool changed; /* some result in it has to be read */
};

/* Starts as {0}, and owns the folders and sidecars. */
struct folders {
    void *by_path;
    void *sidecars_by_path;
    struct strings near_label_files; /* paths of files that look like a benchdb.yaml, but aren't */
};

struct folder *folders_get(struct folders *folders, const char *path);
void folder_list(struct folder *folder);

/* Lists the folders in a listed one, on several threads. */
void folders_list_inside(struct folders *folders, const struct folder *folder);

/* False if the listing shows that no entry has the stem of this name or path's first part. */
bool folder_may_have(const struct folder *folder, const char *name);

/* The index of the entry; `entries.count` if there is none. */
size_t folder_find(const struct folder *folder, const char *name);

/* For a file that the user named, and the listing left out. */
void folder_add_entry(struct folder *folder, const char *name, const struct stat *status,
                      bool is_link);

/* Orders the two trees. */
int compare_by_path(const void *a, const void *b);

/* Finds the folder's sidecars and reads its labels. A faulty benchdb.yaml is an error. */
bool folders_prepare(struct folders *folders, struct folder *folder, struct error *error);

/* The sidecars of a file in a prepared folder, the farthest first. The caller frees the items. */
struct sidecar_list folder_sidecars_of(const struct folder *folder, const char *name);

/* Whether a file of this name is read only for the results near it. */
bool name_is_sidecar(const char *name);

/* Safe on any thread. */
void sidecar_file_load(struct sidecar_file *file);

int64_t stamp_of(const struct stat *status);
int64_t stamp_combine(int64_t stamp, int64_t more);
void folders_free(struct folders *folders);

#endif
