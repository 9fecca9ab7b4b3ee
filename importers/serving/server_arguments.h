/* The line in which vLLM or SGLang logs its arguments, as Python prints an object or a dict. */
#ifndef BENCHDB_IMPORTERS_SERVING_SERVER_ARGUMENTS_H
#define BENCHDB_IMPORTERS_SERVING_SERVER_ARGUMENTS_H

#include <cjson/cJSON.h>

/* The plain values inside the text's first bracket, which it must have; those of an inner object
 * as "outer.name". They may hold secrets. The caller deletes them. */
cJSON *python_arguments(const char *text);

/* The harmless settings in a server's line; NULL for any other line. The caller deletes them. */
cJSON *server_arguments_in(const char *line);

#endif
