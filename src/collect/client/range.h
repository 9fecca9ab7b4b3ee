/* Numbers that a user typed, and the values that each may take. */
#ifndef BENCHDB_COLLECT_CLIENT_RANGE_H
#define BENCHDB_COLLECT_CLIENT_RANGE_H

#include "base/text.h"

struct range {
    double least;
    double most;
    bool whole;
};

extern const struct range range_of_counts, range_of_concurrencies, range_of_rates, range_of_seconds,
    range_of_lengths;

/* `name` is how the user spelt the setting, for the message. */
bool range_parse(const struct range *range, const char *name, const char *value, double *number,
                 struct error *error);

bool range_holds(const struct range *range, double number);

struct number_list {
    double *items;
    size_t count;
    size_t capacity;
};

/* Adds the numbers of a comma-separated list, and refuses one that is there already. */
bool number_list_parse(struct number_list *numbers, const struct range *range, const char *name,
                       const char *list, struct error *error);

#endif
