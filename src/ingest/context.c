/* Which sidecars apply to the results in a folder. */
#include "base/files.h"
#include "base/mem.h"
#include "importers/kit/catalog.h"
#include "ingest/folders.h"
#include "read/members.h"

#include <search.h>
#include <string.h>
#include <unistd.h>

static const char label_file[] = "benchdb.yaml";

static bool is_label_file(const char *name) {
    return text_starts_with(name, label_file) && name_unpacked_length(name) == strlen(label_file);
}

bool name_is_sidecar(const char *name) {
    return catalog_sidecar_named(name, NULL) || is_label_file(name);
}

void sidecar_file_load(struct sidecar_file *file) {
    pthread_mutex_lock(&file->lock);
    struct error error = {0};
    if (!file->loaded && !file->read(file->path, &file->content, &error)) {
        file->fault = mem_zeroed(1, sizeof error);
        *file->fault = error;
    }
    file->loaded = true;
    pthread_mutex_unlock(&file->lock);
}

static struct sidecar_file *sidecar_at(struct folders *folders, char *path, int64_t stamp,
                                       sidecar_reader *read) {
    struct sidecar_file **known = tfind(&path, &folders->sidecars_by_path, compare_by_path);
    if (known) {
        free(path);
        return *known;
    }
    struct sidecar_file *file = mem_zeroed(1, sizeof *file);
    *file = (struct sidecar_file){
        .path = path, .stamp = stamp, .read = read, .lock = PTHREAD_MUTEX_INITIALIZER};
    mem_check(tsearch(file, &folders->sidecars_by_path, compare_by_path));
    return file;
}

/* The path of the file, also if it is compressed; or NULL. Folders above the named ones may be
 * huge, so they are asked for the one name and never listed. */
static char *find(struct folder *folder, const char *name, struct stat *status) {
    bool possible = !text_equal(folder->lacks, name) && folder_may_have(folder, name);
    for (size_t i = 0; possible && packings[i]; i++) {
        char *path = text_format("%s/%s%s", folder->parent ? folder->path : "", name, packings[i]);
        if (member_stat(path, status) && S_ISREG(status->st_mode)) {
            return path;
        }
        free(path);
    }
    if (possible) {
        free(folder->lacks);
        folder->lacks = mem_strdup(name);
    }
    return NULL;
}

struct search {
    struct sidecar_search base;
    struct folders *folders;
    struct folder *folder;
};

static struct folder *folder_at(const struct sidecar_search *base, int level) {
    struct folder *folder = ((const struct search *)base)->folder;
    while (folder && level--) {
        folder = folder->parent;
    }
    return folder;
}

static const char *name_at(struct sidecar_search *base, int level) {
    const struct folder *folder = folder_at(base, level);
    return folder ? path_name(folder->path) : "";
}

static struct strings list_names(struct sidecar_search *base, int level) {
    struct folder *folder = folder_at(base, level);
    struct strings names = {0};
    if (folder) {
        folder_list(folder);
    }
    for (size_t i = 0; folder && i < folder->entries.count; i++) {
        strings_add(&names, folder->entries.items[i].name);
    }
    return names;
}

static bool use(struct sidecar_search *base, int level, const char *path, sidecar_reader *read) {
    const struct search *search = (struct search *)base;
    struct folder *folder = folder_at(base, level);
    struct stat status;
    char *found = folder ? find(folder, path, &status) : NULL;
    if (!found) {
        return false;
    }
    *LIST_PUSH(&search->folder->sidecars) =
        sidecar_at(search->folders, found, stamp_of(&status), read);
    return true;
}

/* By their prefixes alone. */
static int compare_prefixed(const void *a, const void *b) {
    const struct sidecar_file *first = *(struct sidecar_file *const *)a;
    const struct sidecar_file *second = *(struct sidecar_file *const *)b;
    int order = (first->prefix > second->prefix) - (first->prefix < second->prefix);
    return order ? order : strncmp(path_name(first->path), path_name(second->path), first->prefix);
}

