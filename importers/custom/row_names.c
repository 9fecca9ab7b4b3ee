/* A name that stands for a row: a key of a JSON map, or a heading of a table on its side. */
#include "importers/custom/steps.h"

void sheet_put_row_name(struct sheets *sheets, struct sheet *sheet, const char *name,
                        const char *around) {
    static struct pattern numbered = {
        .source = "^([A-Za-z_ ]*?)[-_=: ]*(\\d+(?:\\.\\d+)?)[-_ ]*([A-Za-z_ ]*)$"};
    struct match match;
    struct meaning meaning = {.sense = IS_SETTING, .scale = 1};
    struct datum cell = {NAN, name, 0, false};
    if (pattern_find(&numbered, name, &match)) {
        char *words = match_text(&match, match.groups[1].length ? 1 : 3);
        struct meaning named =
            meaning_of(!*words && wording_of(around).words & W_USERS ? "concurrency" : words);
        if (named.sense == IS_RPS ||
            (named.sense == IS_LABEL && columns[named.column].type != TYPE_TEXT) ||
            named.sense == IS_REPEAT) {
            meaning = named;
            meaning.column = named.sense == IS_RPS ? RUN_REQUEST_RATE : named.column;
            meaning.sense = named.sense == IS_RPS ? IS_LABEL : named.sense;
            cell = (struct datum){strtod(match.groups[2].start, NULL), NULL, 0, false};
        }
        free(words);
    }
    const char *plain = meaning.sense == IS_LABEL    ? columns[meaning.column].name
                        : meaning.sense == IS_REPEAT ? "repeat"
                                                     : "group";
    char *key = mem_strdup(plain);
    struct field *field = sheet_find(sheet, key);
    /* Maps within maps give a group each. */
    for (int n = 2; meaning.sense == IS_SETTING && field && field->cells.count == sheet->rows.count;
         n++) {
        free(key);
        key = text_format("%s%d", plain, n);
        field = sheet_find(sheet, key);
    }
    if (!field) {
        field = sheet_add_field(sheet, key);
        field->meaning = meaning;
        field->is_inherited = true;
    }
    sheet_put(sheets, sheet, field, cell);
    free(key);
}
