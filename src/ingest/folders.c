/* Listing folders. context.c finds their sidecars. */
#include "ingest/folders.h"

#include "base/files.h"
#include "base/mem.h"
#include "base/parallel.h"
#include "importers/kit/catalog.h"
#include "model/key.h"
#include "read/members.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <string.h>

/* Folders and sidecars both begin with their path. */
int compare_by_path(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

struct folder *folders_get(struct folders *folders, const char *path) {
    struct folder **known = tfind(&path, &folders->by_path, compare_by_path);
    if (known) {
        return *known;
    }
    struct folder *folder = mem_zeroed(1, sizeof *folder);
    folder->path = mem_strdup(path);
    mem_check(tsearch(folder, &folders->by_path, compare_by_path));
    if (!text_equal(path, "/")) {
        char *parent = path_folder(path);
        folder->parent = folders_get(folders, parent);
        free(parent);
    }
    return folder;
}

int64_t stamp_combine(int64_t stamp, int64_t more) {
    struct key key = {.low = (uint64_t)stamp};
    key_add_bytes(&key, &more, sizeof more);
    return (int64_t)key.low;
}

int64_t stamp_of(const struct stat *status) {
    return stamp_combine(stamp_combine(status->st_size, status->st_mtim.tv_sec),
                         status->st_mtim.tv_nsec);
}

static int compare_entries(const void *a, const void *b) {
    const struct folder_entry *first = a;
    const struct folder_entry *second = b;
    int order = strcmp(first->bundle, second->bundle);
    /* A tool's JSON tells more than the CSV beside it, so it comes first. */
    order = order ? order
                  : name_has_suffix(second->name, ".json") - name_has_suffix(first->name, ".json");
    return order ? order : strcmp(first->name, second->name);
}

void folder_add_entry(struct folder *folder, const char *name, const struct stat *status,
                      bool is_link) {
    *LIST_PUSH(&folder->entries) = (struct folder_entry){.name = mem_strdup(name),
                                                         .bundle = catalog_set_of(name),
                                                         .is_folder = S_ISDIR(status->st_mode),
                                                         .is_link = is_link,
                                                         .stamp = stamp_of(status)};
}

void folder_list(struct folder *folder) {
    if (folder->listed) {
        return;
    }
    folder->listed = true;
    const struct member *packed = member_find(folder->path);
    for (size_t i = 0; packed && i < packed->names.count; i++) {
        char *path = path_join(folder->path, packed->names.items[i]);
        struct stat status;
        member_stat(path, &status);
        folder_add_entry(folder, path_name(path), &status, false);
        free(path);
    }
    DIR *listing = packed ? NULL : opendir(folder->path);
    for (struct dirent *item; listing && (errno = 0, item = readdir(listing));) {
        struct stat status;
        folder->has_hidden |= item->d_name[0] == '.' && !text_in(item->d_name, ". ..");
        /* A file that has gone since the listing, or a link to nothing, is passed over. */
        if (item->d_name[0] == '.' ||
            fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            continue;
        }
        bool is_link = S_ISLNK(status.st_mode);
        if ((!is_link || fstatat(dirfd(listing), item->d_name, &status, 0) == 0) &&
            (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
            folder_add_entry(folder, item->d_name, &status, is_link);
        }
    }
    folder->failure = packed ? 0 : errno;
    folder->sorted = folder->entries.count;
    if (listing) {
        (void)closedir(listing);
    }
    if (folder->entries.count) {
        qsort(folder->entries.items, folder->entries.count, sizeof(struct folder_entry),
              compare_entries);
    }
}

struct folder_list {
    struct folder **items;
    size_t count;
    size_t capacity;
};

static void list_one(void *context, size_t index) {
    folder_list(((struct folder_list *)context)->items[index]);
}

void folders_list_inside(struct folders *folders, const struct folder *folder) {
    struct folder_list inner = {0};
    for (size_t i = 0; i < folder->entries.count; i++) {
        const struct folder_entry *entry = &folder->entries.items[i];
        if (entry->is_folder && !entry->is_link) {
            char *path = path_join(folder->path, entry->name);
            *LIST_PUSH(&inner) = folders_get(folders, path);
            free(path);
        }
    }
    parallel_for(inner.count, 4, list_one, &inner);
    free(inner.items);
}

size_t folder_find(const struct folder *folder, const char *name) {
    struct folder_entry wanted = {.name = (char *)name, .bundle = catalog_set_of(name)};
    const struct folder_entry *found = folder->sorted
                                           ? bsearch(&wanted, folder->entries.items, folder->sorted,
                                                     sizeof wanted, compare_entries)
                                           : NULL;
    free(wanted.bundle);
    return found ? (size_t)(found - folder->entries.items) : folder->entries.count;
}

static int compare_bundle(const void *bundle, const void *entry) {
    return strcmp(bundle, ((const struct folder_entry *)entry)->bundle);
}

bool folder_may_have(const struct folder *folder, const char *name) {
    if (!folder->listed || folder->failure) {
        return true;
    }
    char *first = mem_strndup(name, strcspn(name, "/"));
    char *bundle = catalog_set_of(first);
    bool found = folder->sorted && bsearch(bundle, folder->entries.items, folder->sorted,
                                           sizeof(struct folder_entry), compare_bundle);
    free(bundle);
    free(first);
    return found;
}

static void free_folder(void *item) {
    struct folder *folder = item;
    for (size_t i = 0; i < folder->entries.count; i++) {
        free(folder->entries.items[i].name);
        free(folder->entries.items[i].bundle);
    }
    free(folder->entries.items);
    free(folder->sidecars.items);
    free(folder->prefixed.items);
    evidence_free(&folder->labels);
    label_file_free(folder->owns_label_file ? folder->label_file : NULL);
    free(folder->lacks);
    free(folder->path);
    free(folder);
}

static void free_sidecar(void *item) {
    struct sidecar_file *file = item;
    pthread_mutex_destroy(&file->lock);
    sidecar_free(&file->content);
    free(file->fault);
    free(file->path);
    free(file);
}

void folders_free(struct folders *folders) {
    tdestroy(folders->by_path, free_folder);
    tdestroy(folders->sidecars_by_path, free_sidecar);
    strings_free(&folders->near_label_files);
    members_free();
    *folders = (struct folders){0};
}
