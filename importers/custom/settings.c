/* Which of a sheet's other fields are settings. A split curve is a nuisance and a false repeat a
 * wrong number, so a field in doubt is one. */
#include "base/map.h"
#include "base/order.h"
#include "base/redact.h"
#include "importers/custom/steps.h"
#include "read/words.h"

void field_keep_lasting(struct field *field) {
    static struct pattern passing = {
        .source =
            "(?i)[-_ ]?(?<![[:alnum:]])(?:20\\d\\d-?[01]\\d-?[0-3]\\d(?:[-_T ]?\\d\\d[-:]?\\d\\d"
            "(?:[-:]?\\d\\d)?[\\d.:+Z]*(?:[-_][0-9a-f]{6,})?)?|"
            "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\\d)[0-9a-f]{10,}|"
            "(?:run|rep|repeat|trial|iter|iteration)[-_ ]?\\d+)(?![[:alnum:]])"};
    for (size_t row = 0; row < field->cells.count; row++) {
        struct datum *cell = &field->cells.items[row];
        char *text = isnan(cell->number) ? (char *)cell->text : NULL;
        for (struct match match; text && pattern_find(&passing, text, &match);) {
            char *start = text + (match.groups[0].start - text);
            const char *rest = start + match.groups[0].length;
            rest += start == text ? strspn(rest, "_ ") : 0;
            memmove(start, rest, strlen(rest) + 1);
            field->names_each_run = true;
        }
    }
}

/* How often its value changes from one row to the next. */
static size_t changes(const struct sheet *sheet, const struct field *field) {
    size_t count = 0;
    for (size_t row = 1; row < sheet->rows.count; row++) {
        count += cell_hash(field_cell(field, row)) != cell_hash(field_cell(field, row - 1));
    }
    return count;
}

bool sheet_mixes(const struct sheet *sheet, const struct field *field) {
    size_t count =
        sheet_field(sheet, AS_START) || sheet_has_crowd(sheet) ? changes(sheet, field) : 0;
    return 3 * count > sheet->rows.count && count >= field_distinct(sheet, field);
}

struct length {
    double tokens;
    size_t row;
};

static int by_tokens(const void *a, const void *b) {
    return ORDER(((const struct length *)a)->tokens, ((const struct length *)b)->tokens);
}

/* Chosen lengths are round, or lie in tight clusters that are far apart. */
bool groups_split_by_length(const struct sheet *sheet, uint64_t *groups) {
    const struct field *input = NULL;
    EACH_FIELD (field, sheet) {
        input = field->meaning.sense == AS_MEAN_INPUT && !input ? field : input;
    }
    if (!input || sheet_field(sheet, AS_ISL) || sheet_mixes(sheet, input)) {
        return false;
    }
    if (field_is_round(input)) {
        groups_split(sheet, groups, input);
        return true;
    }
    struct length *lengths = mem_zeroed(sheet->rows.count, sizeof *lengths);
    size_t count = 0;
    for (size_t row = 0; row < sheet->rows.count; row++) {
        lengths[count] = (struct length){field_cell(input, row).number, row};
        count += lengths[count].tokens > 0;
    }
    qsort(lengths, count, sizeof *lengths, by_tokens);
    bool is_chosen = count && lengths[count - 1].tokens >= fmax(400, 3.5 * lengths[0].tokens);
    for (int splits = 0; splits < 2; splits++) {
        for (size_t i = 0, start = 0; is_chosen && i < count; i++) {
            double ratio = (lengths[i].tokens + 100) / (lengths[start].tokens + 100);
            is_chosen = ratio < 1.1 || ratio > 1.2;
            start = ratio > 1.2 ? i : start;
            groups[lengths[i].row] +=
                splits ? cell_hash((struct datum){.number = (double)start}) : 0;
        }
    }
    free(lengths);
    return is_chosen;
}

static bool is_plain_number(const struct field *field) {
    return field_is_round(field) || (field_is_multiple(field, 0.05) && field_largest(field) <= 64);
}

bool field_looks_chosen(const struct sheet *sheet, const struct field *field) {
    return !field_has_numbers(field) || is_plain_number(field) ||
           (field_is_multiple(field, 0.01) &&
            2 * field_distinct(sheet, field) <= sheet->rows.count);
}

