/* Which of the planned files have to be read. */
#include "ingest/plan.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "ingest/naming.h"
#include "ingest/roots.h"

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
    struct key key = {.low = (uint64_t)stamp,
                      .high = folder->label_file ? (uint64_t)folder->label_file->stamp : 0};
    key_add_number(&key, (double)task->root->study_length);
    return (int64_t)(key.low | 1);
}

static const struct importer *importer_named(const char *name) {
    const struct importer *const *importer = importers;
    while (*importer && !text_equal((*importer)->name, name)) {
        importer++;
    }
    return *importer;
}

static void compare_with_seen(struct task *task, const struct ingest_options *options) {
    const struct seen_file *seen = &task->seen;
    const struct importer *importer =
        seen->source_id && !seen->skipped ? importer_named(seen->format) : NULL;
    bool read_always = seen->state.version == VERSION_READ_ALWAYS;
    bool outdated = (seen->source_id || seen->skipped) && !read_always &&
                    seen->state.version != (importer ? importer->version : plan_version_of_all());
    task->sidecars = task->is_piped ? (struct sidecar_list){0}
                                    : folder_sidecars_of(task->folder, task_entry(task)->name);
    task->stamp = stamp_task(task);
    task->was_gpu_log = importer && importer->is_gpu_log;
    task->reread = options->force || outdated;
    bool same = !task->reread && !task->is_excluded && seen->state.stamp == task->stamp;
    /* A named file that was skipped is read again, to say why. */
    task->unchanged = same && !read_always && (importer || task->origin != NAMED);
    task->source_id = importer ? seen->source_id : 0;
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
    for (size_t i = 0; store && i < plan->tasks.count; i++) {
        char *path = task_path(&plan->tasks.items[i]);
        store_find_file(store, path, &plan->tasks.items[i].seen);
        free(path);
    }
    roots_assign(plan, store);
    plan->first_turn = store && plan->options->relabel ? store_first_turn(store, plan->tasks.count)
                                                       : -(int64_t)plan->tasks.count;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task *task = &plan->tasks.items[i];
        compare_with_seen(task, plan->options);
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
    roots_free(plan);
    folders_free(&plan->folders);
    strings_free(&plan->faults);
    strings_free(&plan->roots);
    free(plan->label_files.items);
    free(plan->example);
    free(plan->tasks.items);
    free(plan->working_folder);
}
