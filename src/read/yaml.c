#include "read/yaml.h"

#include "base/mem.h"
#include "read/input.h"
#include "read/json.h"
#include "read/json_parser.h"

#include <string.h>
#include <yaml.h>

/* The last two count what aliases expand to, which is how a small file becomes a bomb. */
enum { MOST_FILE_BYTES = 4 << 20, MOST_KEYS = 5000, MOST_NODES = 200000, MOST_TEXT = 32 << 20 };

struct loader {
    yaml_parser_t parser;
    yaml_event_t event;
    cJSON *anchors;
    size_t nodes;
    size_t text;
    size_t anchor_count;
    bool refuses_foreign; /* the file has bytes that are not UTF-8, which only a comment may hold */
    struct error *error;
};

long yaml_line(const cJSON *node) {
    return node ? node->valueint : 0; /* unused otherwise, since no node is a number */
}

static long event_line(const struct loader *loader) {
    return (long)loader->event.start_mark.line + 1;
}

static bool advance(struct loader *loader) {
    yaml_event_delete(&loader->event);
    const yaml_parser_t *parser = &loader->parser;
    return yaml_parser_parse(&loader->parser, &loader->event) ||
           FAIL_AT(loader->error, (long)parser->problem_mark.line + 1, "not valid YAML: %s",
                   parser->problem ? parser->problem : "out of memory");
}

static bool within_limits(struct loader *loader, int depth) {
    if (depth > JSON_MOST_DEPTH) {
        return FAIL_AT(loader->error, event_line(loader),
                       "nested deeper than the limit of %d levels", JSON_MOST_DEPTH);
    }
    return (++loader->nodes <= MOST_NODES && loader->text <= MOST_TEXT) ||
           FAIL_AT(loader->error, event_line(loader),
                   "with its aliases expanded, it passes the limit of %d values or %d MiB",
                   MOST_NODES, MOST_TEXT >> 20);
}

static bool may_copy(struct loader *loader, const cJSON *node, int depth) {
    loader->text += (node->string ? strlen(node->string) : 0) +
                    (node->valuestring ? strlen(node->valuestring) : 0);
    bool ok = within_limits(loader, depth);
    for (const cJSON *item = node->child; ok && item; item = item->next) {
        ok = may_copy(loader, item, depth + 1);
    }
    return ok;
}

static cJSON *copy(struct loader *loader, const cJSON *node, int depth) {
    return may_copy(loader, node, depth) ? cJSON_Duplicate(node, true) : NULL;
}

static cJSON *load_scalar(const yaml_event_t *event) {
    const char *value = (const char *)event->data.scalar.value;
    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        if (!*value || text_in(value, "~ null")) {
            return cJSON_CreateNull();
        }
        if (text_in(value, "true false")) {
            return cJSON_CreateBool(text_in(value, "true"));
        }
    }
    return cJSON_CreateString(value);
}

static void merge_missing(cJSON *map, const cJSON *from) {
    for (const cJSON *item = from->child; item; item = item->next) {
        if (cJSON_IsArray(from)) {
            merge_missing(map, item);
        } else if (!json_has(map, item->string)) {
            json_put(map, item->string, cJSON_Duplicate(item, true));
        }
    }
}

static bool has_foreign_bytes(struct loader *loader) {
    bool found =
        loader->refuses_foreign && strstr((const char *)loader->event.data.scalar.value, "\uFFFD");
    if (found) {
        error_set(loader->error, event_line(loader),
                  "has bytes that are not UTF-8; save it as UTF-8");
    }
    return found;
}

static cJSON *load_node(struct loader *loader, int depth);

static bool load_member(struct loader *loader, cJSON *map, int depth) {
    if (loader->event.type != YAML_SCALAR_EVENT) {
        return FAIL_AT(loader->error, event_line(loader), "a key must be plain text");
    }
    if (has_foreign_bytes(loader)) {
        return false;
    }
    long line = event_line(loader);
    char *key = mem_strdup((const char *)loader->event.data.scalar.value);
    cJSON *value = advance(loader) ? load_node(loader, depth) : NULL;
    if (value && text_equal(key, "<<")) {
        merge_missing(map, value);
        cJSON_Delete(value);
    } else if (value) {
        value->valueint = (int)line;
        json_put(map, key, value);
    }
    free(key);
    return value && (cJSON_GetArraySize(map) <= MOST_KEYS ||
                     FAIL_AT(loader->error, line, "a map has over %d keys", MOST_KEYS));
}

