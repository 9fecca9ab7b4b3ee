/* The drafted mapping as YAML: what is certain filled in, and the other names as comments. */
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

enum section { COLUMNS, REQUESTS, MEASURES, SECTION_COUNT };

static enum section section_of(const struct sheet *sheet, const struct field *field) {
    enum sense sense = field->meaning.sense;
    return sense == AS_MEASURE                                                      ? MEASURES
           : sheet->lists_requests && !sense_is_label(sense) && sense != AS_SETTING ? REQUESTS
                                                                                    : COLUMNS;
}

/* A field's key, and whether that is certain. The caller frees it. */
static char *key_of(const struct sheet *sheet, const struct field *field, bool *is_certain) {
    enum sense sense = field->meaning.sense;
    const char *key = mapping_key(sense, section_of(sheet, field) == REQUESTS);
    *is_certain = sheet_field(sheet, sense) == field;
    if (key) {
        return mem_strdup(key);
    }
    char *name =
        sense == AS_MEASURE ? field_measure_name(sheet, field) : csv_name(field->name, NULL);
    *is_certain = (sense == AS_SETTING || sense == AS_MEASURE) && sheet_has_results(sheet) &&
                  name && *name >= 'a' && !redact_is_private(name) && !field->names_each_run &&
                  !(sense == AS_MEASURE && (column_named(name) || strlen(name) > 60));
    char *own = !*is_certain          ? mem_strdup("COLUMN")
                : sense == AS_SETTING ? variant_key(name)
                                      : mem_strdup(name);
    free(name);
    return own;
}

/* NULL where the key's own unit is right. */
static const char *unit_of(const struct meaning *meaning) {
    enum sense sense = meaning->sense;
    if (sense == AS_FAILED_SHARE || sense == AS_COMPLETED_SHARE) {
        return meaning->scale < 1 ? "percent" : NULL;
    }
    if (!sense_is_time(sense)) {
        return sense < AS_WARM_UP && meaning->scale < 1 ? "/min" : NULL;
    }
    double usual = sense == AS_DURATION_S || sense == AS_START ? 1000 : 1;
    return meaning->scale == 0       ? "ms or s"
           : meaning->scale == usual ? NULL
                                     : mapping_unit_name(meaning->scale);
}

static void add_field(struct text *yaml, const struct field *field, const char *key,
                      bool is_certain) {
    const char *unit = unit_of(&field->meaning);
    text_addf(yaml, "      %s%s: %s", is_certain ? "" : "# ", key, unit ? "{from: " : "");
    add_name(yaml, field->name);
    if (unit) {
        text_addf(yaml, ", unit: %s}", unit);
    }
    if (!is_certain) {
        add_sample(yaml, field);
    }
    text_add_char(yaml, '\n');
}

static void add_section(struct text *yaml, const struct sheet *sheet, enum section section) {
    static const char *const titles[] = {"columns", "requests", "measures"};
    struct text lines = {0};
    for (int certain = 1; certain >= 0; certain--) {
        EACH_FIELD (field, sheet) {
            bool is_certain;
            char *key = key_of(sheet, field, &is_certain);
            bool is_guess = field->meaning.sense == AS_MEASURE && !is_certain;
            if (is_certain == certain && *field->name && field->cells.count &&
                (is_guess ? COLUMNS : section_of(sheet, field)) == section) {
                add_field(&lines, field, key, is_certain);
            }
            free(key);
        }
    }
    if (lines.length) {
        text_addf(yaml, "    %s:\n%s", titles[section], lines.data);
    }
    text_free(&lines);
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
        sheet = sheets_main(&sheets);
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
        text_add(yaml, sheet->is_one_user ? "    one_user: true\n" : "");
        for (enum section section = COLUMNS; section < SECTION_COUNT; section++) {
            add_section(yaml, sheet, section);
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