static void add_beside(struct folders *folders, struct folder *folder,
                       const struct sidecar_kind *kind) {
    for (size_t i = 0; i < folder->entries.count; i++) {
        const struct folder_entry *entry = &folder->entries.items[i];
        size_t prefix;
        if (!entry->is_folder && catalog_sidecar_named(entry->name, &prefix) == kind) {
            struct sidecar_file *file =
                sidecar_at(folders, path_join(folder->path, entry->name), entry->stamp, kind->read);
            struct sidecar_list *list = prefix ? &folder->prefixed : &folder->sidecars;
            file->prefix = prefix;
            *LIST_PUSH(list) = file;
        }
    }
}

struct sidecar_list folder_sidecars_of(const struct folder *folder, const char *name) {
    struct sidecar_list list = {0};
    for (size_t i = 0; i < folder->sidecars.count; i++) {
        *LIST_PUSH(&list) = folder->sidecars.items[i];
    }
    struct sidecar_file wanted = {.path = (char *)name};
    while (folder->prefixed.count && name[wanted.prefix++]) {
        struct sidecar_file **found =
            bsearch(&(struct sidecar_file *){&wanted}, folder->prefixed.items,
                    folder->prefixed.count, sizeof(struct sidecar_file *), compare_prefixed);
        if (found) {
            *LIST_PUSH(&list) = *found;
        }
    }
    return list;
}

/* The user meant such a file to count, so it must not be passed over in silence. */
static void find_near_label_files(struct folders *folders, const struct folder *folder) {
    static const char *const unlisted[] = {".benchdb.yaml", ".benchdb.yml", "benchdb.yml"};
    for (size_t i = 0; i < folder->entries.count; i++) {
        const char *name = folder->entries.items[i].name;
        if (strncasecmp(name, label_file, strlen("benchdb.y")) == 0 && !is_label_file(name) &&
            name_has_suffix(name, ".yaml .yml .txt")) {
            strings_adopt(&folders->near_label_files, path_join(folder->path, name));
        }
    }
    for (size_t i = 0; i < COUNT(unlisted); i++) {
        char *path = path_join(folder->path, unlisted[i]);
        if ((!folder->listed || (*unlisted[i] == '.' && folder->has_hidden)) &&
            access(path, F_OK) == 0) {
            strings_add(&folders->near_label_files, path);
        }
        free(path);
    }
}

static bool read_labels(struct folders *folders, struct folder *folder, struct error *error) {
    if (!folder || folder->has_labels) {
        return true;
    }
    if (!read_labels(folders, folder->parent, error)) {
        return false;
    }
    folder->has_labels = true;
    if (folder->parent) {
        evidence_add_all(&folder->labels, &folder->parent->labels);
        folder->label_file = folder->parent->label_file;
    }
    find_near_label_files(folders, folder);
    char *path = find(folder, label_file, &(struct stat){0});
    if (!path) {
        return true;
    }
    folder->label_file = label_file_load(path, folder->label_file, error);
    folder->owns_label_file = true;
    free(path);
    if (folder->label_file) {
        evidence_add_all(&folder->labels, &folder->label_file->labels);
    }
    return folder->label_file != NULL;
}

bool folders_prepare(struct folders *folders, struct folder *folder, struct error *error) {
    if (folder->prepared) {
        return true;
    }
    folder->prepared = true;
    struct search search = {{name_at, list_names, use}, folders, folder};
    for (const struct sidecar_kind *const *kind = catalog_sidecars(); *kind; kind++) {
        if ((*kind)->find) {
            (*kind)->find(&search.base);
        } else {
            add_beside(folders, folder, *kind);
        }
    }
    if (folder->prefixed.count) {
        qsort(folder->prefixed.items, folder->prefixed.count, sizeof(struct sidecar_file *),
              compare_prefixed);
    }
    return read_labels(folders, folder, error);
}