/* Each value of a setting gets about as many requests, where an outcome has rare ones. */
static bool is_balanced(const struct sheet *sheet, const struct field *field) {
    struct map counts = {0};
    for (size_t row = 0; row < sheet->rows.count; row++) {
        ++*map_at(&counts, cell_hash(field_cell(field, row)));
    }
    bool balanced = true;
    for (size_t row = 0; row < sheet->rows.count && balanced; row++) {
        size_t count = (size_t)map_get(&counts, cell_hash(field_cell(field, row)));
        balanced = 5 * count * counts.count >= 2 * sheet->rows.count;
    }
    map_free(&counts);
    return balanced;
}

/* A run's setting holds for many requests in a row. It may take turns if its name says that it is
 * one, or if it is one of a few numbers and the requests didn't overlap. */
static bool holds_for_requests(const struct sheet *sheet, const struct field *field) {
    static struct pattern sender = {.source = "(?i)id$|worker|thread|user|session|slot|turn"};
    uint64_t words = field->meaning.wording.words;
    size_t rows = sheet->rows.count;
    size_t distinct = field_distinct(sheet, field);
    bool of_prompts = words & (W_INPUT | W_REQUESTS) && !(words & W_LENGTH) && !field->is_inherited;
    if (field_is(field, AS_SETTING) && !of_prompts) {
        /* Prompts of several kinds that were sent side by side are one load. */
        bool may_vary =
            words & W_LENGTH || (sheet_has_crowd(sheet) && strcasestr(field->name, "category"));
        return (2 * distinct <= rows || rows <= 2) && !(may_vary && sheet_mixes(sheet, field));
    }
    size_t count = changes(sheet, field);
    bool takes_turns = 3 * distinct <= rows && !sheet_mixes(sheet, field) && !of_prompts &&
                       count > distinct && is_balanced(sheet, field) &&
                       !pattern_find(&sender, field->name, NULL) && !(field_largest(field) > 64) &&
                       !field_cell(field, 0).is_flag;
    return count && !(words & W_TOKENS) && field_looks_chosen(sheet, field) &&
           (field->is_inherited || takes_turns ||
            ((field_has_numbers(field) ? 3 : 2) * (count + 1) <= rows && count < 4 * distinct &&
             (count < distinct || !field_has_numbers(field) || is_balanced(sheet, field))));
}

/* A word is a setting unless it is each row's id. So is a plain number that stands around the rows,
 * or is the same in all of several. */
static bool holds_for_runs(const struct sheet *sheet, const struct field *field, bool is_mapped) {
    size_t distinct = field_distinct(sheet, field);
    if (field_is(field, AS_SETTING)) {
        return !field_has_numbers(field) || field_is_multiple(field, 0.01);
    }
    if (field_has_numbers(field) || field_cell(field, 0).is_flag) {
        return distinct > 1 ? field->is_inherited && field_looks_chosen(sheet, field)
                            : !is_mapped && sheet->rows.count > 2 && !strchr(field->name, '.') &&
                                  field_largest(field) > 0 && is_plain_number(field);
    }
    return !is_mapped &&
           !(field->meaning.wording.words & W_INDEX && distinct == sheet->rows.count) &&
           (distinct > 1 || !strchr(field->name, '.'));
}

/* Whether each of a few values was run at nearly each point, and once. No outcome falls so. */
static bool was_swept(const struct sheet *sheet, const struct field *field,
                      const uint64_t *points) {
    size_t count = groups_count(sheet, points, NULL);
    return count > 1 && 2 * count * field_distinct(sheet, field) <= 3 * sheet->rows.count &&
           groups_count(sheet, points, field) == sheet->rows.count;
}

/* Beside a reply, a number may describe that, unless it tells all rows apart as a turn does. */
static bool may_tell_apart(const struct sheet *sheet, const struct field *field,
                           const uint64_t *points, bool has_replies) {
    static struct pattern path = {.source = "^\\S*/\\S*/|\\.(json|csv|log|txt)l?$"};
    const char *first = field_cell(field, 0).text;
    bool is_number = field_has_numbers(field);
    switch (field->meaning.is_open ? AS_ERROR : field->meaning.sense) {
    case AS_ID: /* unless it only numbers the rows */
        return is_number ? field_distinct(sheet, field) < sheet->rows.count
                         : !(first && word_is_hex(first));
    case AS_UNKNOWN:
        return field_looks_chosen(sheet, field) &&
               !(has_replies && is_number &&
                 groups_count(sheet, points, field) < sheet->rows.count);
    case AS_MEASURE:
        return is_plain_number(field) && !(field->meaning.wording.to_ms > 0) &&
               was_swept(sheet, field, points);
    case AS_REMARK:
        return *field->name &&
               (is_number ? field_looks_chosen(sheet, field) && was_swept(sheet, field, points)
                          : field->meaning.wording.words & W_INCIDENTAL &&
                                !(first && pattern_find(&path, first, NULL)));
    default:
        return field->meaning.is_open && field->meaning.others[0] == AS_REQUEST_RATE;
    }
}

