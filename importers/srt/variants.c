/* The topologies that one recipe file holds: its own, those of its override groups, or the cross
 * product of its `sweep:`. */
#include "base/files.h"
#include "base/mem.h"
#include "importers/srt/recipe.h"
#include "read/json.h"
#include "read/yaml.h"

#include <string.h>
#include <unistd.h>

enum { MOST_VARIANTS = 4096, MOST_LISTED = 12, MOST_EXTENDS = 8 };

/* Maps merge deeply, null deletes, and anything else replaces. With an `index`, lists are those of
 * a zip group: each gives that element, and one of a single element repeats. */
static void merge(cJSON *base, const cJSON *patch, int index) {
    for (const cJSON *item = patch && cJSON_IsObject(patch) ? patch->child : NULL; item;
         item = item->next) {
        bool zipped = index >= 0 && cJSON_IsArray(item);
        const cJSON *value =
            zipped ? cJSON_GetArrayItem(item, cJSON_GetArraySize(item) == 1 ? 0 : index) : item;
        if (!value || cJSON_IsNull(value)) {
            cJSON_DeleteItemFromObjectCaseSensitive(base, item->string);
        } else if (cJSON_IsObject(value)) {
            if (!cJSON_IsObject(json_get(base, item->string))) {
                json_put(base, item->string, cJSON_CreateObject());
            }
            merge(cJSON_GetObjectItemCaseSensitive(base, item->string), value, zipped ? -1 : index);
        } else {
            json_put(base, item->string, cJSON_Duplicate(value, true));
        }
    }
}

static int longest_list(const cJSON *node) {
    int longest = cJSON_IsArray(node) ? cJSON_GetArraySize(node) : 1;
    for (const cJSON *item = cJSON_IsObject(node) ? node->child : NULL; item; item = item->next) {
        int length = longest_list(item);
        longest = length > longest ? length : longest;
    }
    return longest;
}

static void fill_placeholder(cJSON *node, const char *placeholder, const char *value) {
    if (text_equal(json_string(node), placeholder)) {
        free(node->valuestring);
        node->valuestring = mem_strdup(value);
    }
    for (cJSON *item = node->child; item; item = item->next) {
        fill_placeholder(item, placeholder, value);
    }
}

/* The `index`th combination of the sweep, whose name is like "tp=4,ep=1"; NULL past the last. */
static cJSON *sweep_variant(const cJSON *file, int index, struct text *name) {
    cJSON *recipe = cJSON_Duplicate(file, true);
    for (const cJSON *axis = json_get(file, "sweep")->child; axis && axis->string;
         axis = axis->next) {
        int size = cJSON_IsArray(axis) && axis->child ? cJSON_GetArraySize(axis) : 1;
        const cJSON *chosen = cJSON_IsArray(axis) ? cJSON_GetArrayItem(axis, index % size) : axis;
        const char *value =
            cJSON_IsBool(chosen) ? (cJSON_IsTrue(chosen) ? "true" : "false") : json_string(chosen);
        char *placeholder = text_format("{%s}", axis->string);
        fill_placeholder(recipe, placeholder, value ? value : "");
        free(placeholder);
        if (size > 1) {
            text_addf(name, "%s%s=%s", name->length ? "," : "", axis->string, value ? value : "");
        }
        index /= size;
    }
    if (index) {
        cJSON_Delete(recipe);
    }
    return index ? NULL : recipe;
}

/* The `index`th variant of an override file; NULL past the last. `base` comes first. */
static cJSON *override_variant(const cJSON *file, int index, struct text *name) {
    const cJSON *base = json_get(file, "base");
    if (!index--) {
        text_add(name, "base");
        return cJSON_Duplicate(base, true);
    }
    for (const cJSON *group = file->child; group; group = group->next) {
        bool zip = text_starts_with(group->string, "zip_override_");
        int size = zip ? longest_list(group) : text_starts_with(group->string, "override_");
        if (index < size) {
            cJSON *recipe = cJSON_Duplicate(base, true);
            merge(recipe, group, zip ? index : -1);
            text_add(name, group->string);
            if (zip) {
                text_addf(name, "[%d]", index);
            }
            return recipe;
        }
        index -= size;
    }
    return NULL;
}

/* A selector may name a zip group as a whole, or only some axes of a sweep. */
static bool is_selected(const char *name, const char *selector, bool has_overrides) {
    if (!selector) {
        return !has_overrides || !text_equal(name, "base");
    }
    struct strings wanted = strings_split(selector, ',');
    struct strings parts = strings_split(name, ',');
    bool all = true;
    for (size_t i = 0; i < wanted.count; i++) {
        all = all && strings_contain(&parts, wanted.items[i]);
    }
    strings_free(&wanted);
    strings_free(&parts);
    return all || (text_starts_with(name, selector) && name[strlen(selector)] == '[');
}

