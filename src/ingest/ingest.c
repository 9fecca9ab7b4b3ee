/* The writer: turns each file's outcome into rows, counts and events. A batch holds whole files. */
#include "ingest/ingest.h"

#include "base/files.h"
#include "importers/kit/catalog.h"
#include "ingest/mappings.h"
#include "ingest/naming.h"
#include "ingest/pipeline.h"
#include "ingest/roots.h"
#include "labels/layout.h"

#include <string.h>
#include <unistd.h>

/* A batch is settled and committed at this many bytes of requests and samples, which bounds the
 * work that a crash loses. Settling takes longer the more records there are, so batches grow with
 * them. */
enum { BATCH_BYTES = 16 << 20, BATCH_BYTES_A_RECORD = 4096 };

/* A file whose runs are stored, and wait to be settled. */
struct stored_file {
    struct source source;
    const struct task *task;
    char *columns; /* for --verbose: which of a home-made file's names filled which column */
};

struct writer {
    const struct ingest_options *options;
    struct plan *plan;
    struct store *store;
    struct ingest_counts *counts;
    struct error *error;
    size_t batch_bytes;
    bool is_plan_stale; /* another import may have written since the plan was made */
    struct {
        struct stored_file *items; /* there is room for all tasks, so that they never move */
        size_t count;
    } files;
    struct {
        struct task *items; /* GPU logs, which wait until the runs of their folder are settled */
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

static struct file_state state_of(const struct task *task, int version, bool settled) {
    return (struct file_state){settled ? task->stamp : 0, task_entry(task)->stamp, version};
}

static struct source source_of(const struct writer *writer, const struct task *task, bool settled) {
    const struct ingest_options *options = writer->options;
    const struct importer *importer = task->outcome->importer;
    return (struct source){.path = task->outcome->path,
                           .stem = task_entry(task)->bundle,
                           .format = importer->name,
                           .study = task->root->study,
                           .state = state_of(task, importer->version, settled),
                           .flags = options->evidence.count ? &options->evidence : NULL,
                           .has_sidecars = task->sidecars.count > 0,
                           .force = options->force,
                           .reread = task->reread,
                           .turn = options->relabel ? writer->plan->first_turn +
                                                          (task - writer->plan->tasks.items)
                                                    : 0,
                           .id = task->seen.source_id,
                           .may_be_known = writer->is_plan_stale || task->seen.skipped};
}

/* Returns whether all of the file's sidecars could be read. */
static bool report_sidecars(struct writer *writer, const struct task *task) {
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
    }
    return ok;
}

static char *describe_columns(const struct run *run) {
    struct text message = {0};
    cJSON *extra =
        text_equal(run_text(run, RUN_TOOL), "custom") ? cJSON_Parse(run->extra_text) : NULL;
    const cJSON *sources = json_get(extra, "columns");
    for (const cJSON *item = sources ? sources->child : NULL; item; item = item->next) {
        text_addf(&message, "%s%s from \"%s\"", item == sources->child ? "; " : ", ", item->string,
                  item->valuestring);
    }
    cJSON_Delete(extra);
    return text_take(&message);
}

static void write_runs(struct writer *writer, const struct task *task) {
    struct reading *reading = &task->outcome->reading;
    /* What is piped in adds to what was piped in before. */
    bool whole = !error_is_set(&reading->error) && !task->is_piped;
    struct stored_file *file = &writer->files.items[writer->files.count++];
    *file = (struct stored_file){
        source_of(writer, task, report_sidecars(writer, task) && whole), task,
        writer->options->describe ? describe_columns(reading->runs.items[0]) : NULL};
    file->source.whole = whole;
    store_put_file(writer->store, &file->source, reading->runs.items, reading->runs.count);
    reading->runs.count = 0;
    writer->counts->recognized++;
    *LIST_PUSH(&writer->sources) = file->source.id;
    naming_count(writer->plan, task);
}

static void describe_runs(struct writer *writer, const struct stored_file *file) {
    static const char *const words[] = {[PUT_ADDED] = "added",
                                        [PUT_KNOWN] = "already known",
                                        [PUT_JOINED] = "joined to a known run",
                                        [PUT_REMOVED] = "removed earlier"};
    const struct tally *tally = &file->source.tally;
    struct text message = {0};
    text_addf(&message, "%s:", file->source.format);
    for (size_t i = 0, shown = 0; i < COUNT(words); i++) {
        size_t count = tally->outcomes[i];
        if (count) {
            text_addf(&message, "%s %zu %s%s", shown++ ? "," : "", count,
                      i            ? ""
                      : count == 1 ? "run "
                                   : "runs ",
                      words[i]);
        }
    }
    char *path = task_path(file->task);
    char *other = tally->known_run_id ? store_run_path(writer->store, tally->known_run_id) : NULL;
    if (other && !text_equal(other, path)) {
        text_addf(&message, ", same as %s", plan_shown(writer->plan, other));
    }
    text_add(&message, file->columns);
    tell(writer, INGEST_FILE, path, message.data);
    free(other);
    free(path);
    text_free(&message);
}

static void count_runs(struct writer *writer, const struct stored_file *file) {
    const struct tally *tally = &file->source.tally;
    writer->counts->added += tally->outcomes[PUT_ADDED];
    writer->counts->known += tally->outcomes[PUT_KNOWN];
    writer->counts->joined += tally->outcomes[PUT_JOINED];
    writer->counts->removed += tally->outcomes[PUT_REMOVED];
    for (size_t i = 0; tally->last_run_id && i < file->task->sidecars.count; i++) {
        const char *environment = file->task->sidecars.items[i]->content.environment;
        if (environment) {
            store_put_environment(writer->store, tally->last_run_id, NULL, environment);
        }
    }
    if (file->columns && store_ok(writer->store, writer->error)) {
        describe_runs(writer, file);
    }
    free(file->columns);
}

static void write_log(struct writer *writer, const struct task *task) {
    struct reading *reading = &task->outcome->reading;
    struct source source = source_of(writer, task, !error_is_set(&reading->error));
    /* c8-s2.gpu.csv is never the log of c8-s1, even if that is the only run there. */
    bool named_for_a_run = layout_parse_stem(source.stem, &(struct run_name){0});
    int64_t run_id = store_find_log_run(writer->store, &source, &reading->log, !named_for_a_run);
    bool added = store_put_gpu_log(writer->store, &source, &reading->log, run_id);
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

/* The logs of `open_folder`, which may be NULL, go on waiting for the rest of its results. */
static void settle(struct writer *writer, const struct folder *open_folder) {
    writer->counts->superseded += store_settle(writer->store);
    for (size_t i = 0; i < writer->files.count; i++) {
        count_runs(writer, &writer->files.items[i]);
    }
    writer->files.count = 0;
    size_t waiting = 0;
    for (size_t i = 0; i < writer->logs.count; i++) {
        const struct task *log = &writer->logs.items[i];
        if (log->folder == open_folder) {
            writer->logs.items[waiting++] = *log;
        } else {
            write_log(writer, log);
            outcome_free(log->outcome);
        }
    }
    writer->logs.count = waiting;
    writer->counts->superseded += store_settle(writer->store);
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
        store_note_skipped(writer->store, outcome->path, (struct file_state){0}, false);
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
    const char *reason = reading->skipped    ? reading->skipped
                         : outcome->importer ? "it holds no run"
                                             : NULL;
    int version =
        outcome->importer || reading->skipped ? VERSION_READ_ALWAYS : plan_version_of_all();
    /* A file that is as it was, and only can't be read any more, keeps its runs. One that is now
     * seen to be a warm-up never had any. */
    int64_t earlier = task->seen.state.own_stamp;
    store_note_skipped(writer->store, outcome->path, state_of(task, version, task->origin <= FOUND),
                       task->is_excluded || reading->rows[ROW_WARM_UP] ||
                           (earlier && earlier != task_entry(task)->stamp));
    skip(writer, task, outcome->path, reason);
}

static void write_unchanged(struct writer *writer, const struct task *task) {
    char *path = task_path(task);
    if (task->source_id) {
        writer->counts->known +=
            store_revisit_source(writer->store, task->source_id, &writer->options->evidence);
        writer->counts->recognized++;
        *LIST_PUSH(&writer->sources) = task->source_id;
        if (!task->was_gpu_log) {
            naming_count(writer->plan, task);
        }
        tell(writer, INGEST_FILE, path, "unchanged");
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
    writer->options->on_progress("files", done, writer->plan->tasks.count);
    if (done < writer->plan->tasks.count && writer->batch_bytes >= BATCH_BYTES &&
        writer->batch_bytes >= BATCH_BYTES_A_RECORD * store_count_records(writer->store)) {
        settle(writer, task[1].folder);
        store_commit_batch(writer->store, writer->error);
        store_drop_cache(writer->store); /* pages of requests, which nothing reads again */
        writer->batch_bytes = 0;
        writer->is_plan_stale = true;
    }
    return store_ok(writer->store, writer->error);
}

static struct pipeline *start_reading(struct plan *plan, struct store *store) {
    plan_find_unchanged(plan, store);
    return pipeline_start(plan);
}

static void read_designs(const struct plan *plan, struct store *store, struct census *census) {
    struct strings studies = {0};
    for (size_t i = 0; i < plan->studies.count; i++) {
        const char *study = plan->studies.items[i].study;
        if (study && !strings_contain(&studies, study)) {
            strings_add(&studies, study);
            census_read_design(store, study, census);
        }
    }
    strings_free(&studies);
}

bool ingest(const struct ingest_options *options, struct ingest_counts *counts,
            struct error *error) {
    struct plan plan = {.options = options};
    struct writer writer = {.options = options, .plan = &plan, .counts = counts, .error = error};
    bool ok = plan_walk(&plan, error);
    naming_exclude(&plan);
    mem_expect(plan.tasks.count);
    ok = ok && mappings_assign(&plan, error);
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
        writer.is_plan_stale = is_new && store_has_sources(writer.store);
        pipeline = is_new ? pipeline : start_reading(&plan, writer.store);
        roots_store(&plan, writer.store);
        writer.files.items = mem_resize(NULL, plan.tasks.count, sizeof(struct stored_file));
        pipeline_run(pipeline, write_task, &writer);
    }
    pipeline_stop(pipeline);
    if (ok) {
        settle(&writer, NULL);
        store_commit(writer.store, error);
        naming_report(&plan);
        census_add_sources(writer.store, writer.sources.items, writer.sources.count);
        counts->census = census_take(writer.store, options->dry_run);
        read_designs(&plan, writer.store, &counts->census);
        ok = store_ok(writer.store, error);
    }
    store_close(writer.store);
    free(writer.files.items);
    free(writer.logs.items);
    free(writer.sources.items);
    plan_free(&plan);
    return ok;
}
