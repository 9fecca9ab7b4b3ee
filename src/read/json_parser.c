#include "read/json_parser.h"

#include "base/mem.h"
#include "read/json.h"
#include "read/json_scanner.h"
#include "read/number.h"

/* What one value counts against the limit, and the longest integer that a double surely holds. */
enum { NODE_BYTES = 128, EXACT_DIGITS = 15, LONGEST_INTEGER = 48 };

/* cJSON_Duplicate() drops the flag, so a copy is a plain empty array. */
enum { LIFTED_TYPE = cJSON_Array | cJSON_IsReference };

struct lifted_node {
    cJSON node;
    struct numbers numbers;
    struct lifted_node *previous;
};

/* Importers ask a record for many keys that it lacks, so its top object gets a table. Of the parsed
 * nodes only that one has a `prev`. */
enum { LEAST_INDEXED = 12 };

struct indexed_node {
    cJSON node;
    const cJSON **slots;
    size_t mask;
};

struct parsing {
    struct scanner scanner;
    const struct special_keys *keys;
    cJSON unread; /* stands for every value that is only checked */
};

void special_keys_add(struct special_keys *keys, const char *names, enum key_treatment treatment) {
    while (names && *names && keys->count < COUNT(keys->items)) {
        size_t length = strcspn(names, " ");
        keys->items[keys->count++] = (struct special_key){names, length, treatment};
        keys->lengths[(unsigned char)*names] |= (uint64_t)1 << length % 64;
        names += length + (names[length] == ' ');
    }
}

static enum key_treatment treatment_of(const struct special_keys *keys, const char *key,
                                       size_t length) {
    if (keys && keys->lengths[(unsigned char)*key] >> length % 64 & 1) {
        for (size_t i = 0; i < keys->count; i++) {
            if (keys->items[i].length == length && memcmp(keys->items[i].name, key, length) == 0) {
                return keys->items[i].treatment;
            }
        }
    }
    return KEY_PLAIN;
}

const struct numbers *json_lifted(const cJSON *node) {
    return node && node->type == LIFTED_TYPE ? &((const struct lifted_node *)node)->numbers : NULL;
}

static bool has_key(const cJSON *member, const char *key, size_t length) {
    return (size_t)member->valueint == length && memcmp(member->string, key, length) == 0;
}

/* Where the member is or belongs. */
static const cJSON **slot_of(const struct indexed_node *object, const char *key, size_t length) {
    const unsigned char *bytes = (const unsigned char *)key;
    size_t at =
        length ? length * 37 + bytes[0] * 11U + bytes[length / 2] * 5U + bytes[length * 5 / 8] : 0;
    while (object->slots[at & object->mask] &&
           !has_key(object->slots[at & object->mask], key, length)) {
        at++;
    }
    return &object->slots[at & object->mask];
}

const cJSON *json_parsed_member(const cJSON *object, const char *key, size_t length) {
    if (object->prev) {
        return *slot_of((const struct indexed_node *)object, key, length);
    }
    const cJSON *found = NULL;
    for (const cJSON *item = object->child; item; item = item->next) {
        found = has_key(item, key, length) ? item : found;
    }
    return found;
}

/* Only up to a size at which even keys that all share a slot take no time. */
static const cJSON *with_index(struct arena *arena, const cJSON *object) {
    enum { MOST_INDEXED = 512 };
    size_t count = 0;
    for (const cJSON *item = json_is(object, cJSON_Object) ? object->child : NULL;
         item && count <= MOST_INDEXED; item = item->next) {
        count++;
    }
    if (count < LEAST_INDEXED || count > MOST_INDEXED) {
        return object;
    }
    size_t size = 64;
    while (size < 4 * count) {
        size *= 2;
    }
    struct indexed_node *indexed = arena_take(arena, sizeof *indexed);
    *indexed = (struct indexed_node){
        *object, memset(arena_take(arena, size * sizeof(cJSON *)), 0, size * sizeof(cJSON *)),
        size - 1};
    indexed->node.prev = &indexed->node;
    for (cJSON *item = object->child; item; item = item->next) {
        *slot_of(indexed, item->string, (size_t)item->valueint) = item;
    }
    return &indexed->node;
}

static inline __attribute__((always_inline)) cJSON *new_node(struct parsing *p, bool reading) {
    if (!reading) {
        return &p->unread;
    }
    cJSON *node = arena_take(&p->scanner.parser->arena, sizeof *node);
    *node = (cJSON){.type = cJSON_NULL};
    return scanner_spend(&p->scanner, NODE_BYTES) ? node : NULL;
}

static inline __attribute__((always_inline)) bool parse_scalar(struct scanner *s, cJSON *node,
                                                               bool reading) {
    const char *start = s->at;
    const char *end = number_scan(start, &node->valuedouble);
    if (!end) {
        const struct json_word *word = scanner_word(s);
        if (!word) {
            size_t run = strspn(s->at, "-0123456789.eE+"); /* the end may have cut a number */
            s->at +=
                s->at + run == s->input->data + s->input->end ? run : strspn(s->at, "-0123456789");
            return scanner_expected(s, "a value");
        }
        node->type = word->type;
        node->valuestring = (char *)word->text;
        return true;
    }
    s->at = end;
    node->type = cJSON_Number;
    size_t length = (size_t)(end - start);
    if (reading && length > EXACT_DIGITS && length <= LONGEST_INTEGER &&
        !(node->valuedouble > -1e14 && node->valuedouble < 1e14) &&
        strspn(start, "-0123456789") >= length) {
        *node =
            (cJSON){.type = cJSON_String, .valuestring = arena_take(&s->parser->arena, length + 1)};
        memcpy(node->valuestring, start, length);
        node->valuestring[length] = '\0';
    }
    return true;
}

