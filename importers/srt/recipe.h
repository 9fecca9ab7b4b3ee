/* srt-slurm recipes, for SGLang, vLLM and TensorRT-LLM. */
#ifndef BENCHDB_IMPORTERS_SRT_RECIPE_H
#define BENCHDB_IMPORTERS_SRT_RECIPE_H

#include "model/evidence.h"

#include <cjson/cJSON.h>

/* One topology of a recipe file, or NULL. `variant` chooses among those of an override or sweep
 * file; if it is NULL and they differ, the error lists them. The caller deletes the result. */
cJSON *srt_recipe_load(const char *path, const char *variant, struct error *error);

/* The same from "FILE" or "FILE:VARIANT". The error names the file. */
cJSON *srt_recipe_select(const char *selector, struct error *error);

/* What a recipe says of the deployment and the workload, at RANK_RECIPE. */
void srt_recipe_evidence(const cJSON *recipe, struct evidence *evidence);

/* Adds the engine's options. */
void srt_recipe_settings(const cJSON *recipe, cJSON **settings);

#endif
