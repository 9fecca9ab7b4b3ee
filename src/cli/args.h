/* A parsed command line. Options and operands may come in any order, and all after `--` is an
 * operand. Option values point into argv. */
#ifndef BENCHDB_CLI_ARGS_H
#define BENCHDB_CLI_ARGS_H

#include "cli/command.h"

struct args {
    const struct command *command; /* NULL if none was named */
    const char *family;            /* "collect", when that came without one of its forms */
    struct {
        struct given {
            const struct option *option;
            const char *value;
        } * items;
        size_t count;
        size_t capacity;
    } given;
    struct strings operands;
};

bool args_parse(struct args *args, int argc, char **argv, struct error *error);
void args_free(struct args *args);

bool args_has(const struct args *args, const char *name);

/* The option's last value, or `fallback`. */
const char *args_text(const struct args *args, const char *name, const char *fallback);

/* The value that the option had the `index`th time it was given, or NULL. */
const char *args_nth(const struct args *args, const char *name, size_t index);

/* These leave the result alone if the option wasn't given, and fail on a value under `least`. */
bool args_number(const struct args *args, const char *name, double least, double *number,
                 struct error *error);
bool args_integer(const struct args *args, const char *name, long least, long *integer,
                  struct error *error);

/* --db, else $BENCHDB_DB, else benchdb.sqlite. */
const char *args_warehouse(const struct args *args);

#endif
