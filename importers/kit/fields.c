/* From a record's fields to a run's columns, with every value checked on the way. */
#include "base/pattern.h"
#include "base/redact.h"
#include "importers/kit/importer.h"
#include "model/figures.h"
#include "stats/summary.h"

#include <string.h>

static const char *name_of(const cJSON *node, const char *fallback) {
    return node->string ? node->string : fallback;
}

static bool means_no_value(const cJSON *node) {
    return !node || cJSON_IsNull(node) ||
           (cJSON_IsString(node) &&
            (!node->valuestring[0] ||
             text_in(node->valuestring, "inf infinity nan none null n/a -")));
}

static void refuse(struct reading *reading, const cJSON *node, const char *name,
                   const char *wanted) {
    if (cJSON_IsNumber(node)) {
        READING_FAIL(reading, "\"%s\" is %g, but must be %s", name, node->valuedouble, wanted);
        return;
    }
    const char *string = json_string(node);
    char *shown = string ? redact_error(string) : NULL;
    const char *kind = cJSON_IsBool(node)     ? "true or false"
                       : cJSON_IsObject(node) ? "an object"
                                              : "a list";
    READING_FAIL(reading,
                 shown ? "\"%s\" is \"%.40s\", but must be %s" : "\"%s\" is %s, but must be %s",
                 name, shown ? shown : kind, wanted);
    free(shown);
}

static double checked_number(struct reading *reading, const cJSON *node, const char *name,
                             enum column like) {
    if (means_no_value(node)) {
        return NAN;
    }
    double number = cJSON_IsNumber(node) ? node->valuedouble : json_number(node);
    const char *objection = isnan(number) ? "a number" : column_objection(like, number);
    if (objection) {
        refuse(reading, node, name, objection);
    }
    return objection ? NAN : number;
}

double reading_number(struct reading *reading, const cJSON *object, const char *path) {
    const cJSON *node = json_at(object, path);
    return checked_number(reading, node, node && !strchr(path, '/') ? name_of(node, path) : path,
                          RUN_DURATION_S);
}

double *reading_numbers(struct reading *reading, const cJSON *array, size_t *count) {
    const struct numbers *lifted = json_lifted(array);
    const char *name = array ? name_of(array, "a list") : "";
    if (array && !(lifted ? !lifted->rows : cJSON_IsArray(array))) {
        refuse(reading, array, name, "a list of numbers");
        array = NULL;
    }
    *count = !array ? 0 : lifted ? lifted->count : (size_t)cJSON_GetArraySize(array);
    double *numbers = mem_zeroed(*count, sizeof(double));
    const cJSON *item = array && !lifted ? array->child : NULL;
    for (size_t i = 0; i < *count; i++) {
        cJSON number = {.type = cJSON_Number, .valuedouble = lifted ? lifted->values[i] : 0};
        numbers[i] = isnan(number.valuedouble)
                         ? NAN
                         : checked_number(reading, item ? item : &number, name, RUN_DURATION_S);
        item = item ? item->next : NULL;
    }
    return numbers;
}

const double *reading_borrow_numbers(struct reading *reading, const cJSON *array, size_t *count,
                                     double **copy) {
    const struct numbers *lifted = json_lifted(array);
    bool plain = lifted && !lifted->rows;
    for (size_t i = 0; plain && i < lifted->count; i++) {
        plain = isnan(lifted->values[i]) || !column_objection(RUN_DURATION_S, lifted->values[i]);
    }
    *count = plain ? lifted->count : 0;
    *copy = plain || !array ? NULL : reading_numbers(reading, array, count);
    return plain ? lifted->values : *copy;
}

static void map_text(struct reading *reading, struct run *run, const cJSON *node,
                     enum column column) {
    struct text digits = {0};
    if (cJSON_IsNumber(node) && !json_text(node)) {
        json_write(&digits, node, 0);
    } else if (!json_is(node, cJSON_String | cJSON_Number)) {
        refuse(reading, node, name_of(node, columns[column].name), "text");
    }
    const char *text = digits.data ? digits.data : json_text(node);
    char *safe = text && strstr(text, "://") ? redact_secrets(text) : NULL;
    run_set_text(run, column, safe ? safe : text);
    free(safe);
    text_free(&digits);
}

