/* `benchdb help`, and the text of --help. */
#include "cli/help/help.h"

#include "base/files.h"
#include "base/mem.h"
#include "cli/say.h"

#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 28 };

/* Fills lines from `column` on, and continues them at `indent`. */
static void add_wrapped(struct text *out, const char *words, size_t column, size_t indent) {
    while (*words) {
        size_t length = strcspn(words, " \n");
        if (column > indent && column + 1 + length > WIDTH) {
            text_addf(out, "\n%*s", (int)indent, "");
            column = indent;
        }
        text_addf(out, "%s%.*s", column > indent ? " " : "", (int)length, words);
        column += length + (column > indent);
        words += length;
        if (*words == '\n') {
            text_addf(out, "\n\n%*s", (int)indent, "");
            column = indent;
        }
        words += *words != '\0';
    }
    text_add_char(out, '\n');
}

static void add_entry(struct text *out, const char *term, const char *help, size_t column) {
    if (strlen(term) + 4 > column) {
        text_addf(out, "  %s\n%*s", term, (int)column, "");
    } else {
        text_addf(out, "  %-*s", (int)column - 2, term);
    }
    add_wrapped(out, help, column, column);
}

char *help_option_syntax(const struct option *option) {
    char letter[] = {'-', option->letter, ',', ' ', '\0'};
    return text_format("%s--%s%s%s", option->letter ? letter : "", option->name,
                       option->value ? " " : "", option->value ? option->value : "");
}

void help_overview(struct text *out, const char *family) {
    text_add(out, "Usage: benchdb COMMAND [OPTIONS]\n\n"
                  "Puts inference benchmark results from many tools into one SQLite file.\n\n"
                  "Commands:\n");
    const char *example = "benchdb import results/\n  benchdb report";
    bool first = true;
    for (const struct command *const *command = commands; *command; command++) {
        if (!family || text_starts_with((*command)->name, family)) {
            add_entry(out, (*command)->name, (*command)->summary, 20);
            example = family && first ? (*command)->example : example;
            first = false;
        }
    }
    text_addf(out, "\nExample:\n  %.*s\n\nEach command has its own --help.\n",
              (int)strcspn(example, family ? "\n" : ""), example);
}

void help_command(struct text *out, const struct command *command) {
    text_addf(out, "Usage: benchdb %s [OPTIONS]%s%s\n\n", command->name,
              command->operands ? " " : "", command->operands ? command->operands : "");
    add_wrapped(out, command->summary, 0, 0);
    if (command->details) {
        text_add_char(out, '\n');
        add_wrapped(out, command->details, 0, 0);
    }
    text_add(out, "\nOptions:\n");
    const struct option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        char *syntax = help_option_syntax(option);
        add_entry(out, syntax, option->help, HELP_COLUMN);
        free(syntax);
    }
    text_add(out, "\nExample:\n");
    struct strings lines = strings_split(command->example, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        text_addf(out, "  %s\n", lines.items[i]);
    }
    strings_free(&lines);
}

static bool add_topic(struct text *out, const struct strings *words, struct error *error) {
    char *argv[] = {"benchdb", words->items[0], words->count > 1 ? words->items[1] : "--help",
                    "--help", NULL};
    struct args topic;
    bool ok = args_parse(&topic, 4, argv, error);
    if (ok && topic.command) {
        help_command(out, topic.command);
    } else {
        help_overview(out, topic.family);
    }
    args_free(&topic);
    return ok;
}

static enum exit_status run(const struct args *args) {
    static const struct {
        const char *name;
        void (*write)(struct text *out);
    } forms[] = {{"man", help_man_page},
                 {"markdown", help_markdown},
                 {"bash", help_bash_completion},
                 {"zsh", help_zsh_completion}};
    struct text out = {0};
    struct error error = {0};
    for (size_t i = 0; i < COUNT(forms); i++) {
        if (text_equal(args_text(args, "format", NULL), forms[i].name)) {
            forms[i].write(&out);
        }
    }
    enum exit_status status = EXIT_DONE;
    if (!out.length && !args->operands.count) {
        help_overview(&out, NULL);
    } else if (!out.length && !add_topic(&out, &args->operands, &error)) {
        status = say_misuse(args, &error);
    }
    if (!status && !output_write(args_text(args, "output", NULL), out.data, out.length, &error)) {
        status = say_failure(&error);
    }
    text_free(&out);
    return status;
}

static const struct option options[] = {
    {"format", "man|markdown|bash|zsh", "print the whole manual, or a completion script", 0},
    {"output", "FILE", "write to FILE", 'o'},
    {0},
};

const struct command help_topic_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .most_operands = 2,
    .summary = "Show a command's help, the man page or shell completions.",
    .example = "benchdb help import\nsource <(benchdb help --format bash)",
    .options = {options},
    .run = run,
};
