#include "read/json.h"

#include "base/mem.h"
#include "read/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

static const cJSON *member(const cJSON *object, const char *key, size_t length) {
    const cJSON *found = NULL;
    for (const cJSON *item = object && cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next) {
        if (item->string[0] == key[0] && strncmp(item->string, key, length) == 0 &&
            !item->string[length]) {
            found = item;
        }
    }
    return found;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    const cJSON *found = member(object, key, strlen(key));
    return cJSON_IsNull(found) ? NULL : found;
}

bool json_has(const cJSON *object, const char *key) {
    return member(object, key, strlen(key)) != NULL;
}

const cJSON *json_at(const cJSON *node, const char *paths) {
    const cJSON *at = node;
    for (;;) {
        size_t length = strcspn(paths, "/|");
        at = cJSON_IsArray(at) && isdigit((unsigned char)*paths)
                 ? cJSON_GetArrayItem(at, (int)strtol(paths, NULL, 10))
                 : member(at, paths, length);
        paths += length;
        if (*paths != '/') {
            if (at && !cJSON_IsNull(at)) {
                return at;
            }
            if (!*paths) {
                return NULL;
            }
            at = node;
        }
        paths++;
    }
}

double json_number(const cJSON *node) {
    double number = NAN;
    if (node && cJSON_IsNumber(node)) {
        number = node->valuedouble;
    } else if (node && cJSON_IsString(node)) {
        number_parse(node->valuestring, &number);
    }
    return isfinite(number) ? number : NAN;
}

bool json_int64(const cJSON *node, int64_t *integer) {
    const char *digits = json_string(node);
    if (digits) {
        char *end;
        errno = 0;
        *integer = strtoll(digits, &end, 10);
        if (!*end) {
            return errno == 0;
        }
    }
    double number = json_number(node);
    *integer = fabs(number) < 9e18 ? (int64_t)number : 0;
    return fabs(number) < 9e18;
}

const char *json_string(const cJSON *node) {
    return node && cJSON_IsString(node) && node->valuestring[0] ? node->valuestring : NULL;
}

double json_flag(const cJSON *node) {
    if (cJSON_IsTrue(node) || text_in(json_string(node), "true on yes")) {
        return 1;
    }
    if (cJSON_IsFalse(node) || text_in(json_string(node), "false off no")) {
        return 0;
    }
    double number = json_number(node);
    return isnan(number) ? NAN : (double)(number != 0);
}

void json_put(cJSON *object, const char *key, cJSON *value) {
    if (!cJSON_ReplaceItemInObjectCaseSensitive(object, key, value)) {
        mem_check(cJSON_AddItemToObject(object, key, value) ? value : NULL);
    }
}

cJSON *json_make_number(double number) {
    return isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull();
}

void json_write_string(struct text *out, const char *string) {
    text_add_char(out, '"');
    for (size_t length; *string; string += length ? length : 1) {
        unsigned code;
        length = text_decode_utf8(string, &code);
        if (!length) {
            text_add(out, "\\ufffd");
        } else if (code == '"' || code == '\\') {
            text_append(out, (char[]){'\\', *string}, 2);
        } else if (code < ' ') {
            text_addf(out, "\\u%04x", code);
        } else {
            text_append(out, string, length);
        }
    }
    text_add_char(out, '"');
}

static void break_line(struct text *out, int indent, int depth) {
    if (indent) {
        text_addf(out, "\n%*s", indent * depth, "");
    }
}

void json_write_nested(struct text *out, const cJSON *node, int indent, int depth) {
    bool object = cJSON_IsObject(node);
    if (object || cJSON_IsArray(node)) {
        text_add_char(out, object ? '{' : '[');
        for (const cJSON *item = node->child; item; item = item->next) {
            break_line(out, indent, depth + 1);
            if (object) {
                json_write_string(out, item->string);
                text_add(out, indent ? ": " : ":");
            }
            json_write_nested(out, item, indent, depth + 1);
            if (item->next) {
                text_add_char(out, ',');
            } else {
                break_line(out, indent, depth);
            }
        }
        text_add_char(out, object ? '}' : ']');
    } else if (cJSON_IsString(node)) {
        json_write_string(out, node->valuestring);
    } else if (cJSON_IsNumber(node) && isfinite(node->valuedouble)) {
        text_add_number(out, node->valuedouble);
    } else if (cJSON_IsRaw(node)) {
        text_add(out, node->valuestring);
    } else {
        text_add(out, cJSON_IsTrue(node) ? "true" : cJSON_IsFalse(node) ? "false" : "null");
    }
}

void json_write(struct text *out, const cJSON *node, int indent) {
    json_write_nested(out, node, indent, 0);
}
