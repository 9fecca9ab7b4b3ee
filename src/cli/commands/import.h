/* `benchdb import`, for the commands that end by importing. */
#ifndef BENCHDB_CLI_COMMANDS_IMPORT_H
#define BENCHDB_CLI_COMMANDS_IMPORT_H

#include "cli/command.h"

/* Does what `benchdb import --db WAREHOUSE --set SETTING... PATH...` does, messages included.
 * `settings` holds KEY=VALUE strings and may be NULL. */
enum exit_status import_paths(const char *warehouse, const struct strings *paths,
                              const struct strings *settings);

#endif
