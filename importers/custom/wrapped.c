/* A known record inside the user's own JSON. The wrapper's short values become labels where they
 * name a column, and else go into `extra`. They also keep apart records that nothing else does. */
#include "base/redact.h"
#include "importers/custom/custom.h"

enum { MOST_DEPTH = 12, MOST_VALUES = 200, LONGEST_VALUE = 80 };

struct unwrapping {
    struct reading *reading;
    const struct importer *(*find)(const cJSON *record);
    const struct importer *first;
};

static void put_label(struct run *run, const struct meaning *meaning, const cJSON *value) {
    enum column column = (enum column)meaning->sense;
    if (!sense_is_label(meaning->sense) || meaning->is_open || run_knows(run, column) ||
        column == RUN_MEASURED_AT ||
        (column == RUN_BATCH_SIZE &&
         text_starts_with(run_text(run, RUN_TOOL), "llama"))) { /* there, n_batch */
        return;
    }
    if (columns[column].type == TYPE_TEXT) {
        char *safe = json_string(value) ? redact_secrets(value->valuestring) : NULL;
        run_set_text(run, column, safe);
        free(safe);
    } else if (!column_objection(column, json_number(value))) {
        run_set(run, column, json_number(value));
    }
}

static void add_surrounding(struct run *run, const char *key, const char *text) {
    if (run->surroundings.count < MOST_SURROUNDINGS) {
        strings_adopt(&run->surroundings,
                      *key ? text_format("%s:%s", key, text) : mem_strdup(text));
    }
}

/* Of two values for one label, the inner wins, since it comes first. */
static void put_value(struct run *run, const char *name, const struct meaning *meaning,
                      const cJSON *value) {
    struct text text = {0};
    json_write(&text, value, 0);
    char *safe =
        text.length > LONGEST_VALUE
            ? NULL
            : redact_setting(value->string, json_string(value) ? value->valuestring : text.data);
    if (meaning->sense != AS_GPUS ||
        !name_counts_spare_gpus(name, json_number(value), !isnan(run_number(run, RUN_TP)))) {
        put_label(run, meaning, value);
    }
    if (safe && !json_has(run->extra, name)) {
        json_put(run->extra, name,
                 json_string(value) ? cJSON_CreateString(safe) : cJSON_Duplicate(value, false));
    }
    bool is_remark = (meaning->sense == AS_REMARK || meaning->sense == AS_MEASURE) &&
                     json_string(value) && !strpbrk(value->valuestring, "0123456789");
    if (safe && (meaning->sense == AS_SETTING || meaning->sense == AS_UNKNOWN || is_remark ||
                 (sense_has(meaning->sense, LABELLED) && meaning->sense != AS_SEED))) {
        add_surrounding(run, value->string, text_equal(safe, "\"\"") ? "none" : safe);
    }
    free(safe);
    text_free(&text);
}

/* `holders` are its members that held records. Other objects in it are settings. */
static void lend_values(struct reading *reading, size_t first, const cJSON *wrapper,
                        const char *prefix, const struct strings *holders) {
    size_t count = 0;
    for (const cJSON *item = wrapper->child; item && count++ < MOST_VALUES; item = item->next) {
        char *name = text_format("%s%s%s", prefix, item->string, cJSON_IsObject(item) ? "." : "");
        if (cJSON_IsObject(item) && holders && !strings_contain(holders, item->string) &&
            !redact_is_private(item->string)) {
            lend_values(reading, first, item, name, NULL);
        } else if (json_is(item, cJSON_Number | cJSON_String | cJSON_True | cJSON_False)) {
            struct meaning meaning = meaning_of(name);
            for (size_t i = first; i < reading->runs.count; i++) {
                put_value(reading->runs.items[i], name, &meaning, item);
            }
        }
        free(name);
    }
}

static void descend(struct unwrapping *work, const cJSON *node, size_t depth) {
    struct reading *reading = work->reading;
    const struct importer *importer = depth ? work->find(node) : NULL;
    if (importer) {
        reading_record(reading, node, importer->read);
        work->first = work->first ? work->first : importer;
        return;
    }
    size_t first = reading->runs.count;
    struct strings holders = {0};
    for (const cJSON *item = node->child; item && depth < MOST_DEPTH; item = item->next) {
        size_t before = reading->runs.count;
        if (item->child) {
            descend(work, item, depth + 1);
        }
        if (item->string && reading->runs.count > before) {
            strings_add(&holders, item->string);
        }
        for (size_t i = before; item->string && i < reading->runs.count; i++) {
            add_surrounding(reading->runs.items[i], "",
                            meaning_of(item->string).sense == AS_REPEAT ? "" : item->string);
        }
    }
    if (holders.count) {
        lend_values(reading, first, node, "", &holders);
    }
    strings_free(&holders);
}

const struct importer *custom_unwrap(struct reading *reading, const cJSON *record,
                                     const struct importer *(*find)(const cJSON *record)) {
    struct unwrapping work = {reading, find, NULL};
    size_t first = reading->runs.count;
    reading->is_wrapped = true;
    descend(&work, record, 0);
    reading->is_wrapped = false;
    for (size_t i = first; i < reading->runs.count; i++) { /* they were added from the inside */
        struct strings *list = &reading->runs.items[i]->surroundings;
        for (size_t j = 0; j < list->count / 2; j++) {
            char *outer = list->items[list->count - 1 - j];
            list->items[list->count - 1 - j] = list->items[j];
            list->items[j] = outer;
        }
    }
    return work.first;
}
