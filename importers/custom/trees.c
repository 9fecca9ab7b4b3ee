/* Sheets from JSON. An object's plain values, and those of the objects in it, make a row. Its
 * arrays and maps of results make rows of their own, which inherit its labels. */
#include "importers/custom/steps.h"
#include "importers/kit/catalog.h"

#include <search.h>
#include <stdio.h>

enum { FIRST_RECORDS = 16, MOST_DEPTH = 8, MOST_NAMES = 20000 };

struct name {
    char *text; /* first, so that it is found as a string */
    struct meaning meaning;
    bool shows_result;
};

struct walk {
    struct sheets *sheets;
    struct reading *reading;
    const struct mapping *mapping;
    void *names; /* each name is taken apart once */
    size_t name_count;
};

struct scope {
    const struct scope *outer;
    const cJSON *object;
    const char *name;   /* its key, if it is a member of a map of rows */
    const char *around; /* the path of what holds it */
    struct sheet *sheet;
    size_t row;
    size_t depth;
    struct {
        struct member {
            const struct name *name;
            const cJSON *node;
            double to_ms; /* of a member "unit" beside it */
        } * items;
        size_t count;
        size_t capacity;
    } values, inner;
};

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void free_name(void *name) {
    free(((struct name *)name)->text);
    free(name);
}

static const struct name *name_of(struct walk *walk, const char *prefix, const char *key) {
    static const struct name too_many = {
        "", {.sense = AS_REMARK, .wording.words = W_UNKNOWN}, false};
    char *text = *prefix ? text_format("%s.%s", prefix, key) : mem_strdup(key);
    struct name **known = tfind(&text, &walk->names, compare_names);
    if (known || walk->name_count >= MOST_NAMES) {
        free(text);
        return known ? *known : &too_many;
    }
    struct name *name = mem_zeroed(1, sizeof *name);
    *name = (struct name){text, meaning_of(text), false};
    name->shows_result = name_shows_result(text, &name->meaning);
    mem_check(tsearch(name, &walk->names, compare_names));
    walk->name_count++;
    return name;
}

static bool is_plain(const cJSON *node) {
    return json_is(node, cJSON_Number | cJSON_String | cJSON_True | cJSON_False);
}

/* Whether a result's name stands anywhere in it. Of an array, the first elements tell. For a
 * suggestion, any number in an array's object will do. */
static bool holds_result(struct walk *walk, const cJSON *node, size_t depth, bool in_array) {
    size_t seen = 0;
    if (json_is_long_row(node)) {
        return true;
    }
    for (const cJSON *item = node->child; item && depth < MOST_DEPTH; item = item->next) {
        if (seen++ == (cJSON_IsArray(node) ? FIRST_RECORDS : MOST_FIELDS)) {
            break;
        }
        if ((item->string &&
             (name_of(walk, "", item->string)->shows_result ||
              (walk->reading->takes_any_table && cJSON_IsNumber(item) && in_array))) ||
            holds_result(walk, item, depth + 1, in_array || cJSON_IsArray(node))) {
            return true;
        }
    }
    return false;
}

/* Whether a key of an object is a part of its members' names, as "latency" or "metrics" is. */
static bool qualifies(struct walk *walk, const char *key) {
    return !(name_of(walk, "", key)->meaning.wording.words &
             (W_UNKNOWN | W_SHARE | W_USERS | W_BATCH | W_REPEAT | W_INDEX | W_SETTING | W_DEVICE |
              W_NO_RUN | W_IS));
}

static void flatten(struct walk *walk, struct scope *scope, const cJSON *object, const char *prefix,
                    double to_ms, size_t depth) {
    double own_unit = wording_time_unit(json_string(json_at(object, "unit|units")));
    to_ms = own_unit > 0 ? own_unit : to_ms;
    bool finds_rows = !walk->mapping || !(walk->mapping->bindings.count || walk->mapping->each);
    for (const cJSON *item = object->child; item && scope->values.count < MOST_FIELDS;
         item = item->next) {
        struct member entry = {name_of(walk, prefix, item->string), item, to_ms};
        if (is_plain(item)) {
            *LIST_PUSH(&scope->values) = entry;
        } else if (!item->child || depth >= MOST_DEPTH) {
            continue;
        } else if (finds_rows && (cJSON_IsArray(item) || !qualifies(walk, item->string)) &&
                   holds_result(walk, item, depth, false)) {
            if (!(name_of(walk, "", item->string)->meaning.wording.words & W_NO_RUN)) {
                *LIST_PUSH(&scope->inner) = entry;
            }
        } else if (cJSON_IsObject(item)) {
            flatten(walk, scope, item, entry.name->text, to_ms, depth + 1);
        }
    }
}

static struct datum cell_of_node(const cJSON *node) {
    if (!cJSON_IsString(node)) {
        bool is_flag = cJSON_IsBool(node);
        return (struct datum){is_flag ? json_flag(node) : json_number(node),
                              !is_flag             ? NULL
                              : cJSON_IsTrue(node) ? "true"
                                                   : "false",
                              0, is_flag};
    }
    const char *rest = "";
    double number = csv_number(&(struct csv){.separator = ','}, node->valuestring, &rest);
    return cell_of_text(node->valuestring, number, rest);
}

