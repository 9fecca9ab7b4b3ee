#include "ingest/mappings.h"

#include "base/files.h"
#include "base/suggest.h"
#include "importers/custom/custom.h"

struct use {
    const struct label_file *file;
    struct mapping *mapping;
    bool *found; /* for each binding */
    struct strings names;
    char *example; /* the first file that it matches; NULL if none does */
};

struct uses {
    struct use *items;
    size_t count;
    size_t capacity;
};

static struct use *use_of(struct uses *uses, const struct label_file *file,
                          struct mapping *mapping) {
    for (size_t i = 0; i < uses->count; i++) {
        if (uses->items[i].mapping == mapping) {
            return &uses->items[i];
        }
    }
    struct use *use = LIST_PUSH(uses);
    *use =
        (struct use){file, mapping, mem_zeroed(mapping->bindings.count, sizeof(bool)), {0}, NULL};
    return use;
}

static size_t first_missing(const struct use *use) {
    size_t i = 0;
    while (i < use->mapping->bindings.count && use->found[i]) {
        i++;
    }
    return i;
}

static void assign(struct uses *uses, struct task *task, const char *path) {
    for (const struct label_file *file = task->folder->label_file; file; file = file->above) {
        for (size_t i = 0; i < file->mappings.count; i++) {
            struct use *use = use_of(uses, file, &file->mappings.items[i]);
            const struct path_patterns *globs = &use->mapping->files;
            for (size_t j = 0; j < globs->count && !task->mapping; j++) {
                if (path_pattern_match(&globs->items[j], path_below(path, file->folder),
                                       &(struct match){0})) {
                    task->mapping = use->mapping;
                    use->example = use->example ? use->example : mem_strdup(path);
                }
            }
            if (task->mapping == use->mapping &&
                first_missing(use) < use->mapping->bindings.count) {
                custom_try_mapping(path, use->mapping, use->found, &use->names);
            }
        }
    }
}

static bool is_imported_whole(const struct plan *plan, const struct label_file *file) {
    bool whole = false;
    for (size_t i = 0; i < plan->roots.count; i++) {
        whole = whole || path_below(file->path, plan->roots.items[i]) != file->path;
    }
    return whole;
}

static bool check(const struct plan *plan, const struct use *use, struct error *error) {
    const struct mapping *mapping = use->mapping;
    const char *yaml = plan_shown(plan, use->file->path);
    if (!use->example && is_imported_whole(plan, use->file)) {
        char *subject = text_format("%s:%ld: the mapping", yaml, mapping->line);
        char *message =
            text_format("for \"%s\" matches no file; it must match a whole path below its folder",
                        mapping->files.items[0].text);
        plan->options->on_event(plan->options->context, INGEST_NOTE, subject, message);
        free(message);
        free(subject);
    }
    if (!use->example || first_missing(use) == mapping->bindings.count) {
        return true;
    }
    const char *example = plan_shown(plan, use->example);
    const struct binding *binding = &mapping->bindings.items[first_missing(use)];
    struct suggestion suggestion = {.typed = binding->from};
    for (size_t i = 0; i < use->names.count; i++) {
        suggest_offer(&suggestion, use->names.items[i]);
    }
    if (mapping->each && !use->names.count) {
        return FAIL(error, "%s:%ld: the mapped files, such as %s, have no runs at \"%s\"", yaml,
                    mapping->each_line, example, mapping->each);
    }
    if (strings_contain(&use->names, binding->from)) {
        return FAIL(error, "%s:%ld: %s needs numbers, but \"%s\" holds none in files such as %s",
                    yaml, binding->line, binding->key, binding->from, example);
    }
    return FAIL(error, "%s:%ld: the mapped files, such as %s, have no \"%s\"%s", yaml,
                binding->line, example, binding->from, suggest_phrase(&suggestion, ""));
}

bool mappings_assign(struct plan *plan, struct error *error) {
    struct uses uses = {0};
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task *task = &plan->tasks.items[i];
        const struct label_file *file = task->folder->label_file;
        if (file && file->formats_stamp && task->origin != BESIDE && !task->is_piped &&
            !name_is_sidecar(task_entry(task)->name)) {
            char *path = task_path(task);
            assign(&uses, task, path);
            free(path);
        }
    }
    bool ok = true;
    for (size_t i = 0; i < uses.count; i++) {
        ok = ok && check(plan, &uses.items[i], error);
        free(uses.items[i].found);
        free(uses.items[i].example);
        strings_free(&uses.items[i].names);
    }
    free(uses.items);
    return ok;
}
