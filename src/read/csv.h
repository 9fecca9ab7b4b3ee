/* The rows of a table as tools and spreadsheets save it: split at commas, semicolons, tabs or bars,
 * with RFC 4180 quotes, and with cells trimmed. Rows that are empty are passed over. A cell can't
 * span lines, which none does in a benchmark's table. */
#ifndef BENCHDB_READ_CSV_H
#define BENCHDB_READ_CSV_H

#include "read/input.h"

struct csv {
    struct input *input;
    char separator; /* ' ' splits at runs of white space */
    struct {
        char **items; /* valid until the next row */
        size_t count;
        size_t capacity;
    } cells;
    bool decimal_commas; /* its first lines have a comma that can only be a decimal mark */
    long line;
    bool whole; /* false for a last row without a line end, which may have been cut */
};

/* Picks the separator that splits the input's first lines most evenly. */
void csv_start(struct csv *csv, struct input *input);
bool csv_next(struct csv *csv);

/* "" past the row's end. */
const char *csv_cell(const struct csv *csv, size_t index);

/* A number that may be followed by a unit, to which `*unit` then points; else NaN. Digit groups and
 * decimal commas are understood: "2,016.96", "2.016,96", and "58,50". A lone mark before three
 * digits is read by the file's habit: "2.048" is 2048 where other cells have decimal commas, and
 * "2,048" is 2048 where none has and no semicolons separate them. */
double csv_number(const struct csv *csv, const char *cell, const char **unit);

/* Whether any cell of the row is one, with or without a unit. */
bool csv_has_number(const struct csv *csv);

/* A column's name in lower case, with '_' between its words and without its unit. The caller frees
 * it. `unit`, if given, gets what stood in brackets. */
enum { CSV_UNIT_SIZE = 24 };
char *csv_name(const char *cell, char unit[CSV_UNIT_SIZE]);

/* Doesn't close the input. */
void csv_free(struct csv *csv);

#endif
