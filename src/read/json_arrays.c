/* Arrays of numbers, which are nearly all the bytes of a detailed result. */
#include "base/mem.h"
#include "read/json_scanner.h"
#include "read/number.h"

/* An array that is this long and still all numbers is taken to be meant so. Arrays of arrays are
 * the large ones, and their limit spares the input a larger window. */
enum { MOST_BYTES_READ_TWICE = 1 << 20, MOST_NESTED_READ_TWICE = 96 << 10 };

/* An element that is no plain number: null, NaN, or a number in quotes. */
static bool lift_odd_number(struct scanner *s, double *number) {
    if (*s->at == '"') {
        const char *end = number_scan(s->at + 1, number);
        if (!end || *end != '"') {
            return false;
        }
        s->at = end + 1;
        return true;
    }
    const struct json_word *word = scanner_word(s);
    *number = word ? word->number : 0;
    return *number != 0;
}

static bool close_array(struct scanner *s) {
    bool closes = *s->at == ']';
    s->at += closes;
    return closes;
}

static bool lift_row(struct scanner *s, struct numbers *list) {
    s->at++;
    scanner_skip_space(s);
    for (bool more = *s->at != ']'; more;) {
        if (list->count == list->capacity) {
            if (!scanner_spend(s, list->capacity * sizeof(double))) {
                return false;
            }
            list->values =
                mem_reserve(list->values, &list->capacity, list->count + 1, sizeof(double));
        }
        list->count +=
            number_scan_list(&s->at, list->values + list->count, list->capacity - list->count - 1);
        scanner_skip_space(s);
        double *number = &list->values[list->count++];
        const char *end = number_scan(s->at, number);
        s->at = end ? end : s->at;
        if (!end && !lift_odd_number(s, number)) {
            return false;
        }
        scanner_skip_space(s);
        more = *s->at == ',';
        s->at += more;
        scanner_skip_space(s);
    }
    return close_array(s);
}

static bool lift_rows(struct scanner *s, struct numbers *list) {
    do {
        s->at++;
        scanner_skip_space(s);
        if (*s->at == 'n' && text_starts_with(s->at, "null")) {
            s->at += 4;
        } else if (*s->at != '[' || !lift_row(s, list)) {
            return false;
        }
        if (!scanner_spend(s, 2 * sizeof(size_t))) {
            return false;
        }
        list->row_ends =
            mem_reserve(list->row_ends, &list->row_capacity, list->rows + 1, sizeof(size_t));
        list->row_ends[list->rows++] = list->count;
        scanner_skip_space(s);
    } while (*s->at == ',');
    return close_array(s);
}

bool scanner_lift(struct scanner *s, struct numbers *list) {
    size_t start = scanner_position(s);
    const struct scanner before = *s;
    bool nested = s->at[1 + strspn(s->at + 1, " \t\r\n,nul")] == '[';
    size_t most = nested ? MOST_NESTED_READ_TWICE : MOST_BYTES_READ_TWICE;
    if (s->keep_until != SIZE_MAX) {
        s->keep_from = start;
        s->keep_until = start + most;
    }
    bool lifted = nested ? lift_rows(s, list) : lift_row(s, list);
    s->keep_until = before.keep_until;
    if (!lifted && scanner_position(s) - start >= most) {
        s->at += strspn(s->at, "-0123456789.eE+"); /* the end may have cut a number */
        return scanner_expected(s, "a number");
    }
    if (!lifted && !error_is_set(s->error)) {
        s->at -= scanner_position(s) - start;
        s->lines = before.lines;
        s->budget = before.budget;
    }
    return lifted;
}
