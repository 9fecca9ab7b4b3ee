/* Which of a sheet's other fields keep its runs apart, and a row's labels. A split curve is a
 * nuisance and a false repeat a wrong number, so a field in doubt splits. */
#include "base/redact.h"
#include "importers/custom/steps.h"
#include "labels/path.h"
#include "model/formulas.h"

static bool is_label(const struct field *field) {
    enum column column = field->meaning.column;
    return field->meaning.sense == IS_SETTING ||
           (field->meaning.sense == IS_LABEL && column != RUN_MEASURED_AT && column != RUN_SEED);
}

void groups_split_by_labels(const struct sheet *sheet, uint64_t *groups) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        if (is_label(&sheet->fields.items[i])) {
            groups_split(sheet, groups, &sheet->fields.items[i]);
        }
    }
}

/* How often its value changes from one row to the next. */
static size_t changes(const struct sheet *sheet, const struct field *field) {
    uint64_t *groups = groups_start(sheet);
    groups_split(sheet, groups, field);
    size_t count = 0;
    for (size_t row = 1; row < sheet->rows.count; row++) {
        count += groups[row] != groups[row - 1];
    }
    free(groups);
    return count;
}

bool sheet_mixes(const struct sheet *sheet, const struct field *field) {
    const struct field *load = sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY);
    bool overlap = sheet_field(sheet, IS_START, COLUMN_COUNT) ||
                   sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE) ||
                   field_cell(load, sheet->rows.count - 1).number > 1;
    size_t count = changes(sheet, field);
    return overlap && count >= field_distinct(sheet, field) && 3 * count > sheet->rows.count;
}

/* People write what they chose before what they measured. */
static size_t first_result_of(const struct sheet *sheet) {
    size_t i = 0;
    while (i < sheet->fields.count && !meaning_is_result(&sheet->fields.items[i].meaning)) {
        i++;
    }
    return i;
}

/* A run's setting holds for many requests in a row. It may take turns if its name says that it is
 * one, or if it is one of a few numbers and the requests didn't overlap. */
static void choose_for_requests(struct sheet *sheet) {
    static struct pattern sender = {.source = "(?i)id$|worker|thread|user|session|slot|turn"};
    size_t rows = sheet->rows.count;
    size_t first_result = first_result_of(sheet);
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        struct meaning *meaning = &field->meaning;
        bool of_prompts = meaning->wording.words & (W_INPUT | W_REQUESTS) && !field->is_inherited;
        if (field->is_mapped) {
            continue;
        }
        if (meaning->sense == IS_LABEL &&
            (meaning->column == RUN_ISL || meaning->column == RUN_OSL)) {
            meaning->sense = sheet_mixes(sheet, field) ? IS_EXTRA : IS_LABEL;
        } else if (meaning->sense == IS_SETTING && 2 * field_distinct(sheet, field) > rows &&
                   rows > 2) {
            meaning->sense = IS_EXTRA;
        } else if (meaning->sense == IS_UNKNOWN || (meaning->sense == IS_SETTING && of_prompts)) {
            size_t count = changes(sheet, field);
            bool holds =
                count && 3 * (count + 1) <= rows && count < 4 * field_distinct(sheet, field);
            holds |= count && i < first_result && field_is_multiple(field, 1) &&
                     2 * field_distinct(sheet, field) <= rows && !sheet_mixes(sheet, field) &&
                     !of_prompts && !pattern_find(&sender, field->name, NULL);
            meaning->sense = holds && !(meaning->wording.words & W_TOKENS) ? IS_SETTING : IS_EXTRA;
        }
    }
}

static bool is_short(const struct field *field) {
    return !field_has_numbers(field) || field_is_multiple(field, 0.01);
}

