/* Sidecars: files that hold no run, but evidence about the runs near them. */
#ifndef BENCHDB_IMPORTERS_KIT_SIDECAR_H
#define BENCHDB_IMPORTERS_KIT_SIDECAR_H

#include "base/text.h"
#include "model/evidence.h"

#include <cjson/cJSON.h>

struct sidecar {
    struct evidence evidence;
    char *environment; /* the text of an environment.json, as far as it is harmless */
    char *gpu_name;    /* as that file spells it */
    cJSON *settings;   /* of the server, or NULL */
    struct strings notes;
};

void sidecar_free(struct sidecar *sidecar);

/* Adds to `sidecar`. The error doesn't name the path. */
typedef bool sidecar_reader(const char *path, struct sidecar *sidecar, struct error *error);

/* A search for the sidecars of the results in one folder. */
struct sidecar_search {
    /* The names of that folder and of those above it, the nearest first; "" past the root. */
    const char *(*name_at)(struct sidecar_search *search, int level);

    /* The names in the folder at that level. The caller frees them. */
    struct strings (*list)(struct sidecar_search *search, int level);

    /* Applies the file at that path below the folder at that level, if it exists, also compressed.
     */
    bool (*use)(struct sidecar_search *search, int level, const char *path, sidecar_reader *read);
};

/* Where several say something of the same rank, the nearer wins. */
enum sidecar_scope { SCOPE_JOB, SCOPE_SWEEP, SCOPE_MACHINE, SCOPE_SERVER, SCOPE_COUNT };

struct sidecar_kind {
    const char *file_name; /* read only for the results near it; NULL if it has no fixed one */
    enum sidecar_scope scope;
    sidecar_reader *read;

    /* Looks for it. Without this it lies beside the results, and its name may have a prefix, with
     * which it applies only to the files whose names begin so. */
    void (*find)(struct sidecar_search *search);

    /* Optional: the profile that a file in a folder of this name describes by itself, or NULL. */
    const char *(*profile_of)(const char *folder_name);
};

/* How far above its results a sweep's or a job's folder may lie. */
enum { SIDECAR_LEVELS_ABOVE = 3 };

#endif
