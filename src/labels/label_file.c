#include "labels/label_file.h"

#include "base/files.h"
#include "base/mem.h"
#include "importers/custom/mapping.h"
#include "labels/rules.h"
#include "model/key.h"
#include "read/json.h"
#include "read/yaml.h"

#include <string.h>

static bool is_nested(const cJSON *node) {
    return cJSON_IsArray(node) || cJSON_IsObject(node);
}

static const char *plain_text(const cJSON *node) {
    const char *text =
        cJSON_IsBool(node) ? (cJSON_IsTrue(node) ? "true" : "false") : json_string(node);
    return text ? text : "";
}

static bool read_label(const char *key, const cJSON *value, struct evidence *labels,
                       struct error *error) {
    bool ok = (!value->child || FAIL(error, "%s must have one plain value", key)) &&
              evidence_from_user(labels, RANK_YAML, key, plain_text(value), error);
    error->line = ok ? error->line : yaml_line(value);
    return ok;
}

static bool read_paths(struct label_file *file, const cJSON *list, struct error *error) {
    for (const cJSON *item = list->child; item; item = item->next) {
        if (!cJSON_IsArray(list) || !json_string(item)) {
            return FAIL_AT(error, yaml_line(item),
                           "paths takes a list of patterns, each in quotes, as in"
                           " - \"{model}/c{concurrency}.json\"");
        }
        if (!path_patterns_add(&file->paths, json_string(item), yaml_line(item), error)) {
            return false;
        }
    }
    return true;
}

/* One glob may stand without its dash. */
static bool read_exclusions(struct label_file *file, const cJSON *list, struct error *error) {
    bool ok = true;
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : list; ok && item;
         item = item == list ? NULL : item->next) {
        ok = (json_string(item) && *json_string(item)) ||
             FAIL_AT(error, yaml_line(item),
                     "exclude takes a list of globs, each in quotes, as in [\"attic/**\"]");
        strings_add(&file->excluded, ok ? json_string(item) : "");
    }
    return ok;
}

static bool read_aliases(struct label_file *file, const cJSON *map, struct error *error) {
    struct evidence trial = {0};
    bool ok = true;
    for (const cJSON *names = map->child; ok && names; names = names->next) {
        enum column column = names->string ? column_find(names->string) : COLUMN_COUNT;
        ok = (cJSON_IsObject(map) && cJSON_IsObject(names) &&
              (column == COLUMN_COUNT || columns[column].type == TYPE_TEXT)) ||
             FAIL_AT(error, yaml_line(names),
                     "aliases takes a map for each label that is text, as in"
                     " model: {/models/qwen3: Qwen/Qwen3-32B}");
        for (const cJSON *name = ok ? names->child : NULL; ok && name; name = name->next) {
            ok = read_label(names->string, name, &trial, error);
        }
    }
    evidence_free(&trial);
    file->aliases = map;
    return ok;
}

/* One mapping may stand without its dash. */
static bool read_formats(struct label_file *file, const cJSON *list, struct error *error) {
    bool ok = true;
    for (const cJSON *entry = cJSON_IsArray(list) ? list->child : list; ok && entry;
         entry = entry == list ? NULL : entry->next) {
        ok = mapping_parse(entry, LIST_PUSH(&file->mappings), error);
    }
    return ok;
}

static void stamp_with(int64_t *stamp, const char *folder, const cJSON *node) {
    struct key key = {.low = (uint64_t)*stamp};
    key_add_text(&key, folder);
    key_add_json(&key, node);
    *stamp = (int64_t)key.low;
}

static bool read_entry(struct label_file *file, const cJSON *item, struct error *error) {
    bool paths = text_equal(item->string, "paths");
    if (is_nested(item) && text_equal(item->string, "formats")) {
        stamp_with(&file->formats_stamp, file->folder, item);
        return read_formats(file, item, error);
    }
    if (is_nested(item) && (paths || text_equal(item->string, "aliases"))) {
        return paths ? read_paths(file, item, error) : read_aliases(file, item, error);
    }
    if (text_equal(item->string, "roles")) {
        return rules_read_roles(item, &file->labels, error);
    }
    if (is_nested(item) && text_equal(item->string, "names")) {
        return rules_read_names(item, file->path, &file->labels, error);
    }
    if (text_equal(item->string, "exclude")) {
        return read_exclusions(file, item, error);
    }
    /* One pattern without its dash would otherwise pass for a label. */
    if (paths && strpbrk(plain_text(item), "{*")) {
        return path_patterns_add(&file->paths, plain_text(item), yaml_line(item), error);
    }
    return read_label(item->string, item, &file->labels, error);
}

struct label_file *label_file_load(const char *path, struct label_file *above,
                                   struct error *error) {
    struct label_file *file = mem_zeroed(1, sizeof *file);
    *file = (struct label_file){.path = mem_strdup(path),
                                .folder = path_folder(path),
                                .above = above,
                                .stamp = above ? above->stamp : 0,
                                .formats_stamp = above ? above->formats_stamp : 0,
                                .document = yaml_load(path, error)};
    const cJSON *map = file->document;
    bool ok = map && (cJSON_IsObject(map) || cJSON_IsNull(map) ||
                      FAIL_AT(error, 1, "expected lines of \"column: value\""));
    for (const cJSON *item = ok ? map->child : NULL; ok && item; item = item->next) {
        ok = read_entry(file, item, error);
    }
    if (ok) {
        stamp_with(&file->stamp, file->folder, map);
    } else {
        error_locate(error, path);
        label_file_free(file);
    }
    return ok ? file : NULL;
}

void label_file_free(struct label_file *file) {
    if (file) {
        evidence_free(&file->labels);
        path_patterns_free(&file->paths);
        strings_free(&file->excluded);
        for (size_t i = 0; i < file->mappings.count; i++) {
            mapping_free(&file->mappings.items[i]);
        }
        free(file->mappings.items);
        cJSON_Delete(file->document);
        free(file->example);
        free(file->folder);
        free(file->path);
        free(file);
    }
}

void label_file_add_aliases(const struct label_file *file, struct evidence *evidence) {
    for (; file; file = file->above) {
        for (const cJSON *names = file->aliases ? file->aliases->child : NULL; names;
             names = names->next) {
            const struct claim *claim = evidence_best(evidence, names->string);
            const cJSON *name = claim && claim->rank > RANK_ALIAS && claim->value.text
                                    ? cJSON_GetObjectItem(names, claim->value.text)
                                    : NULL;
            if (name) { /* it was checked when the file was loaded */
                (void)evidence_from_user(evidence, RANK_ALIAS, names->string, plain_text(name),
                                         &(struct error){0});
            }
        }
    }
}
