/* Files that hold no run, but evidence about the runs near them. Each reader adds to `evidence`;
 * its error doesn't name the path. */
#ifndef BENCHDB_IMPORTERS_SIDECARS_SIDECARS_H
#define BENCHDB_IMPORTERS_SIDECARS_SIDECARS_H

#include "base/text.h"
#include "model/evidence.h"

#include <cjson/cJSON.h>

struct sidecar {
    struct evidence evidence;
    char *environment; /* the text of an environment.json, without its secrets */
    char *gpu_name;    /* as that file spells it */
    struct strings notes;
};

void sidecar_free(struct sidecar *sidecar);

/* A vLLM or SGLang server's log: the KV pool, and the parallel sizes if all its starts agree. */
bool sidecar_read_server_log(const char *path, struct sidecar *sidecar, struct error *error);
bool sidecar_read_environment(const char *path, struct sidecar *sidecar, struct error *error);

/* Dynamo's deployment_config.json. */
bool sidecar_read_deployment(const char *path, struct sidecar *sidecar, struct error *error);

/* srt-slurm's <job>.json. */
bool sidecar_read_job(const char *path, struct sidecar *sidecar, struct error *error);

/* The recipe in an srt-slurm job folder. One with several topologies gives a note and no evidence.
 */
bool sidecar_read_recipe(const char *path, struct sidecar *sidecar, struct error *error);

/* The user's benchdb.yaml: a map of column to value. */
bool sidecar_read_labels(const char *path, struct sidecar *sidecar, struct error *error);

#endif
