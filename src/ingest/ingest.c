/* The writer: turns each file's outcome into rows, counts and events. A batch holds whole files. */
#include "ingest/ingest.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "ingest/mappings.h"
#include "ingest/naming.h"
#include "ingest/pipeline.h"
#include "labels/layout.h"
#include "store/write/import.h"

#include <string.h>
#include <unistd.h>

/* A batch is committed at this many bytes of requests and samples, which bounds both memory and the
 * work that a crash loses; or once it doubles the number of files, because each commit rewrites
 * most of the indexes on keys. */
enum { BATCH_BYTES = 8 << 20, LEAST_BATCH_FILES = 4096 };

struct writer {
    const struct ingest_options *options;
    struct plan *plan;
    struct store *store;
    struct ingest_counts *counts;
    struct error *error;
    size_t batch_bytes;
    size_t committed; /* tasks */
    struct {
        struct task *items; /* GPU logs, which wait for the rest of their folder */
        size_t count;
        size_t capacity;
    } logs;
    struct {
        int64_t *items;
        size_t count;
        size_t capacity;
    } sources;
};

static void tell(const struct writer *writer, enum ingest_event event, const char *path,
                 const char *message) {
    if (event != INGEST_FILE || writer->options->describe) {
        writer->options->on_event(writer->options->context, event, plan_shown(writer->plan, path),
                                  message);
    }
}

static void reject(struct writer *writer, const char *path, struct error fault) {
    error_locate(&fault, plan_shown(writer->plan, path));
    tell(writer, INGEST_REJECTED, path, fault.message);
    writer->counts->rejected++;
}

static void tell_notes(const struct writer *writer, const char *path, const struct strings *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        tell(writer, INGEST_NOTE, path, notes->items[i]);
    }
}

static struct source source_of(struct writer *writer, const struct task *task) {
    return (struct source){.path = task->outcome->path,
                           .stem = task_entry(task)->bundle,
                           .format = task->outcome->importer->name,
                           .force = writer->options->force,
                           .reread = task->reread,
                           .relabel = writer->options->relabel};
}

static void note_file(struct writer *writer, const struct task *task, int64_t source_id,
                      bool settled) {
    const struct outcome *outcome = task->outcome;
    int version = source_id                                       ? outcome->importer->version
                  : outcome->importer || outcome->reading.skipped ? VERSION_READ_ALWAYS
                                                                  : plan_version_of_all();
    struct seen_file seen = {task->stamp, version, source_id, ""};
    store_note_file(writer->store, outcome->path, settled ? &seen : NULL);
}

/* Returns whether all of the run's sidecars could be read. */
static bool use_sidecars(struct writer *writer, const struct task *task, int64_t run_id) {
    bool ok = true;
    for (size_t i = 0; i < task->sidecars.count; i++) {
        struct sidecar_file *file = task->sidecars.items[i];
        if (!file->reported && file->fault) {
            reject(writer, file->path, *file->fault);
        } else if (!file->reported) {
            tell_notes(writer, file->path, &file->content.notes);
        }
        file->reported = true;
        ok = ok && !file->fault;
        if (file->content.environment && run_id) {
            store_put_environment(writer->store, run_id, NULL, file->content.environment);
        }
    }
    return ok;
}

/* Which of a home-made file's names filled which column. */
static void add_sources(struct text *message, const struct run *run) {
    cJSON *extra =
        text_equal(run_text(run, RUN_TOOL), "custom") ? cJSON_Parse(run->extra_text) : NULL;
    const cJSON *sources = json_get(extra, "columns");
    for (const cJSON *item = sources ? sources->child : NULL; item; item = item->next) {
        text_addf(message, "%s%s from \"%s\"", item == sources->child ? "; " : ", ", item->string,
                  item->valuestring);
    }
    cJSON_Delete(extra);
}

static void describe_runs(struct writer *writer, const struct outcome *outcome, const size_t *tally,
                          int64_t known_id) {
    static const char *const words[] = {[PUT_ADDED] = "added",
                                        [PUT_KNOWN] = "already known",
                                        [PUT_JOINED] = "joined to a known run",
                                        [PUT_REMOVED] = "removed earlier"};
    struct text message = {0};
    text_addf(&message, "%s:", outcome->importer->name);
    for (size_t i = 0, shown = 0; i < COUNT(words); i++) {
        if (tally[i]) {
            text_addf(&message, "%s %zu %s%s", shown++ ? "," : "", tally[i],
                      i               ? ""
                      : tally[i] == 1 ? "run "
                                      : "runs ",
                      words[i]);
        }
    }
    char *other = known_id ? store_run_path(writer->store, known_id) : NULL;
    if (other && !text_equal(other, outcome->path)) {
        text_addf(&message, ", same as %s", plan_shown(writer->plan, other));
    }
    add_sources(&message, outcome->reading.runs.items[0]);
    tell(writer, INGEST_FILE, outcome->path, message.data);
    free(other);
    text_free(&message);
}

