/* Parses one JSON value into a cJSON tree, which json.h reads. Unlike cJSON's own parser, it
 *   - reads through a moving window, and gives each fault a line,
 *   - puts the arrays of numbers under chosen keys straight into arrays of doubles,
 *   - gives null for what is under other chosen keys, such as prompts, and never holds it,
 *   - gives null for NaN, and "inf" for Infinity,
 *   - gives strings for integers too long for a double, such as times in nanoseconds. */
#ifndef BENCHDB_READ_JSON_PARSER_H
#define BENCHDB_READ_JSON_PARSER_H

#include "base/arena.h"
#include "base/text.h"
#include "read/input.h"

#include <cjson/cJSON.h>

enum { JSON_MOST_DEPTH = 256 };

enum key_treatment { KEY_PLAIN, KEY_LIFTED, KEY_UNREAD, KEY_UNREAD_IF_TEXT };

/* The keys that are treated apart, at any depth. Starts as {0}. */
struct special_keys {
    struct special_key {
        const char *name; /* not terminated */
        size_t length;
        enum key_treatment treatment;
    } items[64];
    size_t count;
    uint64_t lengths[256]; /* by first letter, a bit for each length */
};

/* `names` is space-separated, may be NULL, and must outlive the keys. */
void special_keys_add(struct special_keys *keys, const char *names, enum key_treatment treatment);

/* An array of numbers, or of arrays of numbers laid end to end. Null is NaN. */
struct numbers {
    double *values;
    size_t count;
    size_t capacity;
    size_t *row_ends; /* where each inner array ends in `values` */
    size_t rows;      /* 0 unless it is nested */
    size_t row_capacity;
};

/* The numbers of a lifted array, whose node looks like an empty one; else NULL. */
const struct numbers *json_lifted(const cJSON *node);

/* The type of a parsed object, whose members hold the length of their key in `valueint`.
 * cJSON_Duplicate() drops the flag, so a copy is a plain object. */
enum { JSON_PARSED_OBJECT = cJSON_Object | cJSON_IsReference };

static inline size_t json_key_length(const cJSON *object, const cJSON *member) {
    return object->type == JSON_PARSED_OBJECT ? (size_t)member->valueint : strlen(member->string);
}

/* The last member of a parsed object that has the key; or NULL. */
const cJSON *json_parsed_member(const cJSON *object, const char *key, size_t length);

/* Starts as {0}, and can be used again. */
struct json_parser {
    struct arena arena;
    struct lifted_node *lifted;
    struct text scratch;
    const char *end; /* in the window: just past the value, or where the fault is */
    long lines;      /* line ends before `end` */
    bool too_large;  /* the fault is the input's limit, not the syntax */
    bool cut;        /* the text ran out */
};

/* Parses the value at the input's start; NULL on a fault. The tree is the parser's, and lasts until
 * the next call. Both the value's text and its tree must fit the input's limit. The input's start
 * moves on through the value, unless it is `on_trial`. `keys` may be NULL. */
const cJSON *json_parse(struct json_parser *parser, struct input *input,
                        const struct special_keys *keys, bool on_trial, struct error *error);
void json_parser_free(struct json_parser *parser);

#endif