/* Rows that have the same labels are repeats only if no other field may have been chosen. Of those
 * that tell them apart, the ones with the fewest values stay. */
static void add_needed_settings(struct sheet *sheet, bool has_replies) {
    uint64_t *groups = groups_by_labels(sheet);
    groups_split(sheet, groups, sheet_field(sheet, AS_REPEAT));
    groups_split(sheet, groups, sheet_field(sheet, AS_SEED));
    size_t *values = mem_zeroed(sheet->fields.count, sizeof *values);
    bool has_alike = groups_count(sheet, groups, NULL) < sheet->rows.count;
    for (size_t i = 0; has_alike && i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        values[i] =
            may_tell_apart(sheet, field, groups, has_replies) ? field_distinct(sheet, field) : 0;
    }
    for (size_t i = 0; i < sheet->fields.count; i++) {
        groups_split(sheet, groups, values[i] > 1 ? &sheet->fields.items[i] : NULL);
    }
    for (size_t count = groups_count(sheet, groups, NULL); has_alike;) {
        size_t most = 0;
        for (size_t i = 0; i < sheet->fields.count; i++) {
            most = values[i] >= values[most] ? i : most;
        }
        if (!sheet->fields.count || values[most] <= 1) {
            break;
        }
        values[most] = 0;
        groups_join(sheet, groups, &sheet->fields.items[most]);
        if (groups_count(sheet, groups, NULL) < count) {
            bool is_open = sheet->fields.items[most].meaning.is_open;
            groups_split(sheet, groups, &sheet->fields.items[most]);
            field_settle(is_open ? sheet_copy_field(sheet, most) : &sheet->fields.items[most],
                         AS_SETTING);
            values = mem_resize(values, sheet->fields.count, sizeof *values);
            values[is_open ? sheet->fields.count - 1 : most] = 0;
        }
    }
    free(values);
    free(groups);
}

/* A reply, for one, is never stored, and so can't stand in for a setting. */
static bool is_withheld(const struct field *field) {
    static struct pattern reply = {.source = "(?i)output|response|reply|answer|completion"};
    static struct pattern prose = {.source = "(?:[[:alpha:]]+[,.!:]? +){5}"};
    const char *first = field_cell(field, 0).text;
    if (first && pattern_find(&reply, field->name, NULL) && pattern_find(&prose, first, NULL)) {
        return true;
    }
    char *key = field_setting_key(field);
    char *stored = redact_text(key, "word");
    bool withheld = !stored && !field_has_numbers(field);
    free(stored);
    free(key);
    return withheld;
}

void sheet_choose_settings(struct sheet *sheet) {
    bool is_mapped = false;
    bool has_replies = false;
    EACH_FIELD (field, sheet) {
        is_mapped |= field->key != NULL;
    }
    EACH_FIELD (field, sheet) {
        bool is_length = field_is(field, AS_ISL) || field_is(field, AS_OSL);
        if (field->key) {
            continue;
        }
        bool may_be_setting = field_is(field, AS_SETTING) || field_is(field, AS_UNKNOWN);
        if (may_be_setting && !sheet->lists_requests && is_withheld(field)) {
            has_replies |= 2 * field_distinct(sheet, field) > sheet->rows.count;
            field_settle(field, AS_REMARK);
        } else if (may_be_setting) {
            bool holds = sheet->lists_requests ? holds_for_requests(sheet, field)
                                               : holds_for_runs(sheet, field, is_mapped);
            field_settle(field, holds ? AS_SETTING : AS_UNKNOWN);
        } else if (is_length && sheet->lists_requests && sheet_mixes(sheet, field)) {
            field_settle(field, AS_REMARK);
        }
    }
    if (!sheet->lists_requests) {
        add_needed_settings(sheet, has_replies);
    }
    EACH_FIELD (field, sheet) {
        if (field_is(field, AS_UNKNOWN)) {
            bool is_figure = field_has_numbers(field) && !field->is_inherited &&
                             !(field->meaning.wording.words & (W_INDEX | W_SETTING));
            field_settle(field, is_figure ? AS_MEASURE : AS_REMARK);
        }
    }
}