static void map_field(struct reading *reading, struct run *run, const cJSON *object,
                      const struct field_map *field) {
    const cJSON *node = json_at(object, field->path);
    if (!node || run_knows(run, field->column)) {
        return;
    }
    *LIST_PUSH(&reading->used) = node;
    enum column_type type = columns[field->column].type;
    if (type == TYPE_TEXT) {
        map_text(reading, run, node, field->column);
    } else if (type == TYPE_FLAG) {
        run_set(run, field->column, json_flag(node));
    } else {
        const char *name = strchr(field->path, '|') ? name_of(node, field->path) : field->path;
        double scale = field->scale != 0 ? field->scale : 1;
        double number = checked_number(reading, node, name, field->column) * scale;
        run_set(run, field->column, number);
        if (run_restates(run)) {
            run_note_figure(run, columns[field->column].name, number, figure_step(node) * scale);
        }
    }
}

void reading_map(struct reading *reading, struct run *run, const cJSON *object,
                 const struct field_map *fields) {
    for (; fields->path; fields++) {
        map_field(reading, run, object, fields);
    }
}

void reading_latency(struct reading *reading, struct run *run, const cJSON *object,
                     struct statistic_names names, enum column mean, double to_ms) {
    const char *name = names.names;
    size_t before = strlen(names.before);
    size_t after = strlen(names.after);
    char path[160];
    for (enum column i = 0; i < (enum column)STAT_COUNT; i++) {
        size_t length = (size_t)(strchrnul(name, ',') - name);
        if (before + length + after < sizeof path) {
            memcpy(mempcpy(mempcpy(path, names.before, before), name, length), names.after,
                   after + 1);
            map_field(reading, run, object, &(struct field_map){path, mean + i, to_ms});
        }
        name += length + (name[length] == ',');
    }
}

bool reading_has_used(const struct reading *reading, const cJSON *node) {
    for (size_t i = 0; i < reading->used.count; i++) {
        if (reading->used.items[i] == node) {
            return true;
        }
    }
    return false;
}

void reading_extras(struct reading *reading, struct run *run, const cJSON *object,
                    const char *prefix, int depth) {
    enum { MOST_EXTRAS = 2000 };
    size_t count = 0;
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL;
         item && count++ < MOST_EXTRAS; item = item->next) {
        bool nested = cJSON_IsObject(item) && depth > 0;
        double number = json_number(item);
        if (!(nested || cJSON_IsBool(item) || !isnan(number)) || reading_has_used(reading, item) ||
            redact_is_private(item->string)) {
            continue;
        }
        char *longer = *prefix || nested
                           ? text_format("%s%s%s", prefix, item->string, nested ? "." : "")
                           : NULL;
        const char *key = longer ? longer : item->string;
        if (nested) {
            reading_extras(reading, run, item, key, depth - 1);
        } else {
            json_put(run->extra, key,
                     isnan(number) ? cJSON_CreateBool(cJSON_IsTrue(item))
                                   : cJSON_CreateNumber(number));
        }
        free(longer);
    }
}

void run_keep_strings(struct run *run, const cJSON *object, const char *keys) {
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        if (json_string(item) && text_in(item->string, keys)) {
            char *safe = redact_secrets(item->valuestring);
            json_put(run->extra, item->string, cJSON_CreateString(safe));
            free(safe);
        }
    }
}

void run_variant(struct run *run, const char *key, const cJSON *value, const char *defaults) {
    struct text text = {0};
    double number = cJSON_IsBool(value) ? (double)cJSON_IsTrue(value) : json_number(value);
    if (text_in(json_string(value), "true false")) {
        number = json_flag(value);
    }
    if (!isnan(number)) {
        text_add_number(&text, number);
    } else if (json_string(value)) {
        char *copy = mem_strdup(json_string(value));
        text_add(&text, text_trim(copy));
        free(copy);
    }
    if (!text_in(text.data, defaults)) {
        bool none_is_default = !*defaults || text_in("0", defaults);
        (none_is_default ? evidence_variant : evidence_setting)(&run->evidence, run->rank, key,
                                                                text.data);
    }
    text_free(&text);
}

void run_variant_unknown(struct run *run, const char *key, const cJSON *value,
                         const char *defaults) {
    static struct pattern plain = {.source = "^([a-z_-]{1,24}|[0-9.,;:|]{1,60})$"};
    /* A column's name can't be a key of variant. */
    char *name = text_format("%s%s", column_find(key) == COLUMN_COUNT ? "" : "client_", key);
    if (!value || (!value->child &&
                   (!json_string(value) || pattern_find(&plain, value->valuestring, NULL)))) {
        run_variant(run, name, value, defaults);
    } else {
        struct text text = {0};
        json_write(&text, value, 0);
        char *digest = redact_digest(text.data);
        evidence_variant(&run->evidence, run->rank, name, digest);
        free(digest);
        text_free(&text);
    }
    free(name);
}

