#include "model/columns.h"

#include <math.h>
#include <string.h>

#define COLUMN_INFO(id, name, type, role) {name, type, role},
const struct column_info columns[COLUMN_COUNT] = {RUN_COLUMNS(COLUMN_INFO)};

enum column column_find(const char *name) {
    enum column column = 0;
    while (column < COLUMN_COUNT &&
           (columns[column].name[0] != name[0] || strcmp(columns[column].name, name) != 0)) {
        column++;
    }
    return column;
}

bool column_is_resolved(enum column column) {
    return columns[column].role & (LABELLED | DERIVED);
}

const char *column_objection(enum column column, double number) {
    if (number < 0) {
        return "0 or more";
    }
    if (!(number < 9e15)) { /* past this, a double can't count */
        return "less than 9e15";
    }
    return columns[column].type != TYPE_REAL && number != trunc(number) ? "a whole number" : NULL;
}
