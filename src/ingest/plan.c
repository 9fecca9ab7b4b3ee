/* Which of the planned files have to be read. */
#include "ingest/plan.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "ingest/naming.h"
#include "store/write/import.h"

#include <string.h>

const struct folder_entry *task_entry(const struct task *task) {
    return &task->folder->entries.items[task->entry];
}

char *task_path(const struct task *task) {
    return path_join(task->folder->path, task_entry(task)->name);
}

const char *plan_shown(const struct plan *plan, const char *path) {
    return plan->working_folder && !text_equal(plan->working_folder, "/")
               ? path_below(path, plan->working_folder)
               : path;
}

int plan_version_of_all(void) {
    int sum = 0;
    for (const struct importer *const *importer = importers; *importer; importer++) {
        sum += (*importer)->version;
    }
    return sum;
}

/* A GPU log is a source of its own, so it leaves the stamp of its result alone. */
static int64_t stamp_task(const struct task *task) {
    const struct folder *folder = task->folder;
    const struct folder_entry *own = task_entry(task);
    const struct folder_entry *first = own;
    while (first > folder->entries.items && text_equal(first[-1].bundle, own->bundle)) {
        first--;
    }
    int64_t stamp = own->stamp;
    for (; first < folder->entries.items + folder->entries.count &&
           text_equal(first->bundle, own->bundle);
         first++) {
        if (first != own && name_has_suffix(first->name, ".json .jsonl .csv") &&
            !strstr(first->name, ".gpu.")) {
            stamp = stamp_combine(stamp, first->stamp);
        }
    }
    for (size_t i = 0; i < task->sidecars.count; i++) {
        stamp = stamp_combine(stamp, task->sidecars.items[i]->stamp);
    }
    int64_t naming = folder->label_file ? folder->label_file->naming_stamp : 0;
    if (task->mapping && folder->label_file) {
        stamp = stamp_combine(stamp, folder->label_file->formats_stamp);
    }
    return naming ? stamp_combine(stamp, naming) : stamp;
}

static const struct importer *importer_named(const char *name) {
    const struct importer *const *importer = importers;
    while (*importer && !text_equal((*importer)->name, name)) {
        importer++;
    }
    return *importer;
}

static void compare_with_seen(struct task *task, struct store *store,
                              const struct ingest_options *options) {
    char *path = task_path(task);
    struct seen_file seen = {0};
    bool found = store && store_find_file(store, path, &seen);
    free(path);
    const struct importer *importer = importer_named(seen.format);
    bool read_always = found && seen.version == VERSION_READ_ALWAYS;
    bool outdated = found && !read_always &&
                    seen.version != (importer ? importer->version : plan_version_of_all());
    task->sidecars = task->is_piped ? (struct sidecar_list){0}
                                    : folder_sidecars_of(task->folder, task_entry(task)->name);
    task->stamp = stamp_task(task);
    task->was_gpu_log = importer && importer->is_gpu_log;
    task->reread = options->force || outdated;
    bool same = found && !task->reread && seen.stamp == task->stamp;
    /* A named file that was skipped is read again, to say why. */
    task->unchanged = same && !read_always && (importer || task->origin != NAMED);
    task->source_id = seen.source_id;
    bool unwanted = task->origin == IF_KNOWN ? !importer
                                             : task->origin == BESIDE && importer &&
                                                   !importer->bundled && !importer->is_gpu_log;
    if (unwanted) {
        task->unchanged = true;
        task->source_id = 0;
        task->was_gpu_log = false;
    }
    task->folder->changed |=
        !same && !unwanted && !task->was_gpu_log && !name_is_sidecar(task_entry(task)->name);
}

void plan_find_unchanged(struct plan *plan, struct store *store) {
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task *task = &plan->tasks.items[i];
        compare_with_seen(task, store, plan->options);
        if (task->unchanged && task->source_id && naming_is_due(plan, task)) {
            task->unchanged = false;
        }
    }
    /* A change among a folder's results may give its logs to other runs. */
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task *task = &plan->tasks.items[i];
        if (task->was_gpu_log && (task->folder->changed || plan->options->gpu_columns)) {
            task->unchanged = false;
        }
    }
}

void plan_free(struct plan *plan) {
    for (size_t i = 0; i < plan->tasks.count; i++) {
        free(plan->tasks.items[i].sidecars.items);
    }
    folders_free(&plan->folders);
    strings_free(&plan->faults);
    strings_free(&plan->roots);
    free(plan->label_files.items);
    free(plan->example);
    free(plan->tasks.items);
    free(plan->working_folder);
}
