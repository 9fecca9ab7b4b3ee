#include "importers/custom/sheet.h"

#include "base/order.h"
#include "model/figures.h"

enum { LONGEST_TEXT = 300 };

struct sheet *sheets_add(struct sheets *sheets, const char *place) {
    struct sheet *sheet = mem_zeroed(1, sizeof *sheet);
    sheet->place = mem_strdup(place);
    *LIST_PUSH(sheets) = sheet;
    return sheet;
}

void sheets_free(struct sheets *sheets) {
    for (size_t i = 0; i < sheets->count; i++) {
        struct sheet *sheet = sheets->items[i];
        for (size_t j = 0; j < sheet->fields.count; j++) {
            free(sheet->fields.items[j].name);
            free(sheet->fields.items[j].cells.items);
        }
        free(sheet->fields.items);
        free(sheet->rows.items);
        arena_free(&sheet->texts);
        free(sheet->place);
        free(sheet);
    }
    free(sheets->items);
    *sheets = (struct sheets){0};
}

struct field *sheet_find(struct sheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        size_t at = (sheet->next_field + i) % sheet->fields.count;
        if (text_equal(sheet->fields.items[at].name, name)) {
            sheet->next_field = at + 1;
            return &sheet->fields.items[at];
        }
    }
    return NULL;
}

struct field *sheet_add_field(struct sheet *sheet, const char *name) {
    struct field *field = LIST_PUSH(&sheet->fields);
    field->name = mem_strdup(name);
    return field;
}

struct field *sheet_field(const struct sheet *sheet, enum sense sense, enum column column) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        if (field->meaning.sense == sense &&
            (column == COLUMN_COUNT || field->meaning.column == column)) {
            return field;
        }
    }
    return NULL;
}

bool cell_is_empty(struct datum cell) {
    return isnan(cell.number) && !cell.text;
}

void sheet_put(struct sheets *sheets, struct sheet *sheet, struct field *field, struct datum cell) {
    size_t row = sheet->rows.count - 1;
    if (cell_is_empty(cell) || field->cells.count > row) {
        return;
    }
    sheets->cells += row + 1 - field->cells.count;
    sheets->is_full |= sheets->cells > MOST_SHEET_CELLS;
    if (sheets->is_full) {
        return;
    }
    while (field->cells.count < row) {
        *LIST_PUSH(&field->cells) = (struct datum){.number = NAN};
    }
    if (cell.text) {
        size_t length = strnlen(cell.text, LONGEST_TEXT);
        char *copy = memcpy(arena_take(&sheet->texts, length + 1), cell.text, length);
        copy[length] = '\0';
        cell.text = copy;
    }
    *LIST_PUSH(&field->cells) = cell;
}

struct datum cell_of_text(const char *text, double number, const char *rest) {
    static struct pattern harmless = {
        .source = "(?i)^(±|\\+/-|(t|tok|toks|tokens|req)/s|[tr]ps$|users$)"};
    if (isfinite(number)) {
        double to_ms = *rest ? wording_time_unit(rest) : 0;
        bool is_number = !*rest || to_ms > 0 || pattern_find(&harmless, rest, NULL);
        return (struct datum){is_number ? number : NAN, text, to_ms, false};
    }
    bool is_flag = text_in(text, "true false");
    bool is_none = !*text || text_in(text, "n/a na nan null none - -- — #n/a");
    return (struct datum){is_flag ? (double)text_in(text, "true") : NAN, is_none ? NULL : text, 0,
                          is_flag};
}

struct datum field_cell(const struct field *field, size_t row) {
    return field && row < field->cells.count ? field->cells.items[row]
                                             : (struct datum){.number = NAN};
}

static double scale_of(const struct field *field, struct datum cell) {
    enum column column = field->meaning.column;
    bool is_time =
        column_is_latency(column) || column == RUN_DURATION_S || field->meaning.sense == IS_START;
    double scale = is_time && cell.to_ms > 0 ? cell.to_ms : field->meaning.scale;
    return scale == 0 ? NAN : is_time && !column_is_latency(column) ? scale / 1000 : scale;
}

double field_value(const struct field *field, size_t row) {
    struct datum cell = field_cell(field, row);
    double value = field ? cell.number * scale_of(field, cell) : NAN;
    return column_objection(RUN_DURATION_S, value) ? NAN : value;
}

double field_step(const struct field *field, size_t row) {
    struct datum cell = field_cell(field, row);
    /* The spelling shows zeros at the end, but may have a decimal comma. */
    bool is_plain = cell.text && strtod(cell.text, NULL) == cell.number;
    cJSON node = {.type = cJSON_Number,
                  .valuedouble = cell.number,
                  .valuestring = is_plain ? (char *)cell.text : NULL};
    return figure_step(&node) * scale_of(field, cell);
}

uint64_t *groups_start(const struct sheet *sheet) {
    return mem_zeroed(sheet->rows.count, sizeof(uint64_t));
}

void groups_split(const struct sheet *sheet, uint64_t *groups, const struct field *field) {
    for (size_t row = 0; field && row < sheet->rows.count; row++) {
        struct datum cell = field_cell(field, row);
        struct key key = {.low = groups[row]};
        if (isnan(cell.number)) {
            key_add_text(&key, cell.text);
        } else {
            key_add_number(&key, cell.number);
        }
        groups[row] = key.low;
    }
}

static int compare_groups(const void *a, const void *b) {
    return ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

size_t groups_count(const struct sheet *sheet, const uint64_t *groups, const struct field *field) {
    uint64_t *sorted = memcpy(groups_start(sheet), groups, sheet->rows.count * sizeof *groups);
    groups_split(sheet, sorted, field);
    qsort(sorted, sheet->rows.count, sizeof *sorted, compare_groups);
    size_t count = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        count += !i || sorted[i] != sorted[i - 1];
    }
    free(sorted);
    return count;
}

size_t field_distinct(const struct sheet *sheet, const struct field *field) {
    uint64_t *groups = groups_start(sheet);
    size_t count = groups_count(sheet, groups, field);
    free(groups);
    return count;
}

bool field_has_numbers(const struct field *field) {
    for (size_t i = 0; i < field->cells.count; i++) {
        if (!isnan(field->cells.items[i].number) && !field->cells.items[i].is_flag) {
            return true;
        }
    }
    return false;
}

bool field_is_multiple(const struct field *field, double step) {
    for (size_t i = 0; i < field->cells.count; i++) {
        double times = field->cells.items[i].number / step;
        if (fabs(times - round(times)) > 1e-9) {
            return false;
        }
    }
    return field_has_numbers(field);
}

struct field *sheet_figure(const struct sheet *sheet, enum column column) {
    return sheet_field(sheet, IS_FIGURE, column);
}

bool sheet_has_word(const struct sheet *sheet, uint64_t words) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (sheet->fields.items[i].meaning.wording.words & words) {
            return true;
        }
    }
    return false;
}

double field_largest(const struct field *field) {
    double most = NAN;
    for (size_t i = 0; field && i < field->cells.count; i++) {
        most = fmax(most, field->cells.items[i].number);
    }
    return most;
}

bool field_is_length(const struct field *field) {
    return field->meaning.sense == IS_LABEL &&
           (field->meaning.column == RUN_ISL || field->meaning.column == RUN_OSL);
}

double sheet_most(const struct sheet *sheet, enum column label) {
    return field_largest(sheet_field(sheet, IS_LABEL, label));
}

bool field_is_round(const struct field *field) {
    return field_is_multiple(field, 32) || field_is_multiple(field, 50);
}
