/* Help in every form, all made from the table of commands. */
#ifndef BENCHDB_CLI_HELP_HELP_H
#define BENCHDB_CLI_HELP_HELP_H

#include "cli/command.h"

/* The list of commands: all of them, or the forms of one family such as "collect". */
void help_overview(struct text *out, const char *family);
void help_command(struct text *out, const struct command *command);

/* "-o, --output FILE". The caller frees it. */
char *help_option_syntax(const struct option *option);

void help_man_page(struct text *out);
void help_markdown(struct text *out);
void help_bash_completion(struct text *out);
void help_zsh_completion(struct text *out);

#endif
