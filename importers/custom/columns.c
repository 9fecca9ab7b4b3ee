/* JSON that holds a table column by column, as pandas and numpy write it. */
#include "importers/custom/steps.h"

/* How many plain values it has, as a list or under the keys "0", "1" and so on; else 0. */
static int column_length(const cJSON *node) {
    if (node->child && node->child->string && !text_equal(node->child->string, "0")) {
        return 0;
    }
    int length = 0;
    for (const cJSON *item = node->child; item; item = item->next, length++) {
        if (item->child || (item->string && item->string[strspn(item->string, "0123456789")])) {
            return 0;
        }
    }
    return length;
}

/* to_json(orient="split") */
static void add_split_rows(cJSON *rows, const cJSON *names, const cJSON *data) {
    for (const cJSON *values = data->child; values; values = values->next) {
        cJSON *row = cJSON_CreateObject();
        const cJSON *name = names->child;
        for (const cJSON *value = values->child; value && name; value = value->next) {
            cJSON_AddItemToObject(row, json_string(name) ? name->valuestring : "",
                                  cJSON_Duplicate(value, false));
            name = name->next;
        }
        cJSON_AddItemToArray(rows, row);
    }
}

static void add_column(cJSON *rows, const cJSON *column) {
    cJSON *row = rows->child;
    for (const cJSON *value = column->child; value; value = value->next, row = row->next) {
        if (!row) {
            cJSON_AddItemToArray(rows, row = cJSON_CreateObject());
        }
        cJSON_AddItemToObject(row, column->string, cJSON_Duplicate(value, false));
    }
}

/* The length that a result's column shares with another; 0 without one, and beside a summary. */
static int shared_length(const cJSON *object) {
    size_t lists = 0;
    for (const cJSON *item = object->child; item; item = item->next) {
        lists += column_length(item) > 0;
    }
    int length = 0;
    for (const cJSON *item = lists > 1 ? object->child : NULL; item; item = item->next) {
        struct meaning meaning = meaning_of(item->string);
        if (meaning_is_result(&meaning) && sense_mean(meaning.sense) != AS_MEAN_ITL_MS) {
            if (!column_length(item)) {
                return 0;
            }
            length = length ? length : column_length(item);
        }
    }
    lists = 0;
    for (const cJSON *item = length ? object->child : NULL; item; item = item->next) {
        lists += column_length(item) == length;
    }
    return lists > 1 ? length : 0;
}

cJSON *json_by_rows(const cJSON *object) {
    const cJSON *names = json_get(object, "columns");
    const cJSON *data = json_get(object, "data");
    bool is_split = cJSON_IsArray(names) && cJSON_IsArray(data) && cJSON_IsArray(data->child);
    int length = is_split ? 0 : shared_length(object);
    if (!is_split && !length) {
        return NULL;
    }
    cJSON *turned = cJSON_CreateObject();
    cJSON *rows = cJSON_CreateArray();
    if (is_split) {
        add_split_rows(rows, names, data);
    }
    for (const cJSON *item = object->child; item; item = item->next) {
        if (length && column_length(item) == length) {
            add_column(rows, item);
        } else if (!json_is(item, cJSON_Array | cJSON_Raw)) {
            cJSON_AddItemToObject(turned, item->string, cJSON_Duplicate(item, true));
        }
    }
    cJSON_AddItemToObject(turned, "rows", rows);
    return turned;
}
