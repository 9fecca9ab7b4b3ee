#include "cli/args.h"

#include "base/mem.h"
#include "base/suggest.h"
#include "read/number.h"

#include <limits.h>
#include <math.h>
#include <string.h>

const struct option common_options[] = {
    {"db", "FILE", "the warehouse (default: $BENCHDB_DB, else benchdb.sqlite)", 0},
    {"help", NULL, "show this help", 'h'},
    {"version", NULL, "show the version", 0},
    {0},
};

const struct option *command_option(const struct command *command, size_t index) {
    for (size_t list = 0; list <= MOST_OPTION_LISTS; list++) {
        const struct option *option = list == MOST_OPTION_LISTS ? common_options
                                      : command                 ? command->options[list]
                                                                : NULL;
        for (; option && option->name; option++) {
            if (!index--) {
                return option;
            }
        }
    }
    return NULL;
}

static const struct option *find_option(const struct args *args, const char *word,
                                        struct error *error) {
    bool is_long = word[1] == '-';
    const char *typed = word + 1 + is_long;
    char *name = mem_strndup(typed, strcspn(typed, "="));
    struct suggestion suggestion = {.typed = name};
    const struct option *option;
    for (size_t i = 0; (option = command_option(args->command, i)); i++) {
        if (is_long ? text_equal(name, option->name) : name[0] == option->letter && !name[1]) {
            break;
        }
        suggest_offer(&suggestion, option->name);
    }
    if (!option) {
        error_set(error, 0, "unknown option %s%s%s", is_long ? "--" : "-", name,
                  suggest_phrase(&suggestion, "--"));
    }
    free(name);
    return option;
}

static bool check_choice(const struct option *option, const char *value, struct error *error) {
    if (!option->value || !(strchr(option->value, '|') || text_equal(option->name, "format"))) {
        return true;
    }
    struct strings choices = strings_split(option->value, '|');
    struct suggestion suggestion = {.typed = value};
    for (size_t i = 0; i < choices.count; i++) {
        suggest_offer(&suggestion, choices.items[i]);
    }
    bool ok = strings_contain(&choices, value) ||
              FAIL(error, "--%s takes %s, not \"%s\"%s", option->name, option->value, value,
                   suggest_phrase(&suggestion, ""));
    strings_free(&choices);
    return ok;
}

/* `words` ends with NULL. Returns how many of them the option used, or 0. */
static int take_option(struct args *args, char **words, struct error *error) {
    const struct option *option = find_option(args, words[0], error);
    if (!option) {
        return 0;
    }
    const char *equals = strchr(words[0], '=');
    const char *value = equals ? equals + 1 : option->value ? words[1] : "";
    if (equals && !option->value) {
        return FAIL(error, "--%s takes no value", option->name);
    }
    if (!value) {
        return FAIL(error, "--%s needs a value: %s", option->name, option->value);
    }
    *LIST_PUSH(&args->given) = (struct given){option, value};
    return check_choice(option, value, error) ? 1 + (option->value && !equals) : 0;
}

static bool take_command_word(struct args *args, const char *word, struct error *error) {
    char *name = args->family ? text_format("%s %s", args->family, word) : mem_strdup(word);
    struct suggestion suggestion = {.typed = word};
    struct strings known = {0};
    bool found = false;
    for (const struct command *const *command = commands; *command && !found; command++) {
        const char *full = (*command)->name;
        size_t first = strcspn(full, " ");
        if (text_equal(full, name)) {
            args->command = *command;
            found = true;
        } else if (!args->family) {
            strings_adopt(&known, mem_strndup(full, first));
            found = strings_contain(&known, word);
            args->family = found ? word : NULL;
        } else if (text_starts_with(full, args->family)) {
            strings_add(&known, full + first + 1);
        }
    }
    for (size_t i = 0; i < known.count; i++) {
        suggest_offer(&suggestion, known.items[i]);
    }
    if (!found) {
        error_set(error, 0, "unknown command \"%s\"%s", name, suggest_phrase(&suggestion, ""));
    }
    strings_free(&known);
    free(name);
    return found;
}

