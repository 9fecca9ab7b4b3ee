/* The user's benchdb.yaml: labels for its folder and all below it, and the keys that take a list
 * or a map: paths, aliases, formats, roles, names and exclude. */
#ifndef BENCHDB_LABELS_LABEL_FILE_H
#define BENCHDB_LABELS_LABEL_FILE_H

#include "labels/path_pattern.h"

#include <cjson/cJSON.h>
#include <stdint.h>

struct label_file {
    char *path;
    char *folder;             /* absolute; its patterns and mappings are relative to this */
    struct label_file *above; /* the next that applies, or NULL */
    struct evidence labels;   /* its own, with its roles and names */
    struct path_patterns paths;
    struct strings excluded; /* globs */
    const cJSON *aliases;    /* column to {name: better name}; or NULL */
    struct {
        struct mapping *items; /* its `formats` */
        size_t count;
        size_t capacity;
    } mappings;
    int64_t stamp;         /* changes with anything in it or in those above */
    int64_t formats_stamp; /* likewise with their `formats`; 0 if there are none */
    cJSON *document;
    char *example; /* the path of a result below it, for messages; or NULL */
};

/* NULL for a faulty file; the error then names it and its line. */
struct label_file *label_file_load(const char *path, struct label_file *above, struct error *error);
void label_file_free(struct label_file *file);

/* Adds, at RANK_ALIAS, the name that the nearest alias gives to each winning label. `file` may be
 * NULL. */
void label_file_add_aliases(const struct label_file *file, struct evidence *evidence);

#endif
