/* A row's labels and settings. */
#include "base/redact.h"
#include "importers/custom/steps.h"
#include "labels/path.h"
#include "model/formulas.h"
#include "model/hardware.h"

void run_note_source(struct run *run, const char *column, const struct field *field) {
    cJSON *sources = cJSON_GetObjectItemCaseSensitive(run->extra, "columns");
    if (!cJSON_IsObject(sources)) {
        json_put(run->extra, "columns", sources = cJSON_CreateObject());
    }
    if (!json_has(sources, column)) {
        json_put(sources, column, cJSON_CreateString(field->name));
    }
}

/* A setting's text as it is stored; a digest stands for what may be a prompt. The caller frees it.
 */
static char *setting_text(const struct field *field, struct datum cell) {
    static struct pattern phrase = {.source = "\\b[a-z]+ [a-z]+ [a-z]+\\b"};
    static struct pattern sentence = {
        .source = "\\?|\\w (?:the|an?|me|my|you|your|this|about) \\w|\\A[A-Z][a-z]+(?: [a-z]+){3}"};
    if (!cell.text || field->key || !isnan(cell.number)) {
        return mem_strdup(cell.text);
    }
    uint64_t words = field->meaning.wording.words;
    bool may_be_prompt = words == W_INPUT || pattern_find(&sentence, cell.text, NULL) ||
                         (!(words & W_SETTING) && pattern_find(&phrase, cell.text, NULL));
    return may_be_prompt ? redact_digest(cell.text) : mem_strdup(cell.text);
}

char *field_setting_key(const struct field *field) {
    const char *inner = strchr(field->name, '.');
    char *name = name_in_snake_case(inner && inner[1] > '9' ? inner + 1 : field->name);
    char *key = text_format("%s%s", name, text_in(name, "prompt system_prompt") ? "_text" : "");
    free(name);
    return key;
}

static void put_setting(struct run *run, const struct field *field, struct datum cell) {
    bool has_key = field->key && column_find(field->key) == COLUMN_COUNT;
    char *key = has_key ? mem_strdup(field->key) : field_setting_key(field);
    if (!has_key &&
        (!*key || column_find(key) != COLUMN_COUNT || evidence_best(&run->evidence, key))) {
        char *whole = name_in_snake_case(field->name);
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

/* As in "4xH100" and "H100 x4". */
static double count_in_name(const char *hardware) {
    static struct pattern count = {
        .source = "(?|\\A(\\d{1,3}) ?(?:[xX*]|×) ?[[:alpha:]]|[ (](?:[xX]|×) ?(\\d{1,3})\\)?$)"};
    struct match match;
    return hardware && pattern_find(&count, hardware, &match) ? strtod(match.groups[1].start, NULL)
                                                              : NAN;
}

/* Of a description that can't be stored as it is, the accelerator and its count; NULL if it names
 * none. The caller frees it. */
static char *hardware_within(const char *description) {
    char *name = hardware_named_in(description);
    double count = count_in_name(description);
    char *counted = name && count > 0 ? text_format("%gx %s", count, name) : mem_strdup(name);
    free(name);
    return counted;
}

/* False if it doesn't suit its column, or that is filled with something else. */
static bool put_label(struct reading *reading, struct run *run, const struct field *field,
                      size_t row) {
    enum column column = (enum column)field->meaning.sense;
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
        const char *text = cell.text ? cell.text : digits.data;
        char *safe = redact_setting(columns[column].name, text);
        char *part =
            column == RUN_HARDWARE && !text_equal(safe, text) ? hardware_within(text) : NULL;
        run_set_text(run, column, run_text(run, column) ? NULL : part ? part : safe);
        bool fits = text_equal(run_text(run, column), safe);
        free(part);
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

/* A data set may be synthetic, and its runs real. */
static void note_mark(struct run *run, const struct field *field, struct datum cell) {
    const char *leaf = strrchr(field->name, '.');
    leaf = leaf ? leaf + 1 : field->name;
    bool is_marked =
        cell.is_flag
            ? cell.number == 1 && !text_in(leaf, "status server")
            : text_in(cell.text,
                      "mock mocked fake stub projected simulated estimated placeholder") ||
                  (text_in(cell.text, "synthetic") && !text_in(leaf, "source mode kind data_type"));
    if (is_marked) {
        char *reason = text_format("the file marks it as %s, so it may not have been measured",
                                   cell.is_flag ? leaf : cell.text);
        run_doubt(run, reason);
        free(reason);
    }
}

/* Whether the parallel sizes may be those of one server among several. */
static bool names_servers(const struct sheet *sheet) {
    static struct pattern servers = {.source = "(?i)replica|instances|nodes|disagg|_tp|_workers"};
    EACH_FIELD (field, sheet) {
        if ((field->meaning.sense >= AS_SETTING ||
             (field->meaning.sense >= AS_PREFILL_GPUS && field->meaning.sense <= AS_DECODE_DP)) &&
            !(field->meaning.wording.words & W_PER_SECOND) &&
            pattern_find(&servers, field->name, NULL)) {
            return true;
        }
    }
    return false;
}

struct run *sheet_start_run(struct reading *reading, const struct sheet *sheet, size_t row) {
    bool is_offline = sheet_field(sheet, AS_BATCH_SIZE) && !sheet_field(sheet, AS_CONCURRENCY) &&
                      !sheet_field(sheet, AS_REQUEST_RATE);
    struct run *run = reading_add_run(reading, "custom", is_offline ? "offline" : "serving", NULL);
    run->hash = sheet->rows.items[row].key;
    run->identity.grade = sheet->lists_requests ? GRADE_LISTED : GRADE_TABULATED;
    reading->line = sheet->rows.items[row].line;
    EACH_FIELD (field, sheet) {
        struct datum cell = field_cell(field, row);
        enum sense sense =
            cell_is_empty(cell) || field->meaning.is_open ? AS_REMARK : field->meaning.sense;
        if (sense_is_label(sense) && put_label(reading, run, field, row)) {
            run_note_source(run, columns[sense].name, field);
        } else if (sense != AS_REMARK && field_tells_apart(field)) {
            put_setting(run, field, cell);
        }
        if (sense == AS_SETTING && cell.text && text_in(field->name, "backend server")) {
            evidence_text(&run->evidence, RANK_CLIENT, RUN_FRAMEWORK, labels_engine_in(cell.text));
        }
        if (field->may_mark) {
            note_mark(run, field, cell);
        }
    }
    double named = count_in_name(run_text(run, RUN_HARDWARE));
    if (!isnan(run_number(run, RUN_TP)) && !(run_number(run, RUN_DP) > 1) && isnan(named) &&
        !names_servers(sheet)) {
        named = formula_gpus(run_number(run, RUN_TP), run_number(run, RUN_PP), NAN, false);
    }
    run_default(run, RUN_GPUS, named > 0 ? named : NAN);
    run_default(run, RUN_CONCURRENCY, sheet->is_one_user && !is_offline ? 1 : NAN);
    run->load_in_path = isnan(run_number(run, RUN_CONCURRENCY)) &&
                        isnan(run_number(run, RUN_REQUEST_RATE)) && !is_offline;
    return run;
}