static cJSON *load_collection(struct loader *loader, int depth) {
    bool is_map = loader->event.type == YAML_MAPPING_START_EVENT;
    yaml_event_type_t last = is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    cJSON *collection = is_map ? cJSON_CreateObject() : cJSON_CreateArray();
    bool ok;
    while ((ok = advance(loader)) && loader->event.type != last) {
        if (!(ok = is_map ? load_member(loader, collection, depth + 1)
                          : cJSON_AddItemToArray(collection, load_node(loader, depth + 1)))) {
            break;
        }
    }
    if (!ok) {
        cJSON_Delete(collection);
    }
    return ok ? collection : NULL;
}

/* The node that begins at the current event. */
static cJSON *load_node(struct loader *loader, int depth) {
    const yaml_event_t *event = &loader->event;
    long line = event_line(loader);
    if (!within_limits(loader, depth)) {
        return NULL;
    }
    if (event->type == YAML_ALIAS_EVENT) {
        const char *name = (const char *)event->data.alias.anchor;
        const cJSON *anchored = cJSON_GetObjectItemCaseSensitive(loader->anchors, name);
        if (!anchored) {
            error_set(loader->error, line, "the alias *%s has no anchor", name);
        }
        return anchored ? copy(loader, anchored, depth) : NULL;
    }
    bool scalar = event->type == YAML_SCALAR_EVENT;
    if (scalar && has_foreign_bytes(loader)) {
        return NULL;
    }
    char *anchor = mem_strdup(
        (const char *)(scalar ? event->data.scalar.anchor : event->data.mapping_start.anchor));
    cJSON *node = scalar ? load_scalar(event) : load_collection(loader, depth);
    if (node) {
        node->valueint = (int)line;
    }
    if (node && anchor) {
        bool has_room =
            ++loader->anchor_count <= MOST_KEYS ||
            FAIL_AT(loader->error, line, "has more than the limit of %d anchors", MOST_KEYS);
        cJSON *kept = has_room ? copy(loader, node, depth) : NULL;
        if (kept) {
            json_put(loader->anchors, anchor, kept);
        } else {
            cJSON_Delete(node);
            node = NULL;
        }
    }
    free(anchor);
    return node;
}

/* The line of the next document that holds anything, or 0. */
static long next_document(struct loader *loader) {
    struct error *error = loader->error;
    struct error fault = {0};
    loader->error = &fault;
    const yaml_event_t *event = &loader->event;
    while (advance(loader) &&
           (event->type == YAML_DOCUMENT_END_EVENT || event->type == YAML_DOCUMENT_START_EVENT ||
            (event->type == YAML_SCALAR_EVENT && !event->data.scalar.length))) {
    }
    loader->error = error;
    return error_is_set(&fault)                   ? fault.line
           : event->type == YAML_STREAM_END_EVENT ? 0
                                                  : event_line(loader);
}

cJSON *yaml_load(const char *path, struct error *error) {
    char *raw = input_read_all(path, MOST_FILE_BYTES, error);
    if (!raw) {
        return NULL;
    }
    struct text text = {0};
    text_add_utf8(&text, raw); /* a comment saved as Latin-1 shouldn't cost the file */
    struct loader loader = {.anchors = cJSON_CreateObject(),
                            .error = error,
                            .refuses_foreign = text.length != strlen(raw)};
    free(raw);
    mem_check(yaml_parser_initialize(&loader.parser) ? &loader : NULL);
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)text.data, text.length);
    bool ok;
    do {
        ok = advance(&loader);
    } while (ok && (loader.event.type == YAML_STREAM_START_EVENT ||
                    loader.event.type == YAML_DOCUMENT_START_EVENT));
    cJSON *root = NULL;
    if (ok) {
        root =
            loader.event.type == YAML_STREAM_END_EVENT ? cJSON_CreateNull() : load_node(&loader, 0);
    }
    long more = root && loader.event.type != YAML_STREAM_END_EVENT ? next_document(&loader) : 0;
    if (more) {
        error_set(error, more,
                  "a second document starts here; remove the \"---\" to make them one");
        cJSON_Delete(root);
        root = NULL;
    }
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    cJSON_Delete(loader.anchors);
    text_free(&text);
    return root;
}
