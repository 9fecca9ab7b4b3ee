/* The one list of commands. */
#include "cli/command.h"

#define COMMANDS(X) X(help_topic_command)

#define DECLARE(name) extern const struct command name;
#define ADDRESS(name) &(name),

COMMANDS(DECLARE)

const struct command *const commands[] = {COMMANDS(ADDRESS) NULL};
