#include "read/csv.h"

#include "base/mem.h"
#include "base/text.h"
#include "read/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SAMPLE_LINES = 60 };

/* How many of the first lines the separator splits. */
static size_t lines_split_by(const struct input *input, char separator) {
    size_t lines = 0;
    size_t split = 0;
    size_t seen = 0;
    bool quoted = false;
    for (size_t i = input->start; i <= input->end && lines < SAMPLE_LINES; i++) {
        char c = input->data[i];
        quoted ^= c == '"';
        seen += c == separator && !quoted;
        if (c == '\n' || c == '\r' || i == input->end) {
            lines += c != '\r';
            split += seen > 0;
            seen = 0;
            quoted = false;
        }
    }
    return split;
}

static bool starts_group(const char *at) {
    return strspn(at + 1, "0123456789") == 3;
}

static bool has_decimal_comma(const struct input *input, char separator) {
    bool quoted = false;
    for (size_t i = input->start + 1; i < input->end; i++) {
        const char *at = input->data + i;
        quoted = at[-1] != '\n' && quoted != (at[-1] == '"');
        if (*at == ',' && (quoted || separator != ',') && isdigit((unsigned char)at[-1]) &&
            isdigit((unsigned char)at[1]) && !starts_group(at)) {
            return true;
        }
    }
    return false;
}

void csv_start(struct csv *csv, struct input *input) {
    *csv = (struct csv){.input = input, .separator = ','};
    size_t most = 0;
    /* A comma comes last and needs a clear lead: with the others it may be a decimal comma. */
    for (const char *candidate = "\t;|,"; *candidate; candidate++) {
        size_t split = lines_split_by(input, *candidate);
        if (split > most + (*candidate == ',' ? most / 2 : 0)) {
            most = split;
            csv->separator = *candidate;
        }
    }
    csv->decimal_commas = has_decimal_comma(input, csv->separator);
}

static bool ends_cell(const struct csv *csv, char c) {
    return !c || c == csv->separator || (csv->separator == ' ' && c == '\t');
}

/* Unquotes and terminates the cell at `*at` in place, and moves `*at` to the next one or to NULL.
 */
static char *cut_cell(const struct csv *csv, char **at) {
    char *from = *at + strspn(*at, csv->separator == '\t' ? " " : " \t");
    char *cell = from;
    char *to = cell;
    bool quoted = *from == '"';
    from += quoted;
    for (; *from && (quoted || !ends_cell(csv, *from)); from++) {
        if (quoted && *from == '"') {
            quoted = from[1] == '"';
            if (!quoted) {
                continue;
            }
            from++;
        }
        bool no_break_space = from[0] == '\xC2' && from[1] == '\xA0';
        from += no_break_space;
        *to++ = no_break_space ? ' ' : *from;
    }
    *at = *from ? from + 1 : NULL;
    *to = '\0';
    return text_trim(cell);
}

bool csv_next(struct csv *csv) {
    for (char *line; (line = input_line(csv->input, &csv->whole));) {
        csv->line++;
        csv->cells.count = 0;
        line += text_starts_with(line, "\xEF\xBB\xBF") ? 3 : 0;
        line = csv->separator == ' ' ? text_trim(line) : line;
        bool empty = true;
        while (line) {
            char *cell = cut_cell(csv, &line);
            *LIST_PUSH(&csv->cells) = cell;
            empty = empty && !*cell;
        }
        if (!empty) {
            return true;
        }
    }
    return false;
}

const char *csv_cell(const struct csv *csv, size_t index) {
    return index < csv->cells.count ? csv->cells.items[index] : "";
}

/* The character that is the decimal mark in these digits, or 0. */
static char decimal_mark(const struct csv *csv, const char *digits, size_t length) {
    const char *comma = memrchr(digits, ',', length);
    const char *point = memrchr(digits, '.', length);
    const char *last = !comma ? point : !point || comma > point ? comma : point;
    if (!last || (comma && point)) {
        return last ? *last : '\0';
    }
    if (memchr(digits, *last, length) != last) {
        return '\0';
    }
    bool may_group =
        *last == '.' ? csv->decimal_commas : !csv->decimal_commas && csv->separator != ';';
    bool groups = may_group && starts_group(last) && *digits != '0' && last - digits <= 3;
    return groups ? '\0' : *last;
}

double csv_number(const struct csv *csv, const char *cell, const char **unit) {
    cell += *cell == '\''; /* a spreadsheet's mark for "this is text" */
    size_t length = *cell == '-' || *cell == '+';
    while (isdigit((unsigned char)cell[length]) || cell[length] == '.' || cell[length] == ',' ||
           (length && cell[length] && strchr(" '", cell[length]) && starts_group(cell + length))) {
        length++;
    }
    char mark = decimal_mark(csv, cell, length);
    char plain[64];
    size_t kept = 0;
    bool valid = length < sizeof plain - 8;
    for (size_t i = 0; valid && i < length; i++) {
        if (!strchr(",. '", cell[i]) || cell[i] == mark) {
            plain[kept++] = cell[i] == mark ? '.' : cell[i];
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
    double number;
    if (!valid || !number_parse(plain, &number) || (*rest && !unit)) {
        return NAN;
    }
    if (unit) {
        *unit = rest;
    }
    return number;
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

char *csv_name(const char *cell, char unit[CSV_UNIT_SIZE]) {
    size_t length = strlen(cell);
    const char *bracket = !length                   ? NULL
                          : cell[length - 1] == ']' ? strrchr(cell, '[')
                          : cell[length - 1] == ')' ? strrchr(cell, '(')
                                                    : NULL;
    if (unit) {
        snprintf(unit, CSV_UNIT_SIZE, "%.*s", bracket ? (int)strlen(bracket) - 2 : 0,
                 bracket ? bracket + 1 : "");
        text_lower(unit);
    }
    struct text name = {0};
    bool gap = false;
    for (const char *at = cell; *at && at != bracket; at++) {
        if (isalnum((unsigned char)*at)) {
            text_join(&name, gap ? "_" : "", (char[]){(char)tolower((unsigned char)*at), '\0'});
        }
        gap = !isalnum((unsigned char)*at);
    }
    return text_take(&name);
}

void csv_free(struct csv *csv) {
    free(csv->cells.items);
    *csv = (struct csv){0};
}
