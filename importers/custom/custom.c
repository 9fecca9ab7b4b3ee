#include "importers/custom/custom.h"

#include "base/files.h"
#include "importers/custom/steps.h"

#define SUGGEST "\"benchdb import --suggest FILE\" starts a mapping"

enum { MOST_NAMED = 4 };

bool custom_is_json(const struct input *input) {
    static struct pattern start = {.source = "\\A\\s*(\\{\\s*\"|\\[\\s*\\{)"};
    return pattern_search(&start, input->data, input->end, NULL);
}

void custom_load(struct sheets *sheets, struct reading *reading, struct input *input) {
    const struct mapping *mapping = reading->mapping;
    bool is_json =
        custom_is_json(input) || name_has_suffix(path_name(reading->path), ".json .jsonl .ndjson");
    (is_json ? sheets_from_json : sheets_from_tables)(sheets, reading, input, mapping);
    sheets->is_json = is_json;
    for (size_t i = 0; i < sheets->count; i++) {
        if (mapping && mapping->bindings.count) {
            mapping_apply(mapping, sheets->items[i]);
        } else {
            sheet_settle(sheets->items[i]);
        }
        sheet_settle_unmapped(sheets->items[i]);
        sheet_choose_settings(sheets->items[i]);
    }
}

static size_t count_results(const struct sheet *sheet) {
    size_t count = 0;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        count += meaning_is_result(&sheet->fields.items[i].meaning);
    }
    return count;
}

/* Whether rows of one parent differ in a label, and so are more than its parts. */
static bool has_own_labels(const struct sheet *sheet) {
    uint64_t *groups = groups_start(sheet);
    for (size_t row = 0; row < sheet->rows.count; row++) {
        groups[row] = sheet->rows.items[row].parent;
    }
    size_t parents = groups_count(sheet, groups, NULL);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        enum column column = field->meaning.column;
        if (field->meaning.sense == IS_LABEL && column != RUN_MEASURED_AT && column != RUN_SEED) {
            groups_split(sheet, groups, field);
        }
    }
    bool differ = groups_count(sheet, groups, NULL) > parents;
    free(groups);
    return differ;
}

/* Requests, slices and lesser repeats belong to the summary around them. */
static bool is_part_of_parent(const struct sheet *sheet) {
    return sheet->parent && sheet_has_results(sheet->parent) && !has_own_labels(sheet) &&
           (sheet->lists_requests || count_results(sheet) < count_results(sheet->parent) ||
            sheet_field(sheet, IS_REPEAT, COLUMN_COUNT));
}

struct sheet *custom_main_sheet(const struct sheets *sheets) {
    struct sheet *best = NULL;
    double most = -1;
    for (size_t i = 0; i < sheets->count; i++) {
        struct sheet *sheet = sheets->items[i];
        /* A summary goes before the same runs' requests, however many they are. */
        double rows =
            sheet->lists_requests ? (double)(1 + has_own_labels(sheet)) : (double)sheet->rows.count;
        double score = rows * ((double)count_results(sheet) + 0.01) *
                       (sheet_has_results(sheet) ? 1e6 : 1) *
                       (sheet->parent && has_own_labels(sheet) && !sheet->lists_requests ? 100 : 1);
        if (score > most && !is_part_of_parent(sheet)) {
            best = sheet;
            most = score;
        }
    }
    return best;
}

static void add_runs(struct reading *reading, const struct sheets *sheets,
                     const struct sheet *sheet) {
    const struct sheet *requests = NULL;
    for (size_t i = 0; i < sheets->count && !requests; i++) {
        const struct sheet *inner = sheets->items[i];
        requests = inner->parent == sheet && inner->lists_requests && sheet_has_results(inner) &&
                           is_part_of_parent(inner)
                       ? inner
                       : NULL;
    }
    if (sheet->lists_requests) {
        sheet_add_listed_runs(reading, sheet);
    } else {
        sheet_add_runs(reading, sheet, requests);
    }
}

static void note_open_names(struct reading *reading, const struct sheet *sheet) {
    struct text names = {0};
    for (size_t i = 0, count = 0; i < sheet->fields.count && count <= MOST_NAMED; i++) {
        const struct field *field = &sheet->fields.items[i];
        if (field->meaning.sense == IS_OPEN && meaning_is_result(&field->meaning) &&
            !sheet_field(sheet, IS_FIGURE, field->meaning.column)) {
            text_join(&names, ", ", count++ < MOST_NAMED ? field->name : "...");
        }
    }
    if (names.length) {
        strings_adopt(
            &reading->notes,
            text_format(
                "has names that leave the meaning or unit open, so they fill no column: %s; " SUGGEST,
                names.data));
    }
    text_free(&names);
}