static void put(struct walk *walk, struct sheet *sheet, const struct member *entry,
                bool is_inherited) {
    struct field *field = sheet_find(sheet, entry->name->text);
    if (!field && sheet->fields.count < MOST_FIELDS) {
        field = sheet_add_field(sheet, entry->name->text);
        field->meaning = entry->name->meaning;
        field->is_inherited = is_inherited;
    }
    struct datum cell = cell_of_node(entry->node);
    if (field) {
        cell.to_ms = cell.to_ms > 0 || field->meaning.wording.to_ms > 0 ? cell.to_ms : entry->to_ms;
        sheet_put(walk->sheets, sheet, field, cell);
    }
}

/* Follows a dotted path, whose keys may have dots of their own. */
static const cJSON *look_up(const cJSON *node, const char *path) {
    size_t index = 0;
    for (const cJSON *item = node->child; item; item = item->next, index++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", index);
        const char *key = item->string ? item->string : digits;
        const char *rest = text_starts_with(path, key) ? path + strlen(key) : "-";
        const cJSON *found = !*rest ? item : *rest == '.' ? look_up(item, rest + 1) : NULL;
        if (found) {
            return found;
        }
    }
    return NULL;
}

static void put_mapped(struct walk *walk, const struct scope *scope) {
    for (size_t i = 0; walk->mapping && i < walk->mapping->bindings.count; i++) {
        const char *from = walk->mapping->bindings.items[i].from;
        const cJSON *node = NULL;
        for (const struct scope *at = scope; at && !is_plain(node); at = at->outer) {
            node = look_up(at->object, from);
        }
        if (is_plain(node)) {
            put(walk, scope->sheet, &(struct member){name_of(walk, "", from), node, 0}, false);
        }
    }
}

/* Whether a value around a row is part of what the row is, and so of its key. */
static bool is_heritable(const struct meaning *meaning) {
    enum sense sense = meaning->sense;
    return sense_has(sense, LABELLED) || sense == AS_SETTING || sense == AS_UNKNOWN ||
           sense == AS_REPEAT || meaning->others[0] == AS_REQUEST_RATE;
}

/* Whether an object nearer to the row has the same label, in the same or another spelling. */
static bool is_shadowed(const struct scope *scope, const struct scope *from,
                        const struct meaning *meaning) {
    for (; scope != from && sense_is_label(meaning->sense); scope = scope->outer) {
        for (size_t i = 0; i < scope->values.count; i++) {
            const struct meaning *other = &scope->values.items[i].name->meaning;
            if (other->sense == meaning->sense && other->wording.words == meaning->wording.words) {
                return true;
            }
        }
    }
    return false;
}

static void add_row(struct walk *walk, struct scope *scope, const char *place) {
    struct sheets *sheets = walk->sheets;
    size_t at = 0;
    while (at < sheets->count && !text_equal(sheets->items[at]->place, place)) {
        at++;
    }
    if (at == MOST_SHEETS) {
        return;
    }
    struct sheet *sheet = scope->sheet =
        at < sheets->count ? sheets->items[at] : sheets_add(sheets, place);
    sheet->parent = scope->outer ? scope->outer->sheet : NULL;
    scope->row = sheet->rows.count;
    struct sheet_row *row = LIST_PUSH(&sheet->rows);
    *row = (struct sheet_row){.line = walk->reading->line,
                              .parent = scope->outer ? scope->outer->row : 0};
    if (sheet->parent) {
        sheet->parent->rows.items[row->parent].has_inner = true;
    }
    key_add_json(&row->key, scope->object);
    for (const struct scope *from = scope; from; from = from->outer) {
        for (size_t i = 0; i < from->values.count; i++) {
            const struct member *entry = &from->values.items[i];
            const struct meaning *meaning = &entry->name->meaning;
            if (from == scope || meaning->sense == AS_MEASURED_AT || meaning->sense == AS_STATUS ||
                (is_heritable(meaning) && !is_shadowed(scope, from, meaning))) {
                put(walk, sheet, entry, from != scope);
            }
            if (from != scope && is_heritable(meaning)) {
                key_add_json(&row->key, entry->node);
            }
        }
        if (from->name) {
            sheet_put_row_name(sheets, sheet, from->name, from->around);
            key_add_text(&row->key, from->name);
        }
    }
    put_mapped(walk, scope);
}

static struct scope scope_in(const struct scope *outer, const cJSON *object, const char *name,
                             const char *around) {
    return (struct scope){outer, object, name, around, .depth = outer ? outer->depth + 1 : 0};
}

static void visit(struct walk *walk, struct scope scope, const char *place, const char *each);

/* Goes down what is left of a mapping's `each`. Arrays on the way, and "*", stand for all that is
 * in them, and so does a map of objects at its end. */