static char *topology_of(const cJSON *recipe) {
    struct evidence evidence = {0};
    struct text text = {0};
    srt_recipe_evidence(recipe, &evidence);
    for (size_t i = 0; i < evidence.count; i++) {
        const struct value *value = &evidence.items[i].value;
        text_addf(&text, "%s=%s%g ", evidence.items[i].key, value->text ? value->text : "",
                  value->number);
    }
    evidence_free(&evidence);
    return text_take(&text);
}

static void list_names(const struct strings *names, const char *problem, struct error *error) {
    struct text list = {0};
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++) {
        text_join(&list, " ", names->items[i]);
    }
    if (names->count > MOST_LISTED) {
        text_addf(&list, " and %zu more", names->count - MOST_LISTED);
    }
    error_set(error, 0, "%s; choose one with FILE:VARIANT from %s", problem, text_string(&list));
    text_free(&list);
}

static cJSON *choose(const cJSON *file, const char *selector, struct error *error) {
    bool overrides = cJSON_IsObject(json_get(file, "base"));
    bool has_groups = false;
    for (const cJSON *item = file->child; overrides && item; item = item->next) {
        has_groups = has_groups || strstr(item->string, "override_");
    }
    struct strings all = {0};
    struct strings selected = {0};
    struct strings topologies = {0};
    cJSON *chosen = NULL;
    for (int index = 0; index < MOST_VARIANTS; index++) {
        struct text name = {0};
        cJSON *recipe = (overrides ? override_variant : sweep_variant)(file, index, &name);
        strings_adopt(&all, text_take(&name));
        if (!recipe) {
            free(all.items[--all.count]);
            break;
        }
        if (is_selected(all.items[index], selector, has_groups)) {
            strings_add(&selected, all.items[index]);
            char *topology = topology_of(recipe);
            if (topologies.count < 2 && !strings_contain(&topologies, topology)) {
                strings_add(&topologies, topology);
            }
            free(topology);
            chosen = chosen ? chosen : cJSON_Duplicate(recipe, true);
        }
        cJSON_Delete(recipe);
    }
    if (topologies.count != 1) {
        list_names(chosen ? &selected : &all,
                   chosen ? "holds several topologies" : "has no such variant", error);
        cJSON_Delete(chosen);
        chosen = NULL;
    }
    strings_free(&all);
    strings_free(&selected);
    strings_free(&topologies);
    return chosen;
}

static cJSON *load_extended(const char *path, int depth, struct error *error) {
    cJSON *file = yaml_load(path, error);
    if (file && !cJSON_IsObject(file)) {
        error_set(error, 1, "is no recipe");
        cJSON_Delete(file);
        return NULL;
    }
    const char *parent_name = json_string(json_get(file, "extends"));
    if (!parent_name) {
        return file;
    }
    char *folder = path_folder(path);
    char *parent_path =
        parent_name[0] == '/' ? mem_strdup(parent_name) : path_join(folder, parent_name);
    struct error inner = {0};
    cJSON *parent = depth < MOST_EXTENDS ? load_extended(parent_path, depth + 1, &inner) : NULL;
    if (parent) {
        merge(parent, file, -1);
    } else {
        error_set(error, yaml_line(json_get(file, "extends")), "extends %s: %s", parent_name,
                  depth < MOST_EXTENDS ? inner.message : "the files extend each other in a circle");
    }
    free(parent_path);
    free(folder);
    cJSON_Delete(file);
    return parent;
}

cJSON *srt_recipe_load(const char *path, const char *variant, struct error *error) {
    cJSON *file = load_extended(path, 0, error);
    if (file &&
        (cJSON_IsObject(json_get(file, "base")) || cJSON_IsObject(json_get(file, "sweep")))) {
        cJSON *chosen = choose(file, variant, error);
        cJSON_Delete(file);
        return chosen;
    }
    if (file && (variant || !json_at(file, "resources|roles|backend"))) {
        error_set(error, 0, "%s",
                  variant ? "has one topology and no variants"
                          : "is no recipe: it has no resources, roles or backend");
        cJSON_Delete(file);
        return NULL;
    }
    return file;
}

cJSON *srt_recipe_select(const char *selector, struct error *error) {
    const char *colon = access(selector, F_OK) == 0 ? NULL : strrchr(selector, ':');
    char *path = mem_strndup(selector, colon ? (size_t)(colon - selector) : strlen(selector));
    cJSON *recipe = srt_recipe_load(path, colon ? colon + 1 : NULL, error);
    if (!recipe) {
        error_locate(error, path);
    }
    free(path);
    return recipe;
}
