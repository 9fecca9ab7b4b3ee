/* What a command is: a row of data that yields its parser, its --help, the man page and the shell
 * completions, and one function. */
#ifndef BENCHDB_CLI_COMMAND_H
#define BENCHDB_CLI_COMMAND_H

#include "base/text.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_GATE = 3,
    EXIT_INTERRUPTED = 130,
};

/* A list of these ends with {0}. */
struct option {
    const char *name;  /* without the dashes */
    const char *value; /* how help names its value; NULL for a switch. "a|b" lists the choices */
    const char *help;
    char letter; /* the short form, if any */
};

struct args;

enum { MOST_OPTION_LISTS = 6 };

struct command {
    const char *name;     /* one word, or two for a form such as "collect http" */
    const char *operands; /* as the usage line shows them; NULL if it takes none */
    size_t least_operands;
    size_t most_operands;
    const char *summary;
    const char *details; /* paragraphs, separated by a line end; may be NULL */
    const char *example; /* command lines, separated by a line end */
    const char *words;   /* what the shell may complete as an operand, space-separated */
    const struct option *options[MOST_OPTION_LISTS];
    enum exit_status (*run)(const struct args *args);
};

/* Every command, in the order of the help. Ends with NULL. */
extern const struct command *const commands[];

/* The options that every command has. */
extern const struct option common_options[];

/* The command's options one by one, the common ones last; NULL past the end. */
const struct option *command_option(const struct command *command, size_t index);

#endif
