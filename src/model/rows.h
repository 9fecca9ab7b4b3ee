/* The result of a query, on its way from the store to a report. */
#ifndef BENCHDB_MODEL_ROWS_H
#define BENCHDB_MODEL_ROWS_H

#include "base/text.h"

#include <stdint.h>

enum cell_type { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT };

struct cell {
    enum cell_type type;
    union {
        int64_t integer;
        double real;
        char *text;
    };
};

/* Starts as {0}, and owns all that is in it. */
struct rows {
    struct strings names;
    struct {
        struct cell *items; /* row after row */
        size_t count;
        size_t capacity;
    } cells;
};

/* Each appends the next cell. NaN and NULL give a null one. */
void rows_add_integer(struct rows *rows, int64_t integer);
void rows_add_real(struct rows *rows, double real);
void rows_add_text(struct rows *rows, const char *text);
void rows_add_copy(struct rows *rows, const struct cell *cell);

size_t rows_count(const struct rows *rows);
const struct cell *rows_at(const struct rows *rows, size_t row, size_t column);

/* `names.count` if there is no such column. */
size_t rows_find(const struct rows *rows, const char *name);

/* By name. A column that isn't there gives a null cell, NaN, or NULL. */
const struct cell *rows_cell(const struct rows *rows, size_t row, const char *name);
double rows_number(const struct rows *rows, size_t row, const char *name);
const char *rows_text(const struct rows *rows, size_t row, const char *name);

/* In rows sorted by that column: the first whose number is not below `number`. */
size_t rows_search(const struct rows *rows, const char *name, double number);

double cell_number(const struct cell *cell);
bool cell_equal(const struct cell *a, const struct cell *b);

/* Numbers at full precision; nothing for null. */
void cell_write(struct text *out, const struct cell *cell);

/* Drops the cells, and keeps the names. */
void rows_clear(struct rows *rows);
void rows_free(struct rows *rows);

#endif