static void choose_for_runs(struct sheet *sheet) {
    size_t rows = sheet->rows.count;
    size_t first_result = first_result_of(sheet);
    bool is_mapped = false;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        is_mapped |= sheet->fields.items[i].is_mapped;
    }
    for (size_t i = 0; i < sheet->fields.count; i++) {
        struct field *field = &sheet->fields.items[i];
        enum sense *sense = &field->meaning.sense;
        if (*sense == IS_SETTING && !field->is_mapped && !is_short(field)) {
            *sense = IS_EXTRA;
        } else if (*sense == IS_UNKNOWN && (i < first_result || field->is_inherited) &&
                   is_short(field)) {
            size_t distinct = field_distinct(sheet, field);
            bool recurs = distinct > 1 && 2 * distinct <= rows;
            bool is_word = !field_has_numbers(field) && !is_mapped &&
                           (distinct > 1 || !strchr(field->name, '.'));
            *sense = recurs || is_word ? IS_SETTING : IS_UNKNOWN;
        }
    }
    uint64_t *groups = groups_start(sheet);
    groups_split_by_labels(sheet, groups);
    groups_split(sheet, groups, sheet_field(sheet, IS_REPEAT, COLUMN_COUNT));
    groups_split(sheet, groups, sheet_field(sheet, IS_LABEL, RUN_SEED));
    size_t count = groups_count(sheet, groups, NULL);
    for (size_t i = 0; i < sheet->fields.count && count < rows; i++) {
        struct field *field = &sheet->fields.items[i];
        /* A remark may be all that tells two set-ups apart. */
        bool is_remark = field->meaning.sense == IS_EXTRA &&
                         field->meaning.wording.words & W_INCIDENTAL && !field_has_numbers(field) &&
                         *field->name;
        bool may_be = (field->meaning.sense == IS_UNKNOWN && is_short(field)) || is_remark;
        if (may_be &&
            (i < first_result || !field_has_numbers(field) ||
             2 * field_distinct(sheet, field) <= rows) &&
            groups_count(sheet, groups, field) > count) {
            field->meaning.sense = IS_SETTING;
            groups_split(sheet, groups, field);
            count = groups_count(sheet, groups, NULL);
        }
    }
    free(groups);
}

void sheet_choose_settings(struct sheet *sheet) {
    (sheet->lists_requests ? choose_for_requests : choose_for_runs)(sheet);
}

void run_note_source(struct run *run, const char *column, const struct field *field) {
    cJSON *sources = cJSON_GetObjectItemCaseSensitive(run->extra, "columns");
    if (!cJSON_IsObject(sources)) {
        json_put(run->extra, "columns", sources = cJSON_CreateObject());
    }
    if (!json_has(sources, column)) {
        json_put(sources, column, cJSON_CreateString(field->name));
    }
}

/* Times, ids and numbers of repeats. */
static struct pattern passing = {
    .source =
        "(?i)[-_ ]?(?<![[:alnum:]])(?:20\\d\\d-?[01]\\d-?[0-3]\\d(?:[-_T ]?\\d\\d[-:]?\\d\\d(?:[-:]?\\d\\d)?[\\d.:+Z]*)?|"
        "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\\d)[0-9a-f]{10,}|"
        "(?:run|rep|repeat|trial|iter|iteration)[-_ ]?\\d+)(?![[:alnum:]])"};

bool field_names_each_run(const struct field *field) {
    bool found = false;
    for (size_t row = 0; row < field->cells.count && !found; row++) {
        struct datum cell = field->cells.items[row];
        found = cell.text && isnan(cell.number) && pattern_find(&passing, cell.text, NULL);
    }
    return found;
}

/* Without what differs from run to run. The caller frees it. */
static char *lasting_part(const char *text) {
    struct text kept = {0};
    struct match match;
    for (; pattern_find(&passing, text, &match);
         text = match.groups[0].start + match.groups[0].length) {
        text_append(&kept, text, (size_t)(match.groups[0].start - text));
    }
    text_add(&kept, kept.length ? text : text + strspn(text, "_ "));
    return text_take(&kept);
}

/* A setting's text as it is stored; a digest stands for what may be a prompt. The caller frees it.
 */
static char *setting_text(const struct field *field, struct datum cell) {
    static struct pattern sentence = {.source = "\\?|\\b[a-z]+ [a-z]+ [a-z]+\\b"};
    if (!cell.text || field->key || !isnan(cell.number)) {
        return mem_strdup(cell.text);
    }
    uint64_t words = field->meaning.wording.words;
    bool may_be_prompt =
        words == W_INPUT || (!(words & W_SETTING) && pattern_find(&sentence, cell.text, NULL));
    return may_be_prompt ? redact_digest(cell.text) : lasting_part(cell.text);
}

static void put_setting(struct run *run, const struct field *field, struct datum cell) {
    const char *inner = strchr(field->name, '.');
    bool has_key = field->key && column_find(field->key) == COLUMN_COUNT;
    char *key = has_key ? mem_strdup(field->key)
                        : csv_name(inner && inner[1] > '9' ? inner + 1 : field->name, NULL);
    if (!has_key &&
        (!*key || column_find(key) != COLUMN_COUNT || evidence_best(&run->evidence, key))) {
        char *whole = csv_name(field->name, NULL);
        free(key);
        key =
            text_format("%s%s", whole, *whole && column_find(whole) == COLUMN_COUNT ? "" : "_name");
        free(whole);
    }
    char *text = setting_text(field, cell);
    cJSON node = {.type = isnan(cell.number) ? cJSON_String : cJSON_Number,
                  .valuedouble = cell.number,
                  .valuestring = cell.is_flag ? NULL : text};
    if (isnan(cell.number)) {
        evidence_setting(&run->evidence, run->rank, key, text);
    } else {
        run_variant_as_written(run, key, &node);
    }
    free(text);
    free(key);
}

