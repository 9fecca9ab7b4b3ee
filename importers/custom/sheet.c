#include "importers/custom/sheet.h"

#include "base/map.h"
#include "model/figures.h"

enum { LONGEST_TEXT = 300 };

struct sheet *sheets_add(struct sheets *sheets, const char *place) {
    struct sheet *sheet = mem_zeroed(1, sizeof *sheet);
    sheet->place = mem_strdup(place);
    *LIST_PUSH(sheets) = sheet;
    return sheet;
}

void sheet_free_rows(struct sheet *sheet) {
    EACH_FIELD (field, sheet) {
        free(field->name);
        free(field->cells.items);
    }
    free(sheet->fields.items);
    free(sheet->rows.items);
}

void sheets_free(struct sheets *sheets) {
    for (size_t i = 0; i < sheets->count; i++) {
        struct sheet *sheet = sheets->items[i];
        sheet_free_rows(sheet);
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

struct field *sheet_named(struct sheet *sheet, const char *name) {
    struct field *field = sheet_find(sheet, name);
    if (!field) {
        field = sheet_add_field(sheet, name);
        field->meaning = meaning_of(name);
    }
    return field;
}

struct field *sheet_copy_field(struct sheet *sheet, size_t index) {
    struct field *copy = sheet_add_field(sheet, sheet->fields.items[index].name);
    const struct field *field = &sheet->fields.items[index];
    copy->meaning = field->meaning;
    for (size_t row = 0; row < field->cells.count; row++) {
        *LIST_PUSH(&copy->cells) = field->cells.items[row];
    }
    return copy;
}

bool field_is(const struct field *field, enum sense sense) {
    return field->meaning.sense == sense && !field->meaning.is_open;
}

void field_settle(struct field *field, enum sense sense) {
    field->meaning =
        (struct meaning){sense, .scale = field->meaning.scale, .wording = field->meaning.wording};
}

struct field *sheet_field(const struct sheet *sheet, enum sense sense) {
    EACH_FIELD (field, sheet) {
        if (field_is(field, sense)) {
            return field;
        }
    }
    return NULL;
}

double sheet_value(const struct sheet *sheet, enum sense sense, size_t row) {
    double value = NAN;
    EACH_FIELD (field, sheet) {
        value = field_is(field, sense) && isnan(value) ? field_value(field, row) : value;
    }
    return value;
}

double sheet_most(const struct sheet *sheet, enum sense sense) {
    double most = NAN;
    EACH_FIELD (field, sheet) {
        most = field_is(field, sense) ? fmax(most, field_largest(field)) : most;
    }
    return most;
}

bool sheet_has_crowd(const struct sheet *sheet) {
    return sheet_most(sheet, AS_CONCURRENCY) > 1 || sheet_most(sheet, AS_BATCH_SIZE) > 1 ||
           sheet_field(sheet, AS_REQUEST_RATE);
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
        const char *target = *cell.text == '[' ? strstr(cell.text, "](") : NULL;
        cell.text += target != NULL; /* a Markdown link counts by its text */
        size_t length = strnlen(cell.text, LONGEST_TEXT);
        length = target && target < cell.text + length ? (size_t)(target - cell.text) : length;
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
    double scale = !sense_is_figure(field->meaning.sense) && field->meaning.sense != AS_REQUEST_RATE
                       ? 1
                   : cell.to_ms > 0 && sense_is_time(field->meaning.sense) ? cell.to_ms
                                                                           : field->meaning.scale;
    return scale == 0 ? NAN : scale;
}

double field_value(const struct field *field, size_t row) {
    struct datum cell = field_cell(field, row);
    double value = field ? cell.number * scale_of(field, cell) : NAN;
    return value >= 0 && value < 1e15 ? value : NAN;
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

uint64_t cell_hash(struct datum cell) {
    struct key key = {0};
    if (isnan(cell.number)) {
        key_add_text(&key, cell.text);
    } else {
        key_add_number(&key, cell.number);
    }
    return key.low;
}

/* A row's hash is a sum over its fields, so that one of them can be taken out again. */
static void add_to_groups(const struct sheet *sheet, uint64_t *groups, const struct field *field,
                          uint64_t sign) {
    struct key name = {0};
    key_add_text(&name, field ? field->name : NULL);
    for (size_t row = 0; field && row < sheet->rows.count; row++) {
        groups[row] += sign * (name.low | 1) * cell_hash(field_cell(field, row));
    }
}

void groups_split(const struct sheet *sheet, uint64_t *groups, const struct field *field) {
    add_to_groups(sheet, groups, field, 1);
}

void groups_join(const struct sheet *sheet, uint64_t *groups, const struct field *field) {
    add_to_groups(sheet, groups, field, UINT64_MAX);
}

bool field_tells_apart(const struct field *field) {
    enum sense sense = field->meaning.sense;
    return !field->meaning.is_open &&
           (sense == AS_SETTING || (sense_has(sense, LABELLED) && sense != AS_SEED));
}

uint64_t *groups_by_labels(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    EACH_FIELD (field, sheet) {
        groups_split(sheet, groups, field_tells_apart(field) ? field : NULL);
    }
    return groups;
}

size_t groups_count(const struct sheet *sheet, const uint64_t *groups, const struct field *field) {
    uint64_t *split = memcpy(groups_start(sheet), groups, sheet->rows.count * sizeof *groups);
    groups_split(sheet, split, field);
    struct map seen = {0};
    for (size_t row = 0; row < sheet->rows.count; row++) {
        *map_at(&seen, split[row]) = 1;
    }
    size_t count = seen.count;
    map_free(&seen);
    free(split);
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

bool field_is_round(const struct field *field) {
    return field_is_multiple(field, 32) || field_is_multiple(field, 50);
}
