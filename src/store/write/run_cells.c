#include "store/write/run_cells.h"

const char *run_cell_name(int place) {
    static const char *const others[] = {"extra",  "series_id", "point_id",   "source_id",
                                         "record", "run_key",   "superseded", "run_id"};
    return place < CELL_EXTRA ? columns[place].name : others[place - CELL_EXTRA];
}

struct bind run_cell(const struct run_row *row, int place) {
    const struct run *run = row->run;
    switch (place) {
    case CELL_EXTRA:
        return (struct bind)TEXT(run->extra_text);
    case CELL_SERIES_ID:
        return (struct bind)INT(row->series_id);
    case CELL_POINT_ID:
        return (struct bind)INT(row->point_id);
    case CELL_SOURCE_ID:
        return (struct bind)INT(row->group->members[0]->file);
    case CELL_POSITION:
        return (struct bind)INT(run->record);
    case CELL_RUN_KEY:
        return (struct bind)TEXT(run->identity.key);
    case CELL_SUPERSEDED:
        return (struct bind)INT(row->group->state == GROUP_SUPERSEDED);
    case CELL_RUN_ID:
        return (struct bind)INT(row->group->run_id);
    default:
        break;
    }
    double number = run_number(run, (enum column)place);
    if (columns[place].type == TYPE_TEXT) {
        return (struct bind)TEXT(run_text(run, (enum column)place));
    }
    bool is_integer = columns[place].type != TYPE_REAL && fabs(number) < 9e18 &&
                      (double)(int64_t)number == number;
    return is_integer ? (struct bind)INT(number) : (struct bind)REAL(number);
}
