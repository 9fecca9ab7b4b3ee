#include "ingest/naming.h"

#include "base/files.h"
#include "base/mem.h"
#include "ingest/roots.h"
#include "labels/exclusions.h"
#include "labels/path.h"

#include <string.h>

struct naming {
    struct path_pattern *pattern; /* the first that matches, or NULL */
    struct match match;
    bool alone; /* no other pattern stands beside it */
    enum rank rank;
    struct evidence labels;
    struct error fault;
};

const char *naming_relative(const struct plan *plan, const char *path) {
    for (size_t i = 0; i < plan->roots.count; i++) {
        const char *below = path_below(path, plan->roots.items[i]);
        if (below != path) {
            return below;
        }
    }
    return plan_shown(plan, path);
}

static void try_patterns(const struct path_patterns *patterns, const char *path, enum rank rank,
                         struct naming *naming) {
    for (size_t i = 0; !naming->pattern && i < patterns->count; i++) {
        if (path_pattern_match(&patterns->items[i], path, &naming->match)) {
            naming->pattern = &patterns->items[i];
            naming->alone = patterns->count == 1;
            naming->rank = rank;
            path_pattern_labels(naming->pattern, &naming->match, rank, &naming->labels,
                                &naming->fault);
        }
    }
}

/* The match points into `path`. The caller frees the labels. */
static void find_pattern(const struct plan *plan, const struct task *task, const char *path,
                         struct naming *naming) {
    const struct path_patterns *flags = &plan->options->patterns;
    if (flags->count) {
        try_patterns(flags, naming_relative(plan, path), RANK_FLAG_PATTERN, naming);
        try_patterns(flags, task->origin == FOUND ? "" : path_name(path), RANK_FLAG_PATTERN,
                     naming);
    }
    for (const struct label_file *file = task->folder->label_file; file; file = file->above) {
        try_patterns(&file->paths, path_below(path, file->folder), RANK_YAML_PATTERN, naming);
    }
}

bool naming_is_due(const struct plan *plan, const struct task *task) {
    struct naming naming = {0};
    if (plan->options->patterns.count) {
        char *path = task_path(task);
        find_pattern(plan, task, path, &naming);
        evidence_free(&naming.labels);
        free(path);
    }
    return plan->options->relabel || naming.rank == RANK_FLAG_PATTERN;
}

void naming_exclude(struct plan *plan) {
    const struct strings *flags = &plan->options->excluded;
    size_t kept = 0;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task task = plan->tasks.items[i];
        char *path = flags->count || task.folder->label_file ? task_path(&task) : NULL;
        for (const struct label_file *file = task.folder->label_file; file; file = file->above) {
            task.is_excluded |= task.origin != NAMED && !name_is_sidecar(task_entry(&task)->name) &&
                                globs_exclude(&file->excluded, path_below(path, file->folder));
        }
        if (!flags->count || !globs_exclude(flags, naming_relative(plan, path))) {
            plan->tasks.items[kept++] = task;
        }
        free(path);
    }
    plan->tasks.count = kept;
}

static bool has_one_load(const struct reading *reading) {
    static const enum column loads[] = {RUN_CONCURRENCY, RUN_REQUEST_RATE, RUN_BATCH_SIZE};
    bool same = true;
    for (size_t i = 1; same && i < reading->runs.count; i++) {
        for (size_t j = 0; j < COUNT(loads); j++) {
            same = same && fmax(run_number(reading->runs.items[i], loads[j]), 0) ==
                               fmax(run_number(reading->runs.items[0], loads[j]), 0);
        }
    }
    return same;
}

void naming_apply(const struct plan *plan, const struct task *task, struct reading *reading) {
    struct naming naming = {0};
    const char *shown = roots_place(task, reading->path);
    struct run_place place = {.one_load = has_one_load(reading)};
    find_pattern(plan, task, reading->path, &naming);
    char *rest = NULL;
    if (naming.pattern && !error_is_set(&naming.fault)) {
        rest = path_pattern_remainder(naming.pattern, &naming.match, shown, naming.alone);
        place.rest_rank = naming.rank == RANK_FLAG_PATTERN ? RANK_FLAG_REST : RANK_YAML_REST;
    }
    for (size_t i = 0; i < reading->runs.count; i++) {
        struct run *run = reading->runs.items[i];
        run->place = place;
        run->place.path = mem_strdup(shown);
        run->place.rest = mem_strdup(rest);
        labels_from_path(run);
        evidence_add_all(&run->evidence, rest ? &naming.labels : &(struct evidence){0});
        evidence_add_all(&run->evidence, &task->folder->labels);
        label_file_add_aliases(task->folder->label_file, &run->evidence);
    }
    free(rest);
    evidence_free(&naming.labels);
}

void naming_count(struct plan *plan, const struct task *task) {
    if (!plan->options->patterns.count && !task->folder->label_file) {
        return;
    }
    struct naming naming = {0};
    char *path = task_path(task);
    find_pattern(plan, task, path, &naming);
    if (naming.pattern) {
        naming.pattern->matched++;
        if (error_is_set(&naming.fault) && !naming.pattern->faults++) {
            naming.pattern->first_fault =
                text_format("%s: %s", plan_shown(plan, path), naming.fault.message);
        }
    }
    for (struct label_file *file = task->folder->label_file; file; file = file->above) {
        if (!file->example && file->paths.count) {
            file->example = mem_strdup(path_below(path, file->folder));
            *LIST_PUSH(&plan->label_files) = file;
        }
    }
    plan->example = plan->example ? plan->example : mem_strdup(naming_relative(plan, path));
    evidence_free(&naming.labels);
    free(path);
}

static void note(const struct plan *plan, const char *subject, char *message) {
    plan->options->on_event(plan->options->context, INGEST_NOTE, subject, message);
    free(message);
}

/* With `partly`, the import covers only some of what the patterns are meant for. */
static void report_patterns(const struct plan *plan, const struct path_patterns *patterns,
                            const char *file, const char *example, bool partly) {
    size_t matched = 0;
    for (size_t i = 0; i < patterns->count; i++) {
        matched += patterns->items[i].matched;
    }
    for (size_t i = 0; example && i < patterns->count; i++) {
        const struct path_pattern *pattern = &patterns->items[i];
        char *subject = file ? text_format("%s:%ld: the pattern", file, pattern->line)
                             : mem_strdup("the pattern");
        if (pattern->faults) {
            note(plan, subject,
                 text_format("\"%s\" was not used for %zu file%s, such as %s", pattern->text,
                             pattern->faults, pattern->faults == 1 ? "" : "s",
                             pattern->first_fault));
        } else if (!pattern->matched && !(partly && matched)) {
            note(plan, subject,
                 text_format("\"%s\" labels no result; it must match a whole path, such as %s",
                             pattern->text, example));
        }
        free(subject);
    }
}

void naming_report(struct plan *plan) {
    report_patterns(plan, &plan->options->patterns, NULL, plan->example, false);
    for (size_t i = 0; i < plan->label_files.count; i++) {
        const struct label_file *file = plan->label_files.items[i];
        bool partly = true;
        for (size_t j = 0; j < plan->roots.count; j++) {
            partly = partly && path_below(file->path, plan->roots.items[j]) == file->path;
        }
        report_patterns(plan, &file->paths, plan_shown(plan, file->path), file->example, partly);
    }
    const struct strings *near = &plan->folders.near_label_files;
    for (size_t i = 0; i < near->count; i++) {
        note(plan, plan_shown(plan, near->items[i]),
             mem_strdup("is ignored: a file of labels must be named benchdb.yaml"));
    }
}
