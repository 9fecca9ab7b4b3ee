#include "collect/client/range.h"

#include "base/mem.h"
#include "read/number.h"

#include <math.h>

const struct range range_of_counts = {0, 10000000, true};
const struct range range_of_concurrencies = {1, 1000000, true};
const struct range range_of_rates = {0.001, 100000, false};
const struct range range_of_seconds = {0.001, 1000000, false};
const struct range range_of_lengths = {1, 10000000, true};

bool range_holds(const struct range *range, double number) {
    return number >= range->least && number <= range->most &&
           (!range->whole || number == trunc(number));
}

bool range_parse(const struct range *range, const char *name, const char *value, double *number,
                 struct error *error) {
    return (number_parse(value, number) && range_holds(range, *number)) ||
           FAIL(error, "%s takes a %snumber from %.10g to %.10g, not \"%s\"", name,
                range->whole ? "whole " : "", range->least, range->most, value);
}

bool number_list_parse(struct number_list *numbers, const struct range *range, const char *name,
                       const char *list, struct error *error) {
    struct strings pieces = strings_split(list, ',');
    bool ok = true;
    for (size_t i = 0; ok && i < pieces.count; i++) {
        double number = 0;
        ok = range_parse(range, name, pieces.items[i], &number, error);
        for (size_t earlier = 0; ok && earlier < numbers->count; earlier++) {
            ok = numbers->items[earlier] != number ||
                 FAIL(error, "%s has %s twice", name, pieces.items[i]);
        }
        *LIST_PUSH(numbers) = number;
    }
    strings_free(&pieces);
    return ok;
}
