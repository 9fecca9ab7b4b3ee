#include "labels/rules.h"

#include "base/mem.h"
#include "read/json.h"
#include "read/yaml.h"

const char *const role_names[ROLE_COUNT] = {"setup", "workload", "load", "repeat"};

enum role role_named(const char *word) {
    enum role role = 0;
    while (role < ROLE_COUNT && !text_in(word, role_names[role])) {
        role++;
    }
    return text_in(word, "set-up") ? ROLE_SETUP : role;
}

/* What a column means limits the roles that it can have. */
static bool suits_column(enum column column, enum role role) {
    if (column == RUN_CONFIG) {
        return true;
    }
    if (columns[column].role & IN_POINT) {
        return role == ROLE_LOAD && column != RUN_X_VALUE;
    }
    if (column == RUN_DATASET || column == RUN_ISL || column == RUN_OSL) {
        return role == ROLE_WORKLOAD;
    }
    if (column == RUN_MODEL || column == RUN_SEED) {
        return role == (column == RUN_MODEL ? ROLE_SETUP : ROLE_REPEAT);
    }
    return (columns[column].role & SETUP) == SETUP && role != ROLE_LOAD &&
           !text_in(columns[column].name, "sweep variant x_name");
}

static bool read_role(const cJSON *item, struct evidence *claims, struct error *error) {
    const char *word = json_string(item);
    enum role role = role_named(word);
    enum column column = column_find(item->string);
    if (role == ROLE_COUNT) {
        return FAIL_AT(error, yaml_line(item),
                       "the role of %.80s must be setup, workload, load or repeat, not \"%.80s\"",
                       item->string, word ? word : "");
    }
    if (column != COLUMN_COUNT && !suits_column(column, role)) {
        return FAIL_AT(error, yaml_line(item), "the column %s can't have the role %s", item->string,
                       word);
    }
    char *key = text_format(CLAIM_ROLE "%s", item->string);
    evidence_put(claims, RANK_YAML, key, (struct value){NAN, mem_strdup(role_names[role])});
    free(key);
    return true;
}

bool rules_read_roles(const cJSON *map, struct evidence *claims, struct error *error) {
    bool ok = cJSON_IsObject(map) ||
              FAIL_AT(error, yaml_line(map),
                      "roles takes a map from factors to roles, as in {operator: repeat}");
    for (const cJSON *item = map->child; ok && item; item = item->next) {
        ok = read_role(item, claims, error);
    }
    return ok;
}

char *template_next_key(const char **at, struct text *out) {
    size_t plain = strcspn(*at, "{}");
    text_append(out, *at, plain);
    *at += plain;
    size_t length = **at == '{' ? strcspn(*at + 1, "{}") : 0;
    if (!length || (*at)[1 + length] != '}') {
        return NULL;
    }
    *at += length + 2;
    return mem_strndup(*at - length - 1, length);
}

static bool is_template(const char *at) {
    struct text unused = {0};
    for (char *key; (key = template_next_key(&at, &unused));) {
        free(key);
    }
    text_free(&unused);
    return !*at;
}

bool rules_read_names(const cJSON *map, const char *file, struct evidence *claims,
                      struct error *error) {
    const cJSON *item = cJSON_IsObject(map) ? map->child : NULL;
    const char *template = json_string(item);
    if (!item || !template || !*template || !text_equal(item->string, "setup") || item->next) {
        return FAIL_AT(error, yaml_line(item ? item : map),
                       "names takes one template in quotes, as in {setup: \"{hardware} tp{tp}\"}");
    }
    if (!is_template(template)) {
        return FAIL_AT(error, yaml_line(item), "in \"%.200s\", each { needs a key and a }",
                       template);
    }
    struct text clean = {0};
    text_add_utf8(&clean, template);
    evidence_put(claims, RANK_YAML, CLAIM_TEMPLATE, (struct value){NAN, text_take(&clean)});
    evidence_put(claims, RANK_YAML, CLAIM_TEMPLATE_AT,
                 (struct value){NAN, text_format("%s:%ld", file, yaml_line(item))});
    return true;
}
