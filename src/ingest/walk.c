/* From the user's paths to tasks. */
#include "base/files.h"
#include "base/order.h"
#include "importers/kit/catalog.h"
#include "ingest/plan.h"
#include "read/members.h"

#include <errno.h>
#include <search.h>
#include <string.h>

struct walk {
    struct plan *plan;
    void *visited;        /* the real paths of the folders walked */
    struct strings links; /* to folders; followed last, so that a folder keeps its own name */
};

static void add_fault(struct plan *plan, const char *path, int cause) {
    strings_adopt(&plan->faults, text_format("%s: %s", plan_shown(plan, path), strerror(cause)));
}

static void add_task(struct plan *plan, struct folder *folder, size_t index, enum origin origin) {
    struct folder_entry *entry = &folder->entries.items[index];
    /* The firmest reason to read a file wins. */
    if (!entry->task) {
        *LIST_PUSH(&plan->tasks) =
            (struct task){.folder = folder, .entry = index, .origin = origin};
        entry->task = plan->tasks.count;
        folder->first_task = folder->first_task ? folder->first_task : plan->tasks.count;
    }
    enum origin *firmest = &plan->tasks.items[entry->task - 1].origin;
    *firmest = origin < *firmest ? origin : *firmest;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(a, b);
}

/* Returns its real path, which the walk keeps; or NULL if it was walked already. `within` is the
 * real path of the folder that it lies in, if that is known and it is no link. */
static const char *first_visit(struct walk *walk, const char *path, const char *within) {
    char *real = member_find(path) ? mem_strdup(path)
                 : within          ? path_join(within, path_name(path))
                                   : realpath(path, NULL);
    if (!real) {
        add_fault(walk->plan, path, errno);
        return NULL;
    }
    bool first = *(char **)mem_check(tsearch(real, &walk->visited, compare_strings)) == real;
    if (!first) {
        free(real);
    }
    return first ? real : NULL;
}

static void walk_folder(struct walk *walk, const char *path, const char *within);

/* Walks an archive like a folder. False for any other file, and for one that is passed over. */
static bool walk_archive(struct walk *walk, const char *path, bool named) {
    struct error error = {0};
    bool is_open = name_is_archive(path) && archive_open(path, named, &error);
    if (is_open) {
        walk_folder(walk, path, NULL);
    } else if (error_is_set(&error)) {
        strings_adopt(&walk->plan->faults,
                      text_format("%s: %s", plan_shown(walk->plan, path), error.message));
    }
    return is_open || error_is_set(&error);
}

static void walk_folder(struct walk *walk, const char *path, const char *within) {
    const char *real = first_visit(walk, path, within);
    if (!real) {
        return;
    }
    struct folder *folder = folders_get(&walk->plan->folders, path);
    folder_list(folder);
    folders_list_inside(&walk->plan->folders, folder);
    if (folder->failure) {
        add_fault(walk->plan, path, folder->failure);
    }
    for (size_t i = 0; i < folder->entries.count; i++) {
        const struct folder_entry *entry = &folder->entries.items[i];
        char *inner =
            entry->is_folder || name_is_archive(entry->name) ? path_join(path, entry->name) : NULL;
        if (!entry->is_folder) {
            if (!inner || !walk_archive(walk, inner, false)) {
                add_task(walk->plan, folder, i, FOUND);
            }
        } else if (entry->is_link) {
            strings_add(&walk->links, inner);
        } else {
            walk_folder(walk, inner, real);
        }
        free(inner);
    }
}

/* A link to a folder above it is a loop, and would bring in all that lies beside the results. */
static bool leads_up(const char *link) {
    char *folder = path_folder(link);
    char *from = realpath(folder, NULL);
    char *to = realpath(link, NULL);
    bool up = !from || !to || path_below(from, to) != from;
    free(to);
    free(from);
    free(folder);
    return up;
}

