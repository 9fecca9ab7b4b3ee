#include "report/page/fill.h"

#include "base/embedded.h"
#include "base/mem.h"
#include "read/json.h"
#include "report/page/markup.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct scope {
    const cJSON *item;
    const struct scope *outer;
};

struct tag {
    char sign; /* what stands before the name; else a letter or a dot */
    char name[64];
    const char *end;
};

static const cJSON *look_up(const struct scope *scope, const char *name) {
    if (text_equal(name, ".")) {
        return scope->item;
    }
    while (scope && !json_has(scope->item, name)) {
        scope = scope->outer;
    }
    return scope ? json_get(scope->item, name) : NULL;
}

static struct tag read_tag(const char *at) {
    struct tag tag = {.sign = at[2], .end = strstr(at, "}}") + 2};
    const char *name = at + 2 + (strchr("#^/>&!", tag.sign) != NULL);
    snprintf(tag.name, sizeof tag.name, "%.*s", (int)(tag.end - 2 - name), name);
    tag.end += strchr("#^/>!", tag.sign) && *tag.end == '\n' && (at[-1] == '\n' || tag.sign == '>');
    return tag;
}

static const char *fill(struct text *out, const char *at, const struct scope *scope);

/* Returns where the section ends. */
static const char *fill_section(struct text *out, struct tag tag, const struct scope *scope) {
    const cJSON *value = look_up(scope, tag.name);
    bool is_there = cJSON_IsArray(value)
                        ? value->child != NULL
                        : cJSON_IsObject(value) || cJSON_IsTrue(value) || json_string(value);
    if (!out || is_there != (tag.sign == '#')) {
        return fill(NULL, tag.end, scope);
    }
    if (!is_there || !cJSON_IsArray(value)) {
        return fill(out, tag.end, &(struct scope){value, scope});
    }
    const char *end = NULL;
    for (const cJSON *item = value->child; item; item = item->next) {
        end = fill(out, tag.end, &(struct scope){item, scope});
    }
    return end;
}

/* Goes up to the end of the current section, and returns that. Without `out` it only skips. */
static const char *fill(struct text *out, const char *at, const struct scope *scope) {
    for (const char *next; (next = strstr(at, "{{"));) {
        struct tag tag = read_tag(next);
        if (out) {
            text_append(out, at, (size_t)(next - at));
        }
        at = tag.end;
        if (tag.sign == '/') {
            return at;
        }
        if (tag.sign == '#' || tag.sign == '^') {
            at = fill_section(out, tag, scope);
        } else if (out && tag.sign == '>') {
            char *file = text_format("\n%s", embedded_text("web/%s", tag.name));
            fill(out, file + 1, scope);
            free(file);
        } else if (out && tag.sign != '!' && json_string(look_up(scope, tag.name))) {
            (tag.sign == '&' ? text_add : html_text)(out, look_up(scope, tag.name)->valuestring);
        }
    }
    if (out) {
        text_add(out, at);
    }
    return at + strlen(at);
}

void fill_template(struct text *out, const char *file, const cJSON *values) {
    char *tag = text_format("\n{{>%s}}", file);
    fill(out, tag + 1, &(struct scope){values, NULL});
    free(tag);
}

static cJSON *attach(cJSON *parent, const char *name, cJSON *value) {
    if (name) {
        json_put(parent, name, value);
    } else if (parent) {
        cJSON_AddItemToArray(parent, value);
    }
    return value;
}

cJSON *fill_object(cJSON *parent, const char *name) {
    cJSON *object = attach(parent, name, cJSON_CreateObject());
    fill_list(object, "notes");
    return object;
}

cJSON *fill_list(cJSON *parent, const char *name) {
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, name);
    return list ? list : attach(parent, name, cJSON_CreateArray());
}

void fill_text(cJSON *parent, const char *name, const char *text) {
    attach(parent, name, cJSON_CreateString(text ? text : ""));
}

void fill_format(cJSON *parent, const char *name, const char *format, ...) {
    char words[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    fill_text(parent, name, words);
}

void fill_flag(cJSON *parent, const char *name, bool flag) {
    attach(parent, name, cJSON_CreateBool(flag));
}

void fill_take(cJSON *parent, const char *name, struct text *text) {
    fill_text(parent, name, text->data);
    text_free(text);
}

cJSON *fill_foldable(cJSON *parent, size_t index, size_t open) {
    const char *name = index < open ? "open" : "folded";
    if (!index) {
        fill_flag(parent, "folded", false);
    }
    cJSON *part = index == 0 || index == open ? fill_object(parent, name)
                                              : cJSON_GetObjectItemCaseSensitive(parent, name);
    fill_format(part, "count", "%zu", index < open ? index + 1 : index + 1 - open);
    return fill_object(fill_list(part, "items"), NULL);
}
