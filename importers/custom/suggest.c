/* A mapping to start from: what is certain filled in, and the other names as comments. */
#include "base/redact.h"
#include "importers/custom/custom.h"
#include "importers/custom/steps.h"

static void add_name(struct text *yaml, const char *name) {
    static struct pattern plain = {.source = "(?i)\\A(?!(?:true|false|null)\\z)[a-z][\\w.-]*\\z"};
    if (pattern_find(&plain, name, NULL)) {
        text_add(yaml, name);
    } else {
        json_write_string(yaml, name);
    }
}

static void add_sample(struct text *yaml, const struct field *field) {
    size_t row = 0;
    while (row < field->cells.count && cell_is_empty(field->cells.items[row])) {
        row++;
    }
    struct datum cell = field_cell(field, row);
    char *safe = cell.text ? redact_setting(field->name, cell.text) : NULL;
    if (!isnan(cell.number)) {
        text_addf(yaml, "  # such as %.6g", cell.number);
    } else if (safe && *safe != '#') {
        text_add(yaml, "  # such as ");
        json_write_string(yaml, safe);
    }
    free(safe);
}

/* Its key in variant, which gets a suffix if the warehouse has a use for it. The caller frees it.
 */
static char *variant_key(const char *name) {
    char *key = text_format("variant.%s", name);
    if (!evidence_user_key(key, &(struct error){0})) {
        free(key);
        key = text_format("variant.%s_name", name);
    }
    return key;
}

/* A field's key, and whether that is certain. The caller frees it. */
static char *key_of(const struct sheet *sheet, const struct field *field, bool *is_certain) {
    const struct meaning *meaning = &field->meaning;
    const char *key = mapping_own_key(meaning, sheet->lists_requests);
    *is_certain = meaning->sense == IS_LABEL || meaning->sense == IS_FIGURE ||
                  (key && meaning->sense != IS_OPEN && meaning->scale > 0);
    if (key || *is_certain || meaning->sense == IS_OPEN) {
        *is_certain = *is_certain && sheet_field(sheet, meaning->sense, meaning->column) == field;
        return mem_strdup(key ? key : columns[meaning->column].name);
    }
    char *name = csv_name(field->name, NULL);
    *is_certain = meaning->sense == IS_SETTING && sheet_has_results(sheet) && *name &&
                  !redact_is_private(name) && !field_names_each_run(field);
    char *own = *is_certain ? variant_key(name) : mem_strdup("COLUMN");
    free(name);
    return own;
}

/* NULL where the key's own unit is right. */
static const char *unit_of(const char *key, const struct meaning *meaning, bool is_certain) {
    double usual = text_ends_with(key, "_ms") ? 1 : text_ends_with(key, "_s") ? 1000 : 0;
    if (usual == 0) {
        return is_certain && meaning->scale < 1 ? "/min" : NULL;
    }
    if (meaning->scale == 0) { /* if it is certain, each cell has its own */
        return is_certain ? NULL : "ms or s";
    }
    return meaning->scale == usual ? NULL : mapping_unit_name(meaning->scale);
}

static void add_field(struct text *yaml, const struct sheet *sheet, const struct field *field) {
    bool is_certain;
    char *key = key_of(sheet, field, &is_certain);
    const char *unit = unit_of(key, &field->meaning, is_certain);
    text_addf(yaml, "      %s%s: %s", is_certain ? "" : "# ", key, unit ? "{from: " : "");
    add_name(yaml, field->name);
    if (unit) {
        text_addf(yaml, ", unit: %s}", unit);
    }
    if (!is_certain) {
        add_sample(yaml, field);
    }
    text_add_char(yaml, '\n');
    free(key);
}

static void add_section(struct text *yaml, const struct sheet *sheet, bool of_requests) {
    text_addf(yaml, "    %s:\n", of_requests ? "requests" : "columns");
    for (int certain = 1; certain >= 0; certain--) {
        for (size_t i = 0; i < sheet->fields.count; i++) {
            const struct field *field = &sheet->fields.items[i];
            bool is_label = field->meaning.sense == IS_LABEL || field->meaning.sense == IS_SETTING;
            bool is_certain;
            free(key_of(sheet, field, &is_certain));
            if (is_certain == certain && *field->name && field->cells.count &&
                (sheet->lists_requests && !is_label) == of_requests) {
                add_field(yaml, sheet, field);
            }
        }
    }
}

bool custom_suggest(const char *path, const char *shown, struct text *yaml, struct error *error) {
    struct reading reading = {.path = path, .limit = INPUT_DEFAULT_LIMIT};
    struct input input = {0};
    struct sheets sheets = {0};
    const struct sheet *sheet = NULL;
    /* If no name says that it is a result, any table will do. */
    bool names_result = false;
    for (int any = 0; any < 2 && !names_result; any++) {
        sheets_free(&sheets);
        reading.takes_any_table = any;
        if (reading_restart(&reading, &input)) {
            custom_load(&sheets, &reading, &input);
        }
        sheet = custom_main_sheet(&sheets);
        for (size_t i = 0; sheet && i < sheet->fields.count; i++) {
            names_result |= meaning_is_result(&sheet->fields.items[i].meaning);
        }
    }
    if (sheet) {
        text_add(yaml, "  - files: ");
        json_write_string(yaml, shown);
        text_add(yaml, "  # * stands for any part of a name\n");
        if (sheets.is_json && *sheet->place) {
            text_add(yaml, "    each: ");
            add_name(yaml, sheet->place);
            text_add_char(yaml, '\n');
        }
        add_section(yaml, sheet, false);
        if (sheet->lists_requests) {
            add_section(yaml, sheet, true);
        }
    } else {
        *error = reading.error;
        error_set(error, 0, "no table with a header, and no JSON object, to suggest a mapping for");
        error_locate(error, path);
    }
    sheets_free(&sheets);
    input_close(&input);
    reading_free(&reading);
    return sheet != NULL;
}
