/* The line in which vLLM or SGLang logs its arguments, as Python prints an object or a dict. */
#ifndef BENCHDB_IMPORTERS_SERVING_SERVER_ARGUMENTS_H
#define BENCHDB_IMPORTERS_SERVING_SERVER_ARGUMENTS_H

#include <cjson/cJSON.h>

/* Its harmless settings; NULL for any other line. The caller deletes them. */
cJSON *server_arguments_in(const char *line);

#endif