static void write_runs(struct writer *writer, const struct task *task) {
    const struct reading *reading = &task->outcome->reading;
    struct source source = source_of(writer, task);
    store_open_source(writer->store, &source);
    size_t tally[PUT_REMOVED + 1] = {0};
    int64_t run_id = 0;
    int64_t known_id = 0;
    for (size_t i = 0; i < reading->runs.count; i++) {
        enum put_outcome put =
            store_put_run(writer->store, &source, reading->runs.items[i], &run_id);
        known_id = put == PUT_KNOWN || put == PUT_JOINED ? run_id : known_id;
        tally[put]++;
    }
    /* What is piped in adds to what was piped in before. */
    bool whole = !error_is_set(&reading->error) && !task->is_piped;
    writer->counts->superseded +=
        source.is_new ? 0 : store_close_source(writer->store, source.id, whole);
    note_file(writer, task, source.id, use_sidecars(writer, task, run_id) && whole);
    writer->counts->added += tally[PUT_ADDED];
    writer->counts->known += tally[PUT_KNOWN];
    writer->counts->joined += tally[PUT_JOINED];
    writer->counts->removed += tally[PUT_REMOVED];
    writer->counts->recognized++;
    *LIST_PUSH(&writer->sources) = source.id;
    naming_count(writer->plan, task);
    if (writer->options->describe) {
        describe_runs(writer, task->outcome, tally, known_id);
    }
}

static void write_log(struct writer *writer, const struct task *task) {
    struct reading *reading = &task->outcome->reading;
    struct source source = source_of(writer, task);
    /* c8-s2.gpu.csv is never the log of c8-s1, even if that is the only run there. */
    bool named_for_a_run = layout_parse_stem(source.stem, &(struct run_name){0});
    int64_t run_id = store_find_log_run(writer->store, &source, &reading->log, !named_for_a_run);
    store_open_source(writer->store, &source);
    bool added = run_id >= 0 && store_put_gpu_log(writer->store, &source, &reading->log, run_id);
    note_file(writer, task, source.id, !error_is_set(&reading->error));
    writer->counts->gpu_logs += added;
    writer->counts->recognized++;
    char *run =
        run_id > 0 && writer->options->describe ? store_run_path(writer->store, run_id) : NULL;
    char *message =
        text_format("%s: %zu sample%s %s, for %s", source.format, reading->log.count,
                    reading->log.count == 1 ? "" : "s", added ? "added" : "not added again",
                    run      ? path_name(run)
                    : run_id ? "a removed run"
                             : "no run");
    tell(writer, INGEST_FILE, source.path, message);
    free(message);
    free(run);
}

static void write_waiting_logs(struct writer *writer) {
    for (size_t i = 0; i < writer->logs.count; i++) {
        write_log(writer, &writer->logs.items[i]);
        outcome_free(writer->logs.items[i].outcome);
    }
    writer->logs.count = 0;
}

/* A sidecar that describes a whole profile counts by itself; any other only through its results. */
static void write_sidecar(struct writer *writer, const struct task *task) {
    const struct sidecar_kind *kind = catalog_sidecar_named(task_entry(task)->name, NULL);
    const char *profile =
        kind && kind->profile_of ? kind->profile_of(path_name(task->folder->path)) : NULL;
    for (size_t i = 0; profile && i < task->sidecars.count; i++) {
        struct sidecar_file *file = task->sidecars.items[i];
        if (text_equal(file->path, task->outcome->path)) {
            sidecar_file_load(file);
            if (file->content.environment) {
                store_put_environment(writer->store, 0, profile, file->content.environment);
                writer->counts->recognized++;
            } else if (!file->reported) {
                reject(writer, file->path, *file->fault);
                file->reported = true;
            }
        }
    }
    tell(writer, INGEST_FILE, task->outcome->path, "a sidecar, read with the results near it");
}

static void skip(struct writer *writer, const struct task *task, const char *path,
                 const char *reason) {
    writer->counts->skipped += task->origin <= FOUND;
    if (task->origin == FOUND &&
        (reason || name_has_suffix(path_name(path), ".json .jsonl .csv .tsv"))) {
        tell(writer, INGEST_SKIPPED, path, reason ? reason : "");
    }
    char *message = text_format("%s skipped: %s", task->origin == NAMED ? "was" : "",
                                reason ? reason : "no benchmark result");
    if (task->origin <= FOUND) {
        tell(writer, task->origin == NAMED ? INGEST_NOTE : INGEST_FILE, path, text_trim(message));
    }
    free(message);
}

