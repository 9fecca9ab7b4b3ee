#include "ingest/roots.h"

#include "base/files.h"
#include "labels/layout.h"

static bool holds(const char *folder, const char *path) {
    return text_equal(folder, path) || path_below(path, folder) != path;
}

/* The outermost named folder that holds the task's, or else the root of the named files. */
static struct root *root_of(struct plan *plan, const struct task *task) {
    struct root *of_files = &plan->studies.items[plan->studies.count - 1];
    struct root *best = of_files;
    const struct folder *folder = task->folder;
    do {
        best = folder->root ? folder->root : best;
    } while ((folder = folder->parent));
    if (best == of_files) {
        of_files->path = of_files->path ? of_files->path : mem_strdup(task->folder->path);
        while (!holds(of_files->path, task->folder->path)) {
            char *above = path_folder(of_files->path);
            free(of_files->path);
            of_files->path = above;
        }
    }
    return best;
}

static void widen(struct root *root, size_t length) {
    root->study_length = length && length < root->study_length ? length : root->study_length;
}

void roots_assign(struct plan *plan, struct store *store) {
    plan->studies.count = plan->roots.count + 1;
    plan->studies.items = mem_zeroed(plan->studies.count, sizeof(struct root));
    for (size_t i = 0; i < plan->studies.count; i++) {
        plan->studies.items[i] =
            (struct root){.path = i < plan->roots.count ? mem_strdup(plan->roots.items[i]) : NULL,
                          .study_length = SIZE_MAX};
        if (i < plan->roots.count) {
            folders_get(&plan->folders, plan->roots.items[i])->root = &plan->studies.items[i];
        }
    }
    for (struct task *task = plan->tasks.items;
         task && task < plan->tasks.items + plan->tasks.count; task++) {
        bool as_before = task > plan->tasks.items && task->folder == task[-1].folder;
        task->root = as_before ? task[-1].root : root_of(plan, task);
        widen(task->root, plan->options->relabel ? 0 : task->seen.study_length);
    }
    for (struct root *root = plan->studies.items; root < plan->studies.items + plan->studies.count;
         root++) {
        if (root->path) {
            widen(root, strlen(root->path));
            for (const struct folder *above = folders_get(&plan->folders, root->path);
                 store && above; above = above->parent) {
                widen(root, store_has_folder(store, above->path) ? strlen(above->path) : 0);
            }
            root->study = mem_strndup(root->path, root->study_length);
        }
    }
}

void roots_store(const struct plan *plan, struct store *store) {
    for (size_t i = 0; i < plan->roots.count; i++) {
        store_note_folder(store, plan->roots.items[i]);
    }
}

/* Points at the name before the one that `name` points at. */
static const char *name_before(const char *path, const char *name) {
    const char *slash = name - 1 > path ? memrchr(path, '/', (size_t)(name - 1 - path)) : NULL;
    return slash ? slash + 1 : path + 1;
}

const char *roots_place(const struct task *task, const char *path) {
    if (task->is_piped) {
        return path_name(path);
    }
    const char *place =
        name_before(path, path + task->root->study_length + (task->root->study_length > 1));
    struct layout layout = layout_of(path);
    const char *above = path_name(path);
    for (size_t i = 0; layout.folders.count && i <= LAYOUT_FOLDERS; i++) {
        above = name_before(path, above);
    }
    strings_free(&layout.folders);
    return above < place ? above : place;
}

void roots_free(struct plan *plan) {
    for (size_t i = 0; i < plan->studies.count; i++) {
        free(plan->studies.items[i].path);
        free(plan->studies.items[i].study);
    }
    free(plan->studies.items);
}
