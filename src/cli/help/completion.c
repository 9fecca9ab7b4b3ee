/* Completion scripts. Both shells get one function that lists the candidates, and a little glue. */
#include "base/mem.h"
#include "cli/help/help.h"

#include <string.h>

static void add_command_names(struct text *out) {
    struct strings seen = {0};
    struct text names = {0};
    for (const struct command *const *command = commands; *command; command++) {
        const char *name = (*command)->name;
        char *first = mem_strndup(name, strcspn(name, " "));
        if (!strings_contain(&seen, first)) {
            text_join(&names, " ", first);
            if (strchr(name, ' ')) {
                text_addf(out, "    '%s:'*) echo", first);
                for (const struct command *const *form = command; *form; form++) {
                    text_add(out, text_starts_with((*form)->name, first)
                                      ? strchr((*form)->name, ' ')
                                      : "");
                }
                text_add(out, " ;;\n");
            }
        }
        strings_adopt(&seen, first);
    }
    text_addf(out, "    :*:-*) echo --db --help --version ;;\n    :*) echo %s ;;\n",
              text_string(&names));
    text_free(&names);
    strings_free(&seen);
}

static void add_command(struct text *out, const struct command *command) {
    struct text flags = {0};
    struct text with_value = {0};
    const struct option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        text_addf(&flags, " --%s", option->name);
        if (option->value && strchr(option->value, '|')) {
            text_addf(out, "    '%s'*:--%s:*) echo ", command->name, option->name);
            for (const char *at = option->value; *at; at++) {
                text_add_char(out, *at == '|' ? ' ' : *at);
            }
            text_add(out, " ;;\n");
        } else if (option->value) {
            text_addf(&with_value, "%s'%s'*:--%s:*", with_value.length ? "|" : "", command->name,
                      option->name);
        }
    }
    text_addf(out, "    %s) ;;\n    '%s'*:*:-*) echo%s ;;\n", text_string(&with_value),
              command->name, text_string(&flags));
    if (command->words) {
        text_addf(out, "    '%s:'*) echo %s ;;\n", command->name, command->words);
    }
    text_free(&flags);
    text_free(&with_value);
}

static void add_candidates(struct text *out) {
    text_add(
        out,
        "# Takes the words after `benchdb`, up to the one being typed. No output means a file.\n"
        "_benchdb_candidates() {\n"
        "  local named='' previous=''\n"
        "  while [ $# -gt 1 ]; do\n"
        "    case \"$previous:$1\" in\n"
        "      --db:*|*:-*) ;;\n"
        "      *) named=\"${named:+$named }$1\" ;;\n"
        "    esac\n"
        "    previous=$1\n"
        "    shift\n"
        "  done\n"
        "  case \"$named:$previous:$1\" in\n"
        "    *:--db:*) ;;\n");
    for (const struct command *const *command = commands; *command; command++) {
        add_command(out, *command);
    }
    add_command_names(out);
    text_add(out, "  esac\n}\n\n");
}

void help_bash_completion(struct text *out) {
    add_candidates(out);
    text_add(
        out,
        "_benchdb() {\n"
        "  local candidates\n"
        "  candidates=$(_benchdb_candidates \"${COMP_WORDS[@]:1:COMP_CWORD}\")\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"$candidates\" -- \"${COMP_WORDS[COMP_CWORD]}\")\n"
        "}\n\ncomplete -o default -F _benchdb benchdb\n");
}

void help_zsh_completion(struct text *out) {
    text_add(out, "#compdef benchdb\n\n");
    add_candidates(out);
    text_add(out, "local -a candidates\n"
                  "candidates=($(_benchdb_candidates \"${(@)words[2,CURRENT]}\"))\n"
                  "compadd -a candidates || _files\n");
}