static void write_nothing(struct writer *writer, const struct task *task) {
    const struct outcome *outcome = task->outcome;
    const struct reading *reading = &outcome->reading;
    if (error_is_set(&reading->error) || reading->undecoded) {
        writer->counts->skipped += reading->undecoded;
        note_file(writer, task, 0, false);
        return;
    }
    if (task->origin == NAMED && !outcome->importer && !reading->skipped) {
        reject(
            writer, outcome->path,
            name_has_suffix(path_name(outcome->path), ".yaml .yml")
                ? (struct
                   error){1,
                          "not a benchmark result; a recipe goes with its results, as --recipe FILE"}
                : (struct error){
                      1, "not a benchmark result or GPU log in any format that benchdb reads"});
        return;
    }
    int64_t source_id = store_find_source(writer->store, outcome->path);
    writer->counts->superseded +=
        source_id ? store_close_source(writer->store, source_id, true) : 0;
    const char *reason = reading->skipped    ? reading->skipped
                         : outcome->importer ? "it holds no run"
                                             : NULL;
    note_file(writer, task, 0, task->origin <= FOUND);
    skip(writer, task, outcome->path, reason);
}

static void write_unchanged(struct writer *writer, const struct task *task) {
    char *path = task_path(task);
    if (task->source_id) {
        struct evidence evidence = {0};
        evidence_add_all(&evidence, &task->folder->labels);
        evidence_add_all(&evidence, &writer->options->evidence);
        writer->counts->known += store_revisit_source(writer->store, task->source_id, &evidence);
        writer->counts->recognized++;
        *LIST_PUSH(&writer->sources) = task->source_id;
        if (!task->was_gpu_log) {
            naming_count(writer->plan, task);
        }
        tell(writer, INGEST_FILE, path, "unchanged");
        evidence_free(&evidence);
    } else {
        skip(writer, task, path, NULL);
    }
    free(path);
}

static void write_outcome(struct writer *writer, struct task *task) {
    struct outcome *outcome = task->outcome;
    const struct importer *importer = outcome->importer;
    if (task->origin == BESIDE && !(importer && (importer->bundled || importer->is_gpu_log))) {
        return;
    }
    tell_notes(writer, outcome->path, &outcome->reading.notes);
    if (error_is_set(&outcome->reading.error)) {
        reject(writer, outcome->path, outcome->reading.error);
    }
    writer->batch_bytes += outcome->bulk_bytes;
    if (outcome->reading.runs.count) {
        write_runs(writer, task);
    } else if (outcome->reading.log.count) {
        *LIST_PUSH(&writer->logs) = *task;
        task->outcome = NULL;
    } else if (name_is_sidecar(task_entry(task)->name)) {
        write_sidecar(writer, task);
    } else {
        write_nothing(writer, task);
    }
}

static bool write_task(void *context, struct task *task) {
    struct writer *writer = context;
    size_t done = (size_t)(task - writer->plan->tasks.items) + 1;
    store_begin(writer->store);
    if (task->outcome) {
        write_outcome(writer, task);
    } else {
        write_unchanged(writer, task);
    }
    if (done == writer->plan->tasks.count || task[1].folder != task->folder) {
        write_waiting_logs(writer);
    }
    writer->options->on_progress("files", done, writer->plan->tasks.count);
    if (writer->batch_bytes < BATCH_BYTES && done < 2 * writer->committed + LEAST_BATCH_FILES) {
        return store_ok(writer->store, writer->error);
    }
    store_commit_batch(writer->store, writer->error);
    if (writer->batch_bytes >= BATCH_BYTES) { /* pages of requests, which nothing reads again */
        store_drop_cache(writer->store);
    }
    writer->batch_bytes = 0;
    writer->committed = done;
    return store_ok(writer->store, writer->error);
}

static struct pipeline *start_reading(struct plan *plan, struct store *store) {
    plan_find_unchanged(plan, store);
    return pipeline_start(plan);
}

bool ingest(const struct ingest_options *options, struct ingest_counts *counts,
            struct error *error) {
    struct plan plan = {.options = options};
    struct writer writer = {.options = options, .plan = &plan, .counts = counts, .error = error};
    bool ok = plan_walk(&plan, error) && mappings_assign(&plan, error);
    /* A warehouse that is yet to be made knows no file, so they are read while it is made. */
    bool is_new = ok && access(options->warehouse, F_OK) != 0;
    struct pipeline *pipeline = is_new ? start_reading(&plan, NULL) : NULL;
    ok = ok && (writer.store = store_open(options->warehouse,
                                          options->dry_run ? STORE_REHEARSE : STORE_CREATE, error));
    if (ok) {
        for (size_t i = 0; i < plan.faults.count; i++) {
            tell(&writer, INGEST_REJECTED, "", plan.faults.items[i]);
            counts->rejected++;
        }
        store_begin(writer.store);
        pipeline = is_new ? pipeline : start_reading(&plan, writer.store);
        pipeline_run(pipeline, write_task, &writer);
    }
    pipeline_stop(pipeline);
    if (ok) {
        write_waiting_logs(&writer); /* only frees them: any are left only after a failure */
        store_commit(writer.store, error);
        naming_report(&plan);
        census_add_sources(writer.store, writer.sources.items, writer.sources.count);
        counts->census = census_take(writer.store, options->dry_run);
        ok = store_ok(writer.store, error);
    }
    store_close(writer.store);
    free(writer.logs.items);
    free(writer.sources.items);
    counts->roots = plan.roots;
    plan.roots = (struct strings){0};
    plan_free(&plan);
    return ok;
}