static bool may_be_result(const struct folder_entry *entry) {
    return !entry->is_folder && name_has_suffix(entry->name, ".json .jsonl") &&
           !name_is_sidecar(entry->name);
}

/* The rest of the file's set; and, if it is the only result there, any GPU log in its folder. */
static void add_neighbours(struct plan *plan, struct folder *folder, size_t index) {
    const struct folder_entry *entries = folder->entries.items;
    bool is_sidecar = name_is_sidecar(entries[index].name);
    bool alone = may_be_result(&entries[index]);
    for (size_t i = 0; alone && i < folder->entries.count; i++) {
        alone = !may_be_result(&entries[i]) || text_equal(entries[i].bundle, entries[index].bundle);
    }
    size_t first = alone || is_sidecar ? 0 : index;
    while (first && text_equal(entries[first - 1].bundle, entries[index].bundle)) {
        first--;
    }
    for (size_t i = first; i < folder->entries.count; i++) {
        if (!alone && !is_sidecar && !text_equal(entries[i].bundle, entries[index].bundle)) {
            break;
        }
        if (!entries[i].is_folder) {
            add_task(plan, folder, i, is_sidecar ? IF_KNOWN : BESIDE);
        }
    }
}

static void add_named_file(struct plan *plan, const char *path, const struct stat *status) {
    char *parent = path_folder(path);
    struct folder *folder = folders_get(&plan->folders, parent);
    free(parent);
    folder_list(folder);
    size_t index = folder_find(folder, path_name(path));
    if (index == folder->entries.count) {
        folder_add_entry(folder, path_name(path), status, false);
    }
    add_task(plan, folder, index, NAMED);
    add_neighbours(plan, folder, index);
}

static void add_pipe(struct plan *plan) {
    static const char name[] = "(stdin)";
    struct folder *folder =
        folders_get(&plan->folders, plan->working_folder ? plan->working_folder : "/");
    folder_list(folder);
    size_t index = folder->entries.count;
    folder_add_entry(folder, name, &(struct stat){0}, false);
    add_task(plan, folder, index, NAMED);
    plan->tasks.items[plan->tasks.count - 1].is_piped = true;
}

static int compare_tasks(const void *a, const void *b) {
    const struct task *first = a;
    const struct task *second = b;
    size_t left = first->folder == second->folder ? first->entry : first->folder->first_task;
    size_t right = first->folder == second->folder ? second->entry : second->folder->first_task;
    return (left > right) - (left < right);
}

bool plan_walk(struct plan *plan, struct error *error) {
    const struct strings *paths = plan->options->paths;
    struct walk walk = {.plan = plan};
    plan->working_folder = path_absolute(".");
    size_t missing = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (plan->options->piped && text_equal(paths->items[i], "-")) {
            add_pipe(plan);
            continue;
        }
        struct stat status;
        char *path = stat(paths->items[i], &status) == 0 ? path_absolute(paths->items[i]) : NULL;
        if (!path) {
            add_fault(plan, paths->items[i], errno);
            missing++;
        } else if (S_ISDIR(status.st_mode)) {
            strings_add(&plan->roots, path);
            walk_folder(&walk, path, NULL);
        } else if (walk_archive(&walk, path, true)) {
            strings_add(&plan->roots, path);
        } else {
            add_named_file(plan, path, &status);
        }
        free(path);
    }
    for (size_t i = 0; i < walk.links.count; i++) {
        if (!leads_up(walk.links.items[i])) {
            walk_folder(&walk, walk.links.items[i], NULL);
        }
    }
    tdestroy(walk.visited, free);
    strings_free(&walk.links);
    order_items(plan->tasks.items, plan->tasks.count, sizeof(struct task), compare_tasks);
    bool ok = !missing || missing < paths->count || FAIL(error, "%s", plan->faults.items[0]);
    for (size_t i = 0; ok && i < plan->tasks.count; i++) {
        ok = folders_prepare(&plan->folders, plan->tasks.items[i].folder, error);
    }
    return ok;
}
