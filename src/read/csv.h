/* The rows of a table as tools and spreadsheets save it: split at commas, semicolons, tabs or bars,
 * with RFC 4180 quotes, and with cells trimmed. Rows that are empty are passed over. Line ends
 * inside a quoted cell become spaces, unless they are to be kept. */
#ifndef BENCHDB_READ_CSV_H
#define BENCHDB_READ_CSV_H

#include "read/input.h"

#include <cjson/cJSON.h>

/* In the text of a workbook, this starts the row that names each worksheet. */
enum { CSV_WORKSHEET = 0x1D };

struct csv {
    struct input *input;
    char separator; /* ' ' splits at runs of white space */
    struct {
        char **items; /* valid until the next row */
        size_t count;
        size_t capacity;
    } cells;
    struct {
        unsigned *items; /* the decimal marks that each column's first cells show */
        size_t count;
        size_t capacity;
    } shown;
    bool keeps_line_ends; /* may be set after csv_start(); each becomes LF */
    bool decimal_commas;  /* the columns that show a decimal mark mostly show a comma */
    bool decimal_points;  /* some column shows a decimal point */
    long line;            /* on which the row starts */
    long joined;          /* further lines that the row takes */
    long foreign_line;    /* the first one so far that is not UTF-8, or 0 */
    bool whole;           /* false for a last row without a line end, which may have been cut */
};

/* Picks the separator that splits the input's first lines most evenly. */
void csv_start(struct csv *csv, struct input *input);

/* The same with a separator that is known, unless `only` is NULL. */
void csv_start_with(struct csv *csv, struct input *input, const char *only);

/* False at the end, and past a limit on a row's bytes or cells, which sets the input's fault. */
bool csv_next(struct csv *csv);

/* For csv_start(): learns the columns' decimal marks from the rows of `sample`. */
void csv_survey(struct csv *csv, struct csv *sample);

/* "" past the row's end. */
const char *csv_cell(const struct csv *csv, size_t index);

/* A number that may be followed by a unit, to which `*unit` then points; else NaN. Digit groups and
 * decimal commas are understood: "2,016.96", "2.016,96", and "58,50". A lone mark before three
 * digits is read as the other cells of its column show: "2.048" is 2048 above "1.017,5". Where they
 * show nothing, a point is decimal between commas, and so is a comma between semicolons.
 * There, "1.388" above "950" is 1388 if no column shows a decimal point. The rest
 * goes by what the other columns of numbers show. Cells of text never count. */
double csv_number(const struct csv *csv, const char *cell, const char **unit);

/* The cell as a number or a string; NULL if it is empty or says "n/a". A number keeps its spelling,
 * which json_text() gives, since "2.10" may be a version. The caller deletes the result. */
cJSON *csv_value(const struct csv *csv, size_t index);

/* Whether any cell of the row is one, with or without a unit. */
bool csv_has_number(const struct csv *csv);

/* A column's name in lower case, with '_' between its words and without its unit. The caller frees
 * it. `unit`, if given, gets what stood in brackets. */
enum { CSV_UNIT_SIZE = 24 };
char *csv_name(const char *cell, char unit[CSV_UNIT_SIZE]);

/* Doesn't close the input. */
void csv_free(struct csv *csv);

#endif