void run_variant_as_written(struct run *run, const char *key, const cJSON *value) {
    const char *text = json_text(value);
    /* A table's column of whole numbers gets ".0" from pandas as soon as one cell is empty. */
    if (!text || isnan(json_number(value)) ||
        (cJSON_IsNumber(value) && text_ends_with(text, ".0"))) {
        run_variant(run, key, value, "");
        return;
    }
    char *copy = mem_strdup(text);
    evidence_variant(&run->evidence, run->rank, key, text_trim(copy));
    free(copy);
}

static bool lost_bytes(const struct run *run) {
    bool lost = false;
    for (enum column column = 0; column < COLUMN_COUNT && !lost; column++) {
        const char *text = run_text(run, column);
        lost = text && column != RUN_ERROR && strstr(text, "\uFFFD");
    }
    for (size_t i = 0; i < run->evidence.count && !lost; i++) {
        const struct claim *claim = &run->evidence.items[i];
        lost = strstr(claim->key, "\uFFFD") ||
               (claim->value.text && strstr(claim->value.text, "\uFFFD"));
    }
    return lost;
}

void reading_note_encoding(struct reading *reading, long foreign_line) {
    bool lost = foreign_line > 0;
    for (size_t i = 0; i < reading->runs.count && !lost; i++) {
        lost = lost_bytes(reading->runs.items[i]);
    }
    if (lost) {
        char *place = foreign_line ? text_format(", first in line %ld", foreign_line) : NULL;
        strings_adopt(&reading->notes,
                      text_format("has bytes that are not UTF-8%s, so names and units that hold "
                                  "them are garbled; save it as UTF-8",
                                  place ? place : ""));
        free(place);
    }
}

void run_set_in_step(struct run *run, double ttft, double tpot, double e2e) {
    for (enum column i = 0; i <= (enum column)STAT_MEDIAN; i++) {
        run_set(run, RUN_MEAN_TTFT_MS + i, ttft * 1000);
        run_set(run, RUN_MEAN_TPOT_MS + i, tpot * 1000);
        run_set(run, RUN_MEAN_E2E_MS + i, e2e * 1000);
    }
}

void run_set_totals(struct run *run, double requests, double mean_input, double mean_output) {
    const double totals[] = {round(requests * mean_input), round(requests * mean_output)};
    for (enum column i = 0; i < COUNT(totals); i++) {
        enum column column = RUN_TOTAL_INPUT_TOKENS + i;
        run_default(run, column, column_objection(column, totals[i]) ? NAN : totals[i]);
    }
}

void run_drop_absent_output(struct run *run) {
    if (run_number(run, RUN_TOTAL_OUTPUT_TOKENS) == 0 && run_number(run, RUN_COMPLETED) > 0) {
        run_clear(run, RUN_TOTAL_OUTPUT_TOKENS);
        run_clear(run, RUN_OUTPUT_THROUGHPUT);
        for (enum column mean = RUN_MEAN_TTFT_MS; mean < RUN_MEAN_E2E_MS; mean += STAT_COUNT) {
            if (run_number(run, mean) == 0) {
                run_clear_latency(run, mean);
            }
        }
        for (size_t i = 0; i < run->requests.count; i++) {
            run->requests.items[i].output_tokens = NAN;
        }
    }
}

void run_doubt(struct run *run, const char *reason) {
    json_put(run->extra, "doubtful_figure", cJSON_CreateString(reason));
}

void run_drop_latency(struct run *run, enum column mean, const char *reason) {
    run_clear_latency(run, mean);
    run_doubt(run, reason);
}

double reading_date(struct reading *reading, struct run *run, const cJSON *node) {
    struct timestamp time = {NAN, true};
    enum date_order order = DATE_ORDER_UNKNOWN;
    double number = json_number(node);
    if (number > 1e9 && number < 4e12) {
        time.seconds = number < 1e12 ? number : number / 1000;
    } else if (json_string(node) &&
               timestamp_parse(node->valuestring, &order, &time) != TIMESTAMP_VALID &&
               reading->notes.count < 3) {
        strings_adopt(
            &reading->notes,
            text_format(
                "has the date \"%.40s\", which is ambiguous or unreadable and was left out; write it as YYYY-MM-DD",
                node->valuestring));
    }
    char text[TIMESTAMP_TEXT_SIZE];
    run_set_text(run, RUN_MEASURED_AT, timestamp_format(time, text));
    return time.seconds;
}
