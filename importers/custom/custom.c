#include "importers/custom/custom.h"

#include "base/files.h"
#include "importers/custom/steps.h"

#define SUGGEST "\"benchdb import --suggest FILE\" starts a mapping"

enum { MOST_NAMED = 4 };

bool custom_is_json(const struct input *input) {
    static struct pattern start = {.source = "\\A\\s*(\\{\\s*\"|\\[\\s*\\{)"};
    return pattern_search(&start, input->data, input->end, NULL);
}

bool custom_names_runs(const struct strings *header) {
    bool has_speed = false;
    bool has_label = false;
    for (size_t i = 0; i < header->count; i++) {
        struct meaning meaning = meaning_of(header->items[i]);
        if (sense_has(meaning.sense, IS_LATENCY)) {
            return true;
        }
        has_speed |= meaning_is_result(&meaning) && !text_equal(header->items[i], "t_s");
        has_label |= sense_has(meaning.sense, IN_POINT) || meaning.sense == AS_MODEL;
    }
    return has_speed && has_label;
}

void custom_load(struct sheets *sheets, struct reading *reading, struct input *input) {
    static struct pattern formula = {.source = "(?<!prompt_)eval_count`? ?/ ?\\(?`?eval_duration"};
    bool defines_speed = pattern_search(&formula, input->data, input->end, NULL);
    sheets->is_json =
        custom_is_json(input) || name_has_suffix(path_name(reading->path), ".json .jsonl .ndjson");
    (sheets->is_json ? sheets_from_json : sheets_from_tables)(sheets, reading, input);
    for (size_t i = 0; i < sheets->count && !sheets->is_full; i++) {
        struct sheet *sheet = sheets->items[i];
        sheet_widen(sheets, sheet, reading->mapping);
        if (!reading->mapping || !reading->mapping->bindings.count) {
            sheet_unfold(sheets, sheet);
        }
        sheet->defines_speed = defines_speed && !sheets->is_json;
        sheet_draft(sheet, reading);
        if (sheet->lists_requests && sheet->parent) {
            sheet_prove_by_requests(sheet->parent, sheet);
        }
    }
}

/* Those that could fill a column which nothing else does. The caller frees them. */
static char *open_names(const struct sheet *sheet) {
    struct text names = {0};
    size_t count = 0;
    EACH_FIELD (field, sheet) {
        enum sense sense = field->meaning.sense;
        bool is_share = sense == AS_FAILED_SHARE || sense == AS_COMPLETED_SHARE;
        bool is_known = sheet_field(sheet, is_share ? AS_FAILED : sense) ||
                        (sense == AS_MEAN_INTVTY && sheet_field(sheet, AS_MEAN_TPOT_MS));
        is_known |= sense == AS_OUTPUT_THROUGHPUT && sheet_field(sheet, AS_MEAN_OUTPUT) &&
                    sheet_field(sheet, AS_REQUEST_THROUGHPUT);
        if (field->meaning.is_open && (meaning_is_result(&field->meaning) || is_share) &&
            !is_known && count <= MOST_NAMED) {
            text_join(&names, ", ", count++ < MOST_NAMED ? field->name : "...");
        }
    }
    return names.data;
}

static void note_text_cells(struct reading *reading, const struct sheet *sheet) {
    EACH_FIELD (field, sheet) {
        bool is_figure = !sheet->lists_requests && !field->meaning.is_open &&
                         sense_has(field->meaning.sense, IS_MEASURED);
        for (size_t row = 0; is_figure && row < field->cells.count; row++) {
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

static const char *reason_for_none(const struct sheet *sheet, bool is_open) {
    bool names_result = false;
    EACH_FIELD (field, sheet) {
        names_result |= meaning_is_result(&field->meaning);
    }
    return !names_result           ? NULL
           : sheet->is_time_series ? "a time series, whose rows are moments and no runs"
           : is_open               ? "the names leave a meaning or unit open; " SUGGEST
                     : "has times or rates, but none that is known to be of inference; " SUGGEST;
}

bool custom_read(struct reading *reading, struct input *input) {
    struct sheets sheets = {0};
    custom_load(&sheets, reading, input);
    const struct sheet *main = sheets.is_full ? NULL : sheets_main(&sheets);
    char *open = main ? open_names(main) : NULL;
    if (sheets.is_full) {
        READING_FAIL(reading, "the table has more than the limit of %d cells; split the file",
                     MOST_SHEET_CELLS);
    } else if (main && sheet_has_results(main)) {
        sheets_read(reading, &sheets);
    }
    if (main && reading->runs.count) {
        if (open) {
            strings_adopt(&reading->notes,
                          text_format("has names that leave the meaning or unit open, so they fill "
                                      "no column: %s; " SUGGEST,
                                      open));
        }
        note_text_cells(reading, main);
        if (sheets.is_json) {
            reading_note_encoding(reading, 0);
        }
    } else if (main && !reading->mapping) {
        reading->skipped = reading->rows[ROW_WARM_UP] ? "a warm-up" : reason_for_none(main, open);
    }
    bool taken = sheets.is_full || reading->runs.count || reading->skipped ||
                 (!sheets.is_json && error_is_set(&input->fault) && sheets.count);
    free(open);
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
                            (!sense_has(binding->meaning.sense, IS_MEASURED) ||
                             field_has_numbers(field) || !field->cells.count);
            }
        }
    }
    sheets_free(&sheets);
    input_close(&input);
    reading_free(&reading);
}

const struct importer custom_importer = {.name = "custom", .version = 3};