static void follow(struct walk *walk, const struct scope *scope, const cJSON *node,
                   const char *each) {
    bool is_star = *each == '*';
    size_t length = strcspn(each, ".");
    const char *rest = each + length + (each[length] == '.');
    bool is_map = !*each && cJSON_IsObject(node) && node->child;
    for (const cJSON *item = is_map ? node->child : NULL; item; item = item->next) {
        is_map = is_map && cJSON_IsObject(item);
    }
    if (!*each && cJSON_IsObject(node) && !is_map) {
        visit(walk, scope_in(scope, node, NULL, ""), "", "");
        return;
    }
    for (const cJSON *item = node->child; item; item = item->next) {
        if (is_star && cJSON_IsObject(node) && cJSON_IsArray(item)) {
            struct scope named =
                scope_in(scope, item, item->string, node->string ? node->string : "");
            follow(walk, &named, item, rest);
        } else if (cJSON_IsArray(node) || is_star || is_map) {
            visit(walk, scope_in(scope, item, item->string, node->string ? node->string : ""), "",
                  cJSON_IsArray(node) ? each : rest);
        } else if (strncmp(item->string, each, length) == 0 && !item->string[length]) {
            follow(walk, scope, item, rest);
        }
    }
}

/* Arrays of like rows are one map's members, as the objects in it are. */
static bool has_twin(const struct scope *scope, const cJSON *array) {
    const cJSON *own = json_at(array, "0");
    for (size_t i = 0; own && own->child && i < scope->inner.count; i++) {
        const cJSON *other = json_at(scope->inner.items[i].node, "0");
        int shared = 0;
        for (const cJSON *item = other && other != own ? own->child : NULL; item && shared < 50;
             item = item->next) {
            shared += item->string && json_has(other, item->string);
        }
        if (shared && !other->string && other->child &&
            text_equal(other->child->string, own->child->string) &&
            (shared == 50 || 2 * shared > cJSON_GetArraySize(own)) &&
            abs(cJSON_GetArraySize(other) - cJSON_GetArraySize(own)) <= 2) {
            return true;
        }
    }
    return false;
}

/* What stands under different keys of one map makes rows of one sheet, which the keys name. */
static void visit_inner(struct walk *walk, const struct scope *scope, const struct member *entry,
                        const char *place) {
    const cJSON *node = entry->node;
    const char *path = entry->name->text;
    bool is_array = cJSON_IsArray(node);
    /* A lone key above further keys, such as "sweep", names nothing. */
    bool is_named =
        is_array ? has_twin(scope, node) : scope->inner.count > 1 || is_plain(node->child);
    int shared = (int)(strlen(path) - (is_named && *path ? strlen(node->string) : 0));
    char *inner =
        text_format("%s%s%.*s%s", place, *place ? "." : "", shared, path, is_named ? "*" : "");
    const char *holder = scope->object->string;
    char *around = text_format("%s %.*s", holder ? holder : "", shared, path);
    for (const cJSON *item = is_array ? node->child : node; item;
         item = is_array ? item->next : NULL) {
        visit(walk, scope_in(scope, item, is_named ? node->string : NULL, around), inner, NULL);
    }
    free(around);
    free(inner);
}

static void visit(struct walk *walk, struct scope scope, const char *place, const char *each) {
    if (!cJSON_IsObject(scope.object) || scope.depth >= MOST_DEPTH || walk->sheets->is_full) {
        return;
    }
    cJSON *turned = json_by_rows(scope.object);
    scope.object = turned ? turned : scope.object;
    flatten(walk, &scope, scope.object, "", 0, scope.depth);
    if (each && *each) {
        follow(walk, &scope, scope.object, each);
    } else {
        add_row(walk, &scope, place);
    }
    for (size_t i = 0; i < scope.inner.count; i++) {
        visit_inner(walk, &scope, &scope.inner.items[i], place);
    }
    free(scope.values.items);
    free(scope.inner.items);
    cJSON_Delete(turned);
}

void sheets_from_json(struct sheets *sheets, struct reading *reading, struct input *input) {
    const struct mapping *mapping = reading->mapping;
    struct walk walk = {sheets, reading, mapping, NULL, 0};
    struct records records = {.input = input, .keys = mapping ? NULL : catalog_special_keys()};
    struct error fault = {0};
    bool has_result = mapping || reading->takes_any_table;
    for (size_t seen = 0;
         (has_result || seen < FIRST_RECORDS) && !sheets->is_full && records_next(&records, &fault);
         seen++) {
        reading->line = records.value_line;
        has_result = has_result || holds_result(&walk, records.value, 0, false) ||
                     json_has(records.value, "columns");
        visit(&walk, scope_in(NULL, records.value, NULL, ""), "", mapping ? mapping->each : NULL);
    }
    if (error_is_set(&fault)) {
        error_set(&reading->error, fault.line, "%s", fault.message);
    }
    records_free(&records);
    tdestroy(walk.names, free_name);
}
