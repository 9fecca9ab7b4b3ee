/* The command reference, as a man page and as Markdown. */
#include "base/mem.h"
#include "cli/help/help.h"

#include <string.h>

static const char *const exit_statuses[][2] = {
    {"0", "done"},
    {"1", "failed, or some files were rejected while the rest were imported"},
    {"2", "wrong usage"},
    {"3", "the gate of compare or history tripped"},
    {"130", "collect was interrupted"},
};

/* Adds `words`, with a backslash before each of `special` and `line_end` for each line end. */
static void add_escaped(struct text *out, const char *words, const char *special,
                        const char *line_end) {
    for (; *words; words++) {
        if (*words == '\n') {
            text_add(out, line_end);
        } else {
            text_addf(out, "%s%c", strchr(special, *words) ? "\\" : "", *words);
        }
    }
}

static void add_roff(struct text *out, const char *before, const char *words, const char *after) {
    text_addf(out, "%s\\&", before);
    add_escaped(out, words, "\\-", text_ends_with(before, ".nf\n") ? "\n\\&" : "\n.PP\n\\&");
    text_add(out, after);
}

static bool is_common(const struct option *option) {
    return option == common_options;
}

static void add_man_options(struct text *out, const struct command *command) {
    const struct option *option;
    for (size_t i = 0; (option = command_option(command, i)) && !(command && is_common(option));
         i++) {
        char *syntax = help_option_syntax(option);
        add_roff(out, ".TP\n\\fB", syntax, "\\fR\n");
        add_roff(out, "", option->help, "\n");
        free(syntax);
    }
}

void help_man_page(struct text *out) {
    text_add(out, ".TH BENCHDB 1 \"\" \"benchdb " BENCHDB_VERSION "\"\n.SH NAME\n"
                  "benchdb \\- inference benchmark results in one SQLite file\n.SH SYNOPSIS\n"
                  "\\fBbenchdb\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n.SH OPTIONS\n");
    add_man_options(out, NULL);
    text_add(out, ".SH COMMANDS\n");
    for (const struct command *const *at = commands; *at; at++) {
        const struct command *command = *at;
        add_roff(out, ".SS benchdb ", command->name, " ");
        add_roff(out, "", command->operands ? command->operands : "", "\n");
        add_roff(out, "", command->summary, "\n");
        if (command->details) {
            add_roff(out, ".PP\n", command->details, "\n");
        }
        add_man_options(out, command);
        add_roff(out, ".PP\n.RS\n.nf\n", command->example, "\n.fi\n.RE\n");
    }
    text_add(out, ".SH EXIT STATUS\n");
    for (size_t i = 0; i < COUNT(exit_statuses); i++) {
        text_addf(out, ".TP\n%s\n", exit_statuses[i][0]);
        add_roff(out, "", exit_statuses[i][1], "\n");
    }
    text_add(out, ".SH SEE ALSO\n.BR sqlite3 (1)\n");
}

static void add_markdown_rows(struct text *rows, const struct option *option) {
    text_add(rows, rows->length || !option->name ? "" : "\n| option | meaning |\n|---|---|\n");
    for (; option->name; option++) {
        char *syntax = help_option_syntax(option);
        text_add(rows, "| `");
        add_escaped(rows, syntax, "|", " ");
        text_add(rows, "` | ");
        add_escaped(rows, option->help, "|<*", " ");
        text_add(rows, " |\n");
        free(syntax);
    }
}

/* `list` is that of some command. */
static const struct command *first_to_take(const struct option *list) {
    for (const struct command *const *at = commands;; at++) {
        for (size_t i = 0; i < MOST_OPTION_LISTS; i++) {
            if ((*at)->options[i] == list) {
                return *at;
            }
        }
    }
}

/* A list that several commands take is explained under the first. */
static void add_markdown_options(struct text *out, const struct command *command) {
    struct text rows = {0};
    struct text shared = {0};
    const struct command *lender = NULL;
    for (size_t i = 0; i < MOST_OPTION_LISTS; i++) {
        const struct option *list = command->options[i];
        const struct command *first = list ? first_to_take(list) : NULL;
        if (first == command) {
            add_markdown_rows(&rows, list);
        } else if (first) {
            if (first != lender) {
                text_addf(&shared, "%s `%s` does, it takes ", lender ? ". As" : "\nAs",
                          first->name);
            }
            for (const struct option *option = list; option->name; option++) {
                text_addf(&shared, "%s`--%s`", lender == first ? ", " : "", option->name);
                lender = first;
            }
        }
    }
    text_addf(out, "%s%s%s", text_string(&rows), text_string(&shared), lender ? ".\n" : "");
    text_free(&rows);
    text_free(&shared);
}

void help_markdown(struct text *out) {
    text_add(out, "# Commands\n\nThis page is the output of `benchdb help --format markdown`. "
                  "Data goes to standard output; progress,\nnotes and errors go to standard "
                  "error. Every command takes these options, before or after its name:\n");
    struct text rows = {0};
    add_markdown_rows(&rows, common_options);
    text_add(out, rows.data);
    text_free(&rows);
    text_add(out, "\n| exit status | meaning |\n|---|---|\n");
    for (size_t i = 0; i < COUNT(exit_statuses); i++) {
        text_addf(out, "| %s | %s |\n", exit_statuses[i][0], exit_statuses[i][1]);
    }
    for (const struct command *const *at = commands; *at; at++) {
        const struct command *command = *at;
        text_addf(out, "\n## `%s%s%s`\n\n%s\n", command->name, command->operands ? " " : "",
                  command->operands ? command->operands : "", command->summary);
        if (command->details) {
            text_add_char(out, '\n');
            add_escaped(out, command->details, "<*", "\n\n");
            text_add_char(out, '\n');
        }
        add_markdown_options(out, command);
        text_addf(out, "\n```\n%s\n```\n", command->example);
    }
}
