#include "model/rows.h"

#include "base/mem.h"

#include <math.h>
#include <string.h>

void rows_add_integer(struct rows *rows, int64_t integer) {
    *LIST_PUSH(&rows->cells) = (struct cell){CELL_INTEGER, .integer = integer};
}

void rows_add_real(struct rows *rows, double real) {
    *LIST_PUSH(&rows->cells) = (struct cell){isfinite(real) ? CELL_REAL : CELL_NULL, .real = real};
}

void rows_add_text(struct rows *rows, const char *text) {
    *LIST_PUSH(&rows->cells) =
        (struct cell){text ? CELL_TEXT : CELL_NULL, .text = mem_strdup(text)};
}

void rows_add_copy(struct rows *rows, const struct cell *cell) {
    if (cell->type == CELL_TEXT) {
        rows_add_text(rows, cell->text);
    } else {
        *LIST_PUSH(&rows->cells) = *cell;
    }
}

size_t rows_count(const struct rows *rows) {
    return rows->names.count ? rows->cells.count / rows->names.count : 0;
}

const struct cell *rows_at(const struct rows *rows, size_t row, size_t column) {
    static const struct cell null = {CELL_NULL, {0}};
    size_t index = row * rows->names.count + column;
    return column < rows->names.count && index < rows->cells.count ? &rows->cells.items[index]
                                                                   : &null;
}

size_t rows_find(const struct rows *rows, const char *name) {
    size_t column = 0;
    while (column < rows->names.count && (rows->names.items[column][0] != name[0] ||
                                          strcmp(rows->names.items[column], name) != 0)) {
        column++;
    }
    return column;
}

const struct cell *rows_cell(const struct rows *rows, size_t row, const char *name) {
    return rows_at(rows, row, rows_find(rows, name));
}

double rows_number(const struct rows *rows, size_t row, const char *name) {
    return cell_number(rows_cell(rows, row, name));
}

const char *rows_text(const struct rows *rows, size_t row, const char *name) {
    const struct cell *cell = rows_cell(rows, row, name);
    return cell->type == CELL_TEXT ? cell->text : NULL;
}

size_t rows_search(const struct rows *rows, const char *name, double number) {
    size_t column = rows_find(rows, name);
    size_t low = 0;
    for (size_t high = rows_count(rows); low < high;) {
        size_t middle = (low + high) / 2;
        if (cell_number(rows_at(rows, middle, column)) < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double cell_number(const struct cell *cell) {
    return cell->type == CELL_INTEGER ? (double)cell->integer
           : cell->type == CELL_REAL  ? cell->real
                                      : NAN;
}

bool cell_equal(const struct cell *a, const struct cell *b) {
    if (a->type == CELL_TEXT || a->type == CELL_NULL) {
        return a->type == b->type && (a->type == CELL_NULL || text_equal(a->text, b->text));
    }
    return cell_number(a) == cell_number(b);
}

void cell_write(struct text *out, const struct cell *cell) {
    if (cell->type == CELL_INTEGER) {
        text_add_integer(out, cell->integer);
    } else if (cell->type == CELL_REAL) {
        text_add_number(out, cell->real);
    } else if (cell->type == CELL_TEXT) {
        text_add_utf8(out, cell->text);
    }
}

void rows_clear(struct rows *rows) {
    for (size_t i = 0; i < rows->cells.count; i++) {
        if (rows->cells.items[i].type == CELL_TEXT) {
            free(rows->cells.items[i].text);
        }
    }
    rows->cells.count = 0;
}

void rows_free(struct rows *rows) {
    rows_clear(rows);
    free(rows->cells.items);
    strings_free(&rows->names);
    *rows = (struct rows){0};
}
