#include "read/prometheus.h"

#include "base/mem.h"
#include "read/json.h"
#include "read/number.h"

#include <ctype.h>

static const char blanks[] = " \t\r";

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == ':') {
        length++;
    }
    return length;
}

/* From the opening quote to past the closing one; NULL if the line ends first. */
static const char *read_quoted(const char *at, struct text *value) {
    for (at++; *at != '"'; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        if (!*at || *at == '\n') {
            return NULL;
        }
        text_append(value, escaped && *at == 'n' ? "\n" : at, 1);
    }
    return at + 1;
}

/* Gives where the label ends; NULL if none starts at `at`. */
static const char *read_label(const char *at, cJSON *labels) {
    size_t length = name_length(at);
    const char *sign = at + length + strspn(at + length, blanks);
    const char *quote = length && *sign == '=' ? sign + 1 + strspn(sign + 1, blanks) : "";
    struct text value = {0};
    const char *end = *quote == '"' ? read_quoted(quote, &value) : NULL;
    if (end) {
        char *name = mem_strndup(at, length);
        cJSON_AddStringToObject(labels, name, text_string(&value));
        free(name);
    }
    text_free(&value);
    return end;
}

/* What follows a series' name; NULL if that is no value. */
static cJSON *read_series(const char *at) {
    cJSON *series = cJSON_CreateObject();
    cJSON *labels = cJSON_AddObjectToObject(series, "labels");
    at += strspn(at, blanks);
    if (*at == '{') {
        for (at++; at && *(at += strspn(at, ", \t")) != '}';) {
            at = read_label(at, labels);
        }
        at = at ? at + 1 + strspn(at + 1, blanks) : "";
    }
    char *word = mem_strndup(at, strcspn(at, " \t\r\n"));
    double value;
    if (number_parse(word, &value)) {
        cJSON_AddNumberToObject(series, "value", value);
    } else {
        cJSON_Delete(series);
        series = NULL;
    }
    free(word);
    return series;
}

cJSON *prometheus_parse(const char *text, bool (*wanted)(const char *name)) {
    cJSON *metrics = cJSON_CreateObject();
    for (const char *at = text; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\n")) {
        char *name = mem_strndup(at, name_length(at));
        cJSON *series = *name && wanted(name) ? read_series(at + strlen(name)) : NULL;
        if (series) {
            cJSON *list = cJSON_GetObjectItemCaseSensitive(metrics, name);
            cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(metrics, name), series);
        }
        free(name);
    }
    return metrics;
}
