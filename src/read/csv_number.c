/* Numbers in the cells of a table, and which of '.' and ',' is their decimal mark. */
#include "base/mem.h"
#include "read/csv.h"
#include "read/json.h"
#include "read/number.h"

#include <ctype.h>
#include <math.h>

/* What a cell shows about its column. "4,8" may as well be a list, so it counts for less. */
enum { SHOWS_POINT = 1, SHOWS_COMMA = 2, SHOWS_COMMA_OR_LIST = 4, SHOWS_HUNDREDS = 8 };

static bool starts_group(const char *at) {
    return strspn(at + 1, "0123456789") == 3;
}

/* The length of the sign, digits and marks that a cell starts with. */
static size_t digits_length(const char *cell) {
    size_t length = *cell == '-' || *cell == '+';
    while (isdigit((unsigned char)cell[length]) || cell[length] == '.' || cell[length] == ',' ||
           (length && cell[length] && strchr(" '", cell[length]) && starts_group(cell + length))) {
        length++;
    }
    return length;
}

/* The last mark in the digits, unless it occurs twice and so can only group them. `*is_open` is set
 * where it could do either, as in "2.048". */
static const char *last_mark(const char *digits, size_t length, bool *is_open) {
    const char *comma = memrchr(digits, ',', length);
    const char *point = memrchr(digits, '.', length);
    const char *last = !comma ? point : !point || comma > point ? comma : point;
    const char *first = digits + (*digits == '-' || *digits == '+');
    *is_open = false;
    if (!last || memchr(digits, *last, length) != last) {
        return NULL;
    }
    *is_open = !(comma && point) && starts_group(last) && *first != '0' && last > first &&
               last - first <= 3 && last[4] != 'e' && last[4] != 'E';
    return last;
}

static unsigned shown_by_column(const struct csv *csv, const char *cell) {
    size_t column = 0;
    while (column + 1 < csv->cells.count && csv->cells.items[column + 1] <= cell) {
        column++;
    }
    bool in_row = csv->cells.count && cell >= csv->cells.items[column] &&
                  cell <= strchr(csv->cells.items[column], '\0');
    return in_row && column < csv->shown.count ? csv->shown.items[column] : 0;
}

static bool is_decimal(const struct csv *csv, const char *mark) {
    unsigned shown = shown_by_column(csv, mark);
    if (*mark == '.') {
        bool groups = shown & SHOWS_HUNDREDS && csv->separator == ';' && !csv->decimal_points;
        return shown & SHOWS_POINT ||
               !(shown & SHOWS_COMMA || groups || (csv->decimal_commas && csv->separator != ','));
    }
    return shown & (SHOWS_COMMA | SHOWS_COMMA_OR_LIST) ||
           (!(shown & SHOWS_POINT) && (csv->decimal_commas || csv->separator == ';'));
}

double csv_number(const struct csv *csv, const char *cell, const char **unit) {
    double number;
    size_t length = number_parse_plain(cell, &number);
    if (length && (length < 5 || cell[length - 4] != '.')) { /* else the point may group digits */
        if (unit) {
            *unit = cell + length;
        }
        return number;
    }
    cell += *cell == '\''; /* a spreadsheet's mark for "this is text" */
    length = digits_length(cell);
    bool is_open;
    const char *last = last_mark(cell, length, &is_open);
    const char *mark = last && (!is_open || is_decimal(csv, last)) ? last : NULL;
    char plain[64];
    size_t kept = 0;
    bool valid = length < sizeof plain - 8;
    for (size_t i = 0; valid && i < length; i++) {
        if (!strchr(",. '", cell[i]) || cell + i == mark) {
            plain[kept++] = cell + i == mark ? '.' : cell[i];
        } else {
            valid = starts_group(cell + i);
        }
    }
    const char *rest = cell + length;
    size_t sign = (*rest | 0x20) != 'e' ? 0 : rest[1] == '-' || rest[1] == '+' ? 2 : 1;
    size_t exponent = sign ? strspn(rest + sign, "0123456789") : 0;
    if (valid && exponent && exponent < 4) {
        memcpy(plain + kept, rest, sign + exponent);
        kept += sign + exponent;
        rest += sign + exponent;
    }
    plain[kept] = '\0';
    rest += strspn(rest, " ");
    if (!valid || !number_parse(plain, &number) || (*rest && !unit)) {
        return NAN;
    }
    if (unit) {
        *unit = rest;
    }
    return number;
}

static unsigned shown_by_cell(const struct csv *csv, const char *cell) {
    const char *unit;
    if (isnan(csv_number(csv, cell, &unit)) || strpbrk(unit, "0123456789 ,")) {
        return 0; /* text, such as "tp4,8" or "1,2 and 4" */
    }
    bool is_open;
    const char *mark = last_mark(cell, digits_length(cell), &is_open);
    if (!mark && digits_length(cell) == 3) {
        return SHOWS_HUNDREDS;
    }
    if (!mark || is_open || !isdigit((unsigned char)mark[1])) {
        return 0;
    }
    size_t before = strspn(cell, "0123456789");
    size_t after = strspn(mark + 1, "0123456789");
    bool rises = strtod(cell, NULL) < strtod(mark + 1, NULL) || (before == 1 && after == 1);
    bool listlike = cell + before == mark && after <= before + 1 && (mark[1] != '0' || after == 1);
    return *mark == '.' ? SHOWS_POINT : rises && listlike ? SHOWS_COMMA_OR_LIST : SHOWS_COMMA;
}

void csv_survey(struct csv *csv, struct csv *sample) {
    while (csv_next(sample)) {
        for (size_t i = 0; i < sample->cells.count; i++) {
            if (i == csv->shown.count) {
                *LIST_PUSH(&csv->shown) = 0;
            }
            csv->shown.items[i] |= shown_by_cell(sample, sample->cells.items[i]);
        }
    }
    size_t for_commas = 0;
    size_t for_points = 0;
    for (size_t i = 0; i < csv->shown.count; i++) {
        unsigned shown = csv->shown.items[i];
        for_commas += shown & SHOWS_COMMA ? 2 : (shown & SHOWS_COMMA_OR_LIST) != 0;
        for_points += shown & SHOWS_POINT ? 2 : 0;
    }
    csv->decimal_points = for_points > 0;
    csv->decimal_commas = for_commas >= 2 && for_commas > for_points;
}

bool csv_has_number(const struct csv *csv) {
    const char *unit;
    for (size_t i = 0; i < csv->cells.count; i++) {
        if (!isnan(csv_number(csv, csv->cells.items[i], &unit))) {
            return true;
        }
    }
    return false;
}

cJSON *csv_value(const struct csv *csv, size_t index) {
    const char *cell = csv_cell(csv, index);
    if (!*cell || text_in(cell, "n/a na nan null - #n/a")) {
        return NULL;
    }
    double number = csv_number(csv, cell, NULL);
    if (isnan(number)) {
        return cJSON_CreateString(cell);
    }
    cJSON *value = cJSON_CreateNumber(number);
    cell += *cell == '\'';
    if (!csv->decimal_commas || (!strchr(cell, ',') && strtod(cell, NULL) == number)) {
        value->valuestring = mem_strdup(cell);
    }
    return value;
}