/* False if it doesn't suit its column, or that is filled with something else. */
static bool put_label(struct reading *reading, struct run *run, const struct field *field,
                      size_t row) {
    enum column column = field->meaning.column;
    struct datum cell = field_cell(field, row);
    if (column == RUN_MEASURED_AT) {
        reading_date(reading, run,
                     &(cJSON){.type = isnan(cell.number) ? cJSON_String : cJSON_Number,
                              .valuedouble = cell.number,
                              .valuestring = (char *)cell.text});
        return true;
    }
    if (columns[column].type == TYPE_TEXT) {
        struct text digits = {0};
        if (!cell.text) {
            text_add_number(&digits, cell.number);
        }
        char *safe = redact_setting(columns[column].name, cell.text ? cell.text : digits.data);
        run_set_text(run, column, run_text(run, column) ? NULL : safe);
        bool fits = text_equal(run_text(run, column), safe);
        free(safe);
        text_free(&digits);
        return fits;
    }
    double value = field_value(field, row);
    bool is_unlimited = cell.number <= 0 || text_in(cell.text, "inf infinity unlimited max");
    if (!column_objection(column, value) && !(is_unlimited && column == RUN_REQUEST_RATE)) {
        run_default(run, column, value);
    }
    return is_unlimited || run_number(run, column) == value;
}

/* Whether the parallel sizes may be those of one server among several. */
static bool names_servers(const struct sheet *sheet) {
    static struct pattern servers = {.source = "(?i)replica|instances|nodes|disagg|_tp|_workers"};
    bool found = false;
    for (size_t i = 0; i < sheet->fields.count && !found; i++) {
        const struct field *field = &sheet->fields.items[i];
        found = !meaning_is_result(&field->meaning) && field->meaning.sense != IS_LABEL &&
                pattern_find(&servers, field->name, NULL);
    }
    return found;
}

struct run *sheet_start_run(struct reading *reading, const struct sheet *sheet, size_t row) {
    bool is_offline = sheet_field(sheet, IS_LABEL, RUN_BATCH_SIZE) &&
                      !sheet_field(sheet, IS_LABEL, RUN_CONCURRENCY) &&
                      !sheet_field(sheet, IS_LABEL, RUN_REQUEST_RATE);
    struct run *run = reading_add_run(reading, "custom", is_offline ? "offline" : "serving", NULL);
    run->hash = sheet->rows.items[row].key;
    run->identity.grade = sheet->lists_requests ? GRADE_LISTED : GRADE_TABULATED;
    reading->line = sheet->rows.items[row].line;
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        struct datum cell = field_cell(field, row);
        enum sense sense = cell_is_empty(cell) ? IS_EXTRA : field->meaning.sense;
        if (sense == IS_LABEL && put_label(reading, run, field, row)) {
            run_note_source(run, columns[field->meaning.column].name, field);
        } else if (sense == IS_SETTING ||
                   (sense == IS_LABEL && field->meaning.column != RUN_SEED)) {
            put_setting(run, field, cell);
        }
        if (sense == IS_SETTING && cell.text && text_in(field->name, "backend server")) {
            evidence_text(&run->evidence, RANK_CLIENT, RUN_FRAMEWORK, labels_engine_in(cell.text));
        }
    }
    if (!isnan(run_number(run, RUN_TP)) && !(run_number(run, RUN_DP) > 1) &&
        !names_servers(sheet)) {
        run_default(run, RUN_GPUS,
                    formula_gpus(run_number(run, RUN_TP), run_number(run, RUN_PP), NAN, false));
    }
    run->load_in_path = isnan(run_number(run, RUN_CONCURRENCY)) &&
                        isnan(run_number(run, RUN_REQUEST_RATE)) && !is_offline;
    return run;
}

bool row_is_warm_up(const struct sheet *sheet, size_t row) {
    for (size_t i = 0; i < sheet->fields.count; i++) {
        const struct field *field = &sheet->fields.items[i];
        struct datum cell = field_cell(field, row);
        /* In a row for a whole run, such a flag says that it had one. */
        if ((field->meaning.sense == IS_WARM_UP && cell.number == 1 && sheet->lists_requests &&
             !field->is_inherited) ||
            (isnan(cell.number) && text_in(cell.text, "warmup warm-up warm_up"))) {
            return true;
        }
    }
    return false;
}