static __attribute__((noinline)) bool parse_container(struct parsing *p, cJSON *node, int depth,
                                                      bool reading);

/* Inlined, so that only containers cost a call. */
static inline __attribute__((always_inline)) cJSON *parse_value(struct parsing *p, int depth,
                                                                bool reading) {
    struct scanner *s = &p->scanner;
    cJSON *node = new_node(p, reading);
    if (!node) {
        return NULL;
    }
    if (*s->at == '{' || *s->at == '[') {
        return parse_container(p, node, depth + 1, reading) ? node : NULL;
    }
    if (*s->at != '"') {
        return parse_scalar(s, node, reading) ? node : NULL;
    }
    node->type = cJSON_String;
    return (reading ? (node->valuestring = scanner_string(s, &(size_t){0})) != NULL
                    : scanner_skip_string(s))
               ? node
               : NULL;
}

/* NULL without an error if it is no array of numbers. */
static cJSON *parse_lifted(struct scanner *s) {
    struct lifted_node *lifted = arena_take(&s->parser->arena, sizeof *lifted);
    *lifted = (struct lifted_node){.node.type = LIFTED_TYPE, .previous = s->parser->lifted};
    s->parser->lifted = lifted;
    return scanner_lift(s, &lifted->numbers) && scanner_spend(s, NODE_BYTES) ? &lifted->node : NULL;
}

static inline __attribute__((always_inline)) cJSON *parse_member(struct parsing *p, int depth,
                                                                 bool reading) {
    struct scanner *s = &p->scanner;
    if (*s->at != '"') {
        scanner_expected(s, "a key in double quotes");
        return NULL;
    }
    size_t length = 0;
    char *key = reading ? scanner_string(s, &length) : NULL;
    if (reading ? !key : !scanner_skip_string(s)) {
        return NULL;
    }
    s->key = depth == 1 ? key : s->key;
    scanner_skip_space(s);
    if (*s->at != ':') {
        scanner_expected(s, "':'");
        return NULL;
    }
    s->at++;
    scanner_skip_space(s);
    enum key_treatment treatment = reading ? treatment_of(p->keys, key, length) : KEY_PLAIN;
    cJSON *node = NULL;
    if (treatment == KEY_UNREAD || (treatment == KEY_UNREAD_IF_TEXT && *s->at == '"')) {
        node = parse_value(p, depth, false) ? new_node(p, true) : NULL;
    } else if (treatment != KEY_LIFTED || *s->at != '[' ||
               (!(node = parse_lifted(s)) && !error_is_set(s->error))) {
        node = parse_value(p, depth, reading);
    }
    if (node) {
        node->string = key;
        node->valueint = (int)length;
    }
    return node;
}

static bool parse_container(struct parsing *p, cJSON *node, int depth, bool reading) {
    struct scanner *s = &p->scanner;
    if (depth > JSON_MOST_DEPTH) {
        return FAIL(s->error, "nested deeper than the limit of %d levels", JSON_MOST_DEPTH);
    }
    bool object = *s->at++ == '{';
    char close = object ? '}' : ']';
    node->type = object ? JSON_PARSED_OBJECT : cJSON_Array;
    cJSON **link = &node->child;
    scanner_skip_space(s);
    for (bool more = *s->at != close; more; link = &(*link)->next) {
        if (!(*link = object ? parse_member(p, depth, reading) : parse_value(p, depth, reading))) {
            return false;
        }
        scanner_skip_space(s);
        more = *s->at == ',';
        if (!more && *s->at != close) {
            return scanner_expected(s, object ? "',' or '}'" : "',' or ']'");
        }
        if (more) {
            s->at++;
            scanner_skip_space(s);
        }
    }
    s->at++;
    return true;
}

static void free_lifted(struct json_parser *parser) {
    for (; parser->lifted; parser->lifted = parser->lifted->previous) {
        free(parser->lifted->numbers.values);
        free(parser->lifted->numbers.row_ends);
    }
}

const cJSON *json_parse(struct json_parser *parser, struct input *input,
                        const struct special_keys *keys, bool on_trial, struct error *error) {
    free_lifted(parser);
    arena_clear(&parser->arena);
    parser->cut = parser->too_large = false;
    struct parsing parsing = {.scanner = scanner_start(parser, input, error), .keys = keys};
    struct scanner *s = &parsing.scanner;
    s->keep_until = on_trial ? SIZE_MAX : 0;
    const cJSON *value = parse_value(&parsing, 0, true);
    if (scanner_position(s) > input->limit) {
        scanner_over_limit(s);
    }
    parser->end = s->at;
    parser->lines = s->lines;
    return parser->too_large ? NULL : with_index(&parser->arena, value);
}

void json_parser_free(struct json_parser *parser) {
    free_lifted(parser);
    arena_free(&parser->arena);
    text_free(&parser->scratch);
}