static bool check_operands(const struct args *args, struct error *error) {
    const struct command *command = args->command;
    if (!command || args_has(args, "help") || args_has(args, "version")) {
        return true;
    }
    if (args->operands.count < command->least_operands) {
        return FAIL(error, "%s needs %s", command->name, command->operands);
    }
    return args->operands.count <= command->most_operands ||
           FAIL(error, "unexpected argument \"%s\"", args->operands.items[command->most_operands]);
}

/* Letters run together, as in -nv and -j2. */
static int take_letters(struct args *args, char **words, struct error *error) {
    int used = 1;
    for (const char *at = words[0] + 1; used && *at; at++) {
        char letter[] = {'-', *at, '\0'};
        const struct option *option = find_option(args, letter, &(struct error){0});
        if (!option) {
            return take_option(args, words, error);
        }
        bool attached = option->value && at[1];
        used = take_option(
            args, (char *[]){letter, attached ? (char *)at + 1 + (at[1] == '=') : words[1]}, error);
        if (attached) {
            return used != 0;
        }
    }
    return used;
}

/* "-force" is a long option that lacks a dash. */
static bool is_letters(const struct args *args, const char *word) {
    const struct option *option;
    for (size_t i = 0; (option = command_option(args->command, i)); i++) {
        if (text_equal(word + 1, option->name)) {
            return false;
        }
    }
    return word[1] != '-';
}

bool args_parse(struct args *args, int argc, char **argv, struct error *error) {
    *args = (struct args){0};
    bool options_ended = false;
    for (int i = 1, used; i < argc; i += used) {
        used = 1;
        if (!options_ended && text_equal(argv[i], "--")) {
            options_ended = true;
        } else if (!options_ended && argv[i][0] == '-' && argv[i][1]) {
            used = (is_letters(args, argv[i]) ? take_letters : take_option)(args, argv + i, error);
        } else if (!args->command) {
            used = take_command_word(args, argv[i], error);
        } else {
            strings_add(&args->operands, argv[i]);
        }
        if (!used) {
            return false;
        }
    }
    return check_operands(args, error);
}

void args_free(struct args *args) {
    free(args->given.items);
    strings_free(&args->operands);
}

const char *args_nth(const struct args *args, const char *name, size_t index) {
    for (size_t i = 0; i < args->given.count; i++) {
        if (text_equal(args->given.items[i].option->name, name) && !index--) {
            return args->given.items[i].value;
        }
    }
    return NULL;
}

bool args_has(const struct args *args, const char *name) {
    return args_nth(args, name, 0) != NULL;
}

const char *args_text(const struct args *args, const char *name, const char *fallback) {
    const char *value;
    for (size_t i = 0; (value = args_nth(args, name, i)); i++) {
        fallback = value;
    }
    return fallback;
}

bool args_number(const struct args *args, const char *name, double least, double *number,
                 struct error *error) {
    const char *value = args_text(args, name, NULL);
    return !value || (number_parse(value, number) && *number >= least) ||
           FAIL(error, "--%s takes a number from %g up, not \"%s\"", name, least, value);
}

bool args_integer(const struct args *args, const char *name, long least, long *integer,
                  struct error *error) {
    const char *value = args_text(args, name, NULL);
    double number;
    if (!value) {
        return true;
    }
    if (!number_parse(value, &number) || number != trunc(number) || number < (double)least ||
        number > INT_MAX) {
        return FAIL(error, "--%s takes a whole number from %ld up, not \"%s\"", name, least, value);
    }
    *integer = (long)number;
    return true;
}

const char *args_warehouse(const struct args *args) {
    const char *variable = getenv("BENCHDB_DB");
    return args_text(args, "db", variable && *variable ? variable : "benchdb.sqlite");
}
