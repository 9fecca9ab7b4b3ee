/* A home-made file as a table: a field for each name, and a row for each run or request. Its
 * mapping is the meaning of each field, with `lists_requests` and `is_one_user`. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_SHEET_H
#define BENCHDB_IMPORTERS_CUSTOM_SHEET_H

#include "base/arena.h"
#include "importers/custom/names.h"
#include "importers/kit/importer.h"

struct datum {
    double number;    /* NaN for text and for none; 1 or 0 for a flag */
    const char *text; /* as written; NULL for none, and may be for a number */
    double to_ms;     /* of a unit in the cell itself, as in "1.2 s"; else 0 */
    bool is_flag;
};

struct field {
    char *name;      /* a header's cell, or a dotted path */
    const char *key; /* under which the user mapped it, or NULL */
    struct meaning meaning;
    bool names_each_run; /* times or ids were taken out of its texts */
    bool names_success;  /* it is a status, and some row has a known word for success */
    bool may_mark;       /* its name is one under which a record says that it was not measured */
    bool is_inherited;   /* from an object around the rows */
    struct {
        struct datum *items; /* up to its last one that is filled */
        size_t count;
        size_t capacity;
    } cells;
};

struct sheet_row {
    struct key key; /* of its values as written, whatever they are taken to mean */
    long line;
    bool is_filled_left; /* while merged cells are filled */
    bool has_inner;      /* rows of another sheet lie in it */
    size_t parent;       /* the row of the object around it, in the sheet's parent */
};

struct sheet {
    char *place; /* in JSON, the dotted path of its rows; in Markdown, the heading above it */
    struct sheet *parent;
    bool lists_requests;
    bool is_one_user;     /* one request ran at a time */
    bool chose_length[2]; /* its counts of input, and of output, are lengths that were asked for */
    bool defines_speed;   /* the text around it gives the formula of one request's decode speed */
    bool is_time_series;  /* its rows are moments, and so no runs */
    struct {
        struct field *items;
        size_t count;
        size_t capacity;
    } fields;
    struct {
        struct sheet_row *items;
        size_t count;
        size_t capacity;
    } rows;
    size_t next_field; /* where the search for a name starts */
    struct arena texts;
};

/* The sheets of one file. Starts as {0}. */
struct sheets {
    struct sheet **items;
    size_t count;
    size_t capacity;
    size_t cells;
    bool is_json;
    bool is_full; /* a limit was reached, and the rest left out */
};

enum { MOST_SHEETS = 200, MOST_FIELDS = 4096, MOST_SHEET_CELLS = 20000000 };

struct sheet *sheets_add(struct sheets *sheets, const char *place);
void sheets_free(struct sheets *sheets);

/* NULL if the sheet lacks it. */
struct field *sheet_find(struct sheet *sheet, const char *name);

/* Adds a field with no meaning yet. Earlier pointers to fields become invalid. */
struct field *sheet_add_field(struct sheet *sheet, const char *name);

/* The field of that name, which is added with the name's meaning if the sheet lacks it. */
struct field *sheet_named(struct sheet *sheet, const char *name);

/* Frees its fields and rows, but not their texts. */
void sheet_free_rows(struct sheet *sheet);

/* Adds a field with the name and cells of the one at that index. */
struct field *sheet_copy_field(struct sheet *sheet, size_t index);

/* NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator */
#define EACH_FIELD(name, sheet)                                                                    \
    for (struct field *name = (sheet)->fields.items;                                               \
         name && name < (sheet)->fields.items + (sheet)->fields.count; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether it surely has that sense. */
bool field_is(const struct field *field, enum sense sense);

/* Gives it that sense for certain. */
void field_settle(struct field *field, enum sense sense);

/* The first field that surely has the sense, or NULL. */
struct field *sheet_field(const struct sheet *sheet, enum sense sense);

/* The row's field_value() under the first such field that has one. */
double sheet_value(const struct sheet *sheet, enum sense sense, size_t row);

/* The largest number under any of them; NaN without one. */
double sheet_most(const struct sheet *sheet, enum sense sense);

/* Whether a row's load is a rate, or more than one request at a time. */
bool sheet_has_crowd(const struct sheet *sheet);

/* Whether any field's name has one of these words. */
bool sheet_has_word(const struct sheet *sheet, uint64_t words);

/* Fills the field's cell in the last row, unless it is filled. The text is copied. */
void sheet_put(struct sheets *sheets, struct sheet *sheet, struct field *field, struct datum cell);

/* A cell from what was written, which may be a flag, or say that there is no value. `number` is
 * the one that it starts with or NaN, and `rest` what follows that. */
struct datum cell_of_text(const char *text, double number, const char *rest);

/* An empty cell for a NULL field. */
struct datum field_cell(const struct field *field, size_t row);
bool cell_is_empty(struct datum cell);

/* In ms if it is a time; NaN for what is negative, too large or no number. */
double field_value(const struct field *field, size_t row);

/* What its last digit is worth, in that unit. */
double field_step(const struct field *field, size_t row);

/* Equal for cells of the same value. */
uint64_t cell_hash(struct datum cell);

/* A hash for each row, by which rows are grouped. The caller frees them. */
uint64_t *groups_start(const struct sheet *sheet);
void groups_split(const struct sheet *sheet, uint64_t *groups, const struct field *field);

/* Undoes that. */
void groups_join(const struct sheet *sheet, uint64_t *groups, const struct field *field);

/* Whether it is a setting, or a label other than the time and the seed. */
bool field_tells_apart(const struct field *field);

/* Starts the groups, and splits them by each such field. */
uint64_t *groups_by_labels(const struct sheet *sheet);

/* How many groups there would be if `field`, which may be NULL, split them further. */
size_t groups_count(const struct sheet *sheet, const uint64_t *groups, const struct field *field);

/* How many different values the field has, none counting as one. */
size_t field_distinct(const struct sheet *sheet, const struct field *field);

/* Whether it has a number, and each of its numbers is a multiple of `step`. */
bool field_is_multiple(const struct field *field, double step);
bool field_has_numbers(const struct field *field);

/* Whether its numbers are lengths that someone would choose, such as 512 or 1000. */
bool field_is_round(const struct field *field);

/* NaN without a number, and for a NULL field. */
double field_largest(const struct field *field);

#endif
