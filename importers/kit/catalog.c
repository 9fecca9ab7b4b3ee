#include "importers/kit/catalog.h"

#include <pthread.h>

enum { MOST_SIDECAR_KINDS = 16 };

static struct {
    struct special_keys keys;
    const struct sidecar_kind *sidecars[MOST_SIDECAR_KINDS + 1];
    struct text fixed_names;
    struct strings set_endings;
    struct strings table_endings;
    struct strings set_aliases;
} catalog;

static void add_names(struct strings *list, const char *names) {
    struct strings more = names ? strings_split(names, ' ') : (struct strings){0};
    for (size_t i = 0; i < more.count; i++) {
        strings_add(list, more.items[i]);
    }
    strings_free(&more);
}

static void gather_sidecars(void) {
    size_t count = 0;
    for (enum sidecar_scope scope = 0; scope < SCOPE_COUNT; scope++) {
        for (const struct importer *const *at = importers; *at; at++) {
            for (const struct sidecar_kind *kind = (*at)->sidecars; kind && kind->read; kind++) {
                if (kind->scope == scope && count < MOST_SIDECAR_KINDS) {
                    catalog.sidecars[count++] = kind;
                }
            }
        }
    }
}

static void gather(void) {
    for (const struct importer *const *at = importers; *at; at++) {
        special_keys_add(&catalog.keys, (*at)->big_arrays, KEY_LIFTED);
        special_keys_add(&catalog.keys, (*at)->unread_keys, KEY_UNREAD);
        special_keys_add(&catalog.keys, (*at)->unread_texts, KEY_UNREAD_IF_TEXT);
        add_names(&catalog.set_endings, (*at)->set_endings);
        add_names(&catalog.table_endings, (*at)->table_endings);
        add_names(&catalog.set_aliases, (*at)->set_aliases);
        if ((*at)->fixed_names) {
            text_join(&catalog.fixed_names, " ", (*at)->fixed_names);
        }
    }
    gather_sidecars();
}

static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, gather);
}

const struct special_keys *catalog_special_keys(void) {
    prepare();
    return &catalog.keys;
}

static bool cut_ending(char *stem, const struct strings *endings) {
    for (size_t i = 0; i < endings->count; i++) {
        if (text_ends_with(stem, endings->items[i])) {
            stem[strlen(stem) - strlen(endings->items[i])] = '\0';
            return true;
        }
    }
    return false;
}

char *catalog_set_of(const char *file_name) {
    prepare();
    char *stem = file_stem(file_name);
    size_t length = strlen(stem);
    for (size_t i = 0; i < catalog.set_aliases.count; i++) {
        const char *alias = catalog.set_aliases.items[i];
        if (strncmp(alias, stem, length) == 0 && alias[length] == '=') {
            free(stem);
            return mem_strdup(alias + length + 1);
        }
    }
    if (!cut_ending(stem, &catalog.set_endings) && !name_has_suffix(file_name, ".json .jsonl")) {
        cut_ending(stem, &catalog.table_endings);
    }
    return stem;
}

bool catalog_is_fixed_name(const struct run *run, const char *part, bool is_stem) {
    prepare();
    bool fixed = text_in(part, catalog.fixed_names.data);
    for (const struct importer *const *at = importers; *at && !fixed; at++) {
        fixed = ((*at)->is_fixed_name && (*at)->is_fixed_name(run, part, is_stem)) ||
                ((*at)->own_names && text_equal(run_text(run, RUN_TOOL), (*at)->name) &&
                 pattern_find((*at)->own_names, part, NULL));
    }
    return fixed;
}

const struct sidecar_kind *const *catalog_sidecars(void) {
    prepare();
    return catalog.sidecars;
}

const struct sidecar_kind *catalog_sidecar_named(const char *file_name, size_t *prefix) {
    size_t length = name_unpacked_length(file_name);
    for (const struct sidecar_kind *const *kind = catalog_sidecars(); *kind; kind++) {
        const char *name = (*kind)->file_name;
        size_t own = name ? strlen(name) : 0;
        if (name && (own == length || (own < length && !(*kind)->find)) &&
            strncasecmp(file_name + length - own, name, own) == 0) {
            if (prefix) {
                *prefix = length - own;
            }
            return *kind;
        }
    }
    return NULL;
}
