#include "read/json.h"

#include "base/mem.h"
#include "read/json_parser.h"
#include "read/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

static const cJSON *member(const cJSON *object, const char *key, size_t length) {
    if (!json_is(object, cJSON_Object)) {
        return NULL;
    }
    if (object->type == JSON_PARSED_OBJECT) {
        return json_parsed_member(object, key, length);
    }
    const cJSON *found = NULL;
    for (const cJSON *item = object->child; item; item = item->next) {
        if (item->string[0] == key[0] && (length < 2 || item->string[1] == key[1]) &&
            strncmp(item->string, key, length) == 0 && !item->string[length]) {
            found = item;
        }
    }
    return found;
}

const cJSON *json_get(const cJSON *object, const char *key) {
    const cJSON *found = member(object, key, strlen(key));
    return json_is(found, cJSON_NULL) ? NULL : found;
}

bool json_has(const cJSON *object, const char *key) {
    return member(object, key, strlen(key)) != NULL;
}

const cJSON *json_at(const cJSON *node, const char *paths) {
    const cJSON *at = node;
    for (;;) {
        size_t length = strcspn(paths, "/|");
        at = json_is(at, cJSON_Array) && isdigit((unsigned char)*paths)
                 ? cJSON_GetArrayItem(at, (int)strtol(paths, NULL, 10))
                 : member(at, paths, length);
        paths += length;
        if (*paths != '/') {
            if (at && !json_is(at, cJSON_NULL)) {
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
    if (json_is(node, cJSON_Number)) {
        number = node->valuedouble;
    } else if (json_is(node, cJSON_String)) {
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
    return json_is(node, cJSON_String) && node->valuestring[0] ? node->valuestring : NULL;
}

const char *json_text(const cJSON *node) {
    return json_is(node, cJSON_Number) ? node->valuestring : json_string(node);
}

double json_flag(const cJSON *node) {
    if (json_is(node, cJSON_True) || text_in(json_string(node), "true on yes")) {
        return 1;
    }
    if (json_is(node, cJSON_False) || text_in(json_string(node), "false off no")) {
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
    size_t plain = 0;
    while (string[plain] >= ' ' && string[plain] <= '~' && string[plain] != '"' &&
           string[plain] != '\\') {
        plain++;
    }
    text_add_char(out, '"');
    text_append(out, string, plain);
    string += plain;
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
    bool object = json_is(node, cJSON_Object);
    if (object || json_is(node, cJSON_Array)) {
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
    } else if (json_is(node, cJSON_String)) {
        json_write_string(out, node->valuestring);
    } else if (json_is(node, cJSON_Number) && isfinite(node->valuedouble)) {
        text_add_number(out, node->valuedouble);
    } else if (json_is(node, cJSON_Raw)) {
        text_add(out, node->valuestring);
    } else {
        text_add(out, json_is(node, cJSON_True)    ? "true"
                      : json_is(node, cJSON_False) ? "false"
                                                   : "null");
    }
}

void json_write(struct text *out, const cJSON *node, int indent) {
    json_write_nested(out, node, indent, 0);
}
