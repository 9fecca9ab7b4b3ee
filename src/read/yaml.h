/* YAML as a cJSON tree, so that json.h reads both. Aliases and `<<` merge keys are expanded, and of
 * two equal keys the last wins. Scalars stay strings, but for plain null, true and false. */
#ifndef BENCHDB_READ_YAML_H
#define BENCHDB_READ_YAML_H

#include "base/error.h"

#include <cjson/cJSON.h>

/* The file's one document, or NULL. An empty one is a null node. The caller deletes it. A second
 * document is a fault, and so is a key or value that is not UTF-8. The error has a line, but
 * doesn't name the path. */
cJSON *yaml_load(const char *path, struct error *error);

/* The line of a node of such a tree, from 1; for a member of a map, that of its key. */
long yaml_line(const cJSON *node);

#endif