static void note_text_cells(struct reading *reading, const struct sheet *sheet) {
    for (size_t i = 0; !sheet->lists_requests && i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        for (size_t row = 0; field->meaning.sense == IS_FIGURE && row < field->cells.count; row++) {
            if (isnan(field->cells.items[row].number) && field->cells.items[row].text) {
                strings_adopt(
                    &reading->notes,
                    text_format(
                        "has text where a number belongs, which is left unknown, first under \"%.60s\" in line %ld",
                        field->name, sheet->rows.items[row].line));
                return;
            }
        }
    }
}

/* Tables of one file are runs apart, even where their labels are the same. */
static void add_tables(struct reading *reading, const struct sheets *sheets) {
    for (size_t i = 0; i < sheets->count; i++) {
        size_t first = reading->runs.count;
        if (sheet_has_results(sheets->items[i])) {
            add_runs(reading, sheets, sheets->items[i]);
        }
        for (size_t j = first; j < reading->runs.count; j++) {
            strings_add(&reading->runs.items[j]->surroundings, sheets->items[i]->place);
            strings_adopt(&reading->runs.items[j]->surroundings, text_format("table%zu", i + 1));
        }
    }
    reading_keep_apart(reading, 0, false);
}

static void note_other_sheets(struct reading *reading, const struct sheets *sheets,
                              const struct sheet *main) {
    for (size_t i = 0; i < sheets->count; i++) {
        const struct sheet *sheet = sheets->items[i];
        if (sheet != main && sheet != main->parent && !sheet->lists_requests &&
            sheet_has_results(sheet) && !is_part_of_parent(sheet)) {
            strings_adopt(
                &reading->notes,
                text_format(
                    "also has figures under \"%.60s\", which were not read; a mapping with \"each\" chooses the runs",
                    *sheet->place ? sheet->place : "its root"));
            return;
        }
    }
}

bool custom_read(struct reading *reading, struct input *input) {
    struct sheets sheets = {0};
    custom_load(&sheets, reading, input);
    const struct sheet *main = custom_main_sheet(&sheets);
    bool readable = main && sheet_has_results(main);
    if (sheets.is_full) {
        READING_FAIL(reading, "the table has more than the limit of %d cells; split the file",
                     MOST_SHEET_CELLS);
    } else if (readable && sheets.is_json) {
        add_runs(reading, &sheets, main);
        note_other_sheets(reading, &sheets, main);
        reading_note_encoding(reading, 0);
    } else if (readable) {
        add_tables(reading, &sheets);
    }
    if (reading->runs.count) {
        note_open_names(reading, main);
        note_text_cells(reading, main);
    } else if (main && count_results(main) && !reading->mapping) {
        bool is_open = sheet_field(main, IS_OPEN, COLUMN_COUNT) != NULL;
        reading->skipped =
            main->is_time_series ? "a time series, whose rows are moments and no runs"
            : is_open            ? "the names leave a meaning or unit open; " SUGGEST
                      : "has times or rates, but none that is known to be of inference; " SUGGEST;
    }
    bool taken = sheets.is_full || reading->runs.count || reading->skipped;
    sheets_free(&sheets);
    return taken;
}

void custom_try_mapping(const char *path, const struct mapping *mapping, bool *found,
                        struct strings *names) {
    struct reading reading = {.path = path, .limit = INPUT_DEFAULT_LIMIT, .mapping = mapping};
    struct input input = {0};
    struct sheets sheets = {0};
    /* If it has none of the mapped names, its own still help to say why. */
    for (int any = 0; any < 2 && !sheets.count && reading_restart(&reading, &input); any++) {
        reading.takes_any_table = any;
        custom_load(&sheets, &reading, &input);
    }
    for (size_t i = 0; i < sheets.count; i++) {
        for (size_t j = 0; j < sheets.items[i]->fields.count; j++) {
            const struct field *field = &sheets.items[i]->fields.items[j];
            if (!strings_contain(names, field->name) && names->count < MOST_FIELDS) {
                strings_add(names, field->name);
            }
            for (size_t k = 0; k < mapping->bindings.count; k++) {
                const struct binding *binding = &mapping->bindings.items[k];
                found[k] |= binding_names(binding, field->name) &&
                            (binding->meaning.sense != IS_FIGURE || field_has_numbers(field) ||
                             !field->cells.count);
            }
        }
    }
    sheets_free(&sheets);
    input_close(&input);
    reading_free(&reading);
}

const struct importer custom_importer = {.name = "custom", .version = 1};
