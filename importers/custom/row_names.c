/* Names that stand for a row: a key of a JSON map, a heading of a table on its side, or the load in
 * a column's name. */
#include "importers/custom/steps.h"

void sheet_put_row_name(struct sheets *sheets, struct sheet *sheet, const char *name,
                        const char *around) {
    bool is_load = !name[strspn(name, "0123456789")] && wording_of(around).words & W_USERS;
    enum sense sense = AS_CONCURRENCY;
    double number = is_load && *name ? strtod(name, NULL) : name_with_number(name, &sense);
    sense = isnan(number) ? AS_SETTING : sense;
    static struct pattern holder = {.source = "(?<![a-z])(?:by|per)_([a-z_]+)[. ]*$"};
    struct match match;
    char *plain = sense == AS_SETTING && pattern_find(&holder, around, &match)
                      ? text_format("%.*s_name", (int)match.groups[1].length, match.groups[1].start)
                      : mem_strdup(sense == AS_SETTING  ? "group"
                                   : sense == AS_REPEAT ? "repeat"
                                                        : columns[sense].name);
    char *key = mem_strdup(plain);
    struct field *field = sheet_find(sheet, key);
    /* Maps within maps give a group each. */
    for (int n = 2; sense == AS_SETTING && field && field->cells.count == sheet->rows.count; n++) {
        free(key);
        key = text_format("%s%d", plain, n);
        field = sheet_find(sheet, key);
    }
    if (!field) {
        field = sheet_add_field(sheet, key);
        field->meaning = (struct meaning){sense, .scale = 1, .wording.statistic = NO_STATISTIC};
        field->is_inherited = true;
    }
    sheet_put(sheets, sheet, field, (struct datum){number, isnan(number) ? name : NULL, 0, false});
    free(key);
    free(plain);
}

/* The load in the name of a result, or NULL. `*rest` then gets the name without it. The caller
 * frees both. */
static char *load_in_name(const char *name, char **rest) {
    static struct pattern load = {
        .source = "(?i)(?<![[:alnum:]])(?:(?:c|conc|concurrency|bs|batch|users|qps|rate)[ =_]?\\d+|"
                  "\\d+[ _]?(?:users?|concurrent|clients|streams|qps))(?![[:alnum:]])"};
    struct match match;
    if (!pattern_find(&load, name, &match)) {
        return NULL;
    }
    const struct span *span = &match.groups[0];
    *rest = text_format("%.*s%s", (int)(span->start - name), name, span->start + span->length);
    struct meaning meaning = meaning_of(*rest);
    if (!meaning_is_result(&meaning)) {
        free(*rest);
        return NULL;
    }
    char *text = match_text(&match, 0);
    char *user = strcasestr(text, "user");
    if (user && !user[4]) { /* "1 user" */
        char *plural = text_format("%ss", text);
        free(text);
        return plural;
    }
    return text;
}

bool name_shows_result(const char *name, const struct meaning *meaning) {
    if (meaning_is_result(meaning) ||
        (meaning->sense == AS_DECODE_TIME && meaning->wording.words & W_DECODE)) {
        return true;
    }
    char *rest = NULL;
    char *load = meaning->sense == AS_MEASURE ? load_in_name(name, &rest) : NULL;
    bool found = load;
    free(found ? rest : NULL);
    free(load);
    return found;
}

void sheet_unfold(struct sheets *sheets, struct sheet *sheet) {
    struct strings names = {0};
    struct strings own = {0}; /* each field's load; "" without one */
    struct strings loads = {0};
    bool has_others = false;
    EACH_FIELD (field, sheet) {
        char *rest = NULL;
        char *load = load_in_name(field->name, &rest);
        strings_adopt(&names, load ? rest : mem_strdup(field->name));
        strings_adopt(&own, load ? load : mem_strdup(""));
        has_others |=
            (!load && meaning_is_result(&field->meaning)) || field_is(field, AS_CONCURRENCY);
        if (load && !strings_contain(&loads, load)) {
            strings_add(&loads, load);
        }
    }
    if (loads.count && !has_others && !sheet->parent) {
        struct sheet old = *sheet;
        *sheet = (struct sheet){.place = old.place, .texts = old.texts};
        for (size_t i = 0; i < old.rows.count * loads.count && !sheets->is_full; i++) {
            size_t row = i / loads.count;
            const char *load = loads.items[i % loads.count];
            *LIST_PUSH(&sheet->rows) = old.rows.items[row];
            key_add_text(&sheet->rows.items[i].key, load);
            sheet_put_row_name(sheets, sheet, load, "");
            for (size_t j = 0; j < old.fields.count; j++) {
                if (!*own.items[j] || text_equal(own.items[j], load)) {
                    sheet_put(sheets, sheet, sheet_named(sheet, names.items[j]),
                              field_cell(&old.fields.items[j], row));
                }
            }
        }
        sheet_free_rows(&old);
    }
    strings_free(&names);
    strings_free(&own);
    strings_free(&loads);
}
