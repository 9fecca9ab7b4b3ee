#include "ingest/pipeline.h"

#include "importers/kit/catalog.h"
#include "ingest/identity.h"
#include "ingest/naming.h"
#include "ingest/recognize.h"
#include "labels/layout.h"
#include "model/settings.h"

/* How far the readers may run ahead of the writer. */
enum { MOST_WAITING_BYTES = 8 << 20, STACK_BYTES = 1 << 20 };

struct pipeline {
    struct plan *plan;
    pthread_t *threads;
    size_t started;
    pthread_mutex_t lock;
    pthread_cond_t ready; /* the writer waits for its next outcome */
    pthread_cond_t room;  /* readers wait for the writer */
    size_t next;          /* task to read */
    size_t writing;       /* task that the writer is at */
    size_t waiting_bytes;
    bool stopped;
};

void outcome_free(struct outcome *outcome) {
    if (outcome) {
        reading_free(&outcome->reading);
        free(outcome->path);
        free(outcome);
    }
}

static void finish_run(const struct task *task, const char *path, struct run *run) {
    for (size_t i = 0; i < task->sidecars.count; i++) {
        const struct sidecar *sidecar = &task->sidecars.items[i]->content;
        sidecar_file_load(task->sidecars.items[i]);
        evidence_add_all(&run->evidence, &sidecar->evidence);
        settings_put_all(&run->settings, "", sidecar->settings);
        if (sidecar->gpu_name && !json_has(run->extra, "gpu_name")) {
            json_put(run->extra, "gpu_name", cJSON_CreateString(sidecar->gpu_name));
        }
    }
    run_finish(run);
    identity_complete(run, path);
}

static struct outcome *read_task(const struct plan *plan, const struct task *task) {
    struct outcome *outcome = mem_zeroed(1, sizeof *outcome);
    struct reading *reading = &outcome->reading;
    outcome->path = task_path(task);
    reading->path = task->is_piped ? plan->options->piped : outcome->path;
    reading->mapping = task->mapping;
    reading->is_neighbour = task->origin == BESIDE;
    reading->gpu_columns = plan->options->gpu_columns;
    reading->limit = plan->options->limit;
    reading->jobs = plan->options->jobs;
    if (task->is_excluded) {
        reading->skipped = "benchdb.yaml excludes it";
    } else if (layout_is_set_aside(task_entry(task)->name)) {
        reading->skipped = "set aside by its sweep";
    } else if (!name_is_sidecar(task_entry(task)->name)) {
        outcome->importer = recognize_and_read(reading, task->origin == NAMED);
    }
    reading->path = outcome->path;
    outcome->bulk_bytes = reading->log.count * sizeof(struct gpu_sample);
    for (size_t i = 0; i < reading->runs.count; i++) {
        struct run *run = reading->runs.items[i];
        finish_run(task, outcome->path, run);
        outcome->bulk_bytes +=
            run->requests.count * sizeof(struct request) + run->packed_gaps.length;
    }
    naming_apply(plan, task, reading);
    return outcome;
}

static size_t weight(const struct outcome *outcome) {
    return sizeof *outcome + outcome->bulk_bytes +
           outcome->reading.runs.count * 2 * sizeof(struct run);
}

/* Takes the next task and reads it. The lock is held before and after, but not meanwhile. */
static void read_next(struct pipeline *pipeline) {
    size_t index = pipeline->next++;
    struct task *task = &pipeline->plan->tasks.items[index];
    if (task->unchanged) {
        return;
    }
    pthread_mutex_unlock(&pipeline->lock);
    struct outcome *outcome = read_task(pipeline->plan, task);
    pthread_mutex_lock(&pipeline->lock);
    task->outcome = outcome;
    pipeline->waiting_bytes += weight(outcome);
    if (index == pipeline->writing) {
        pthread_cond_signal(&pipeline->ready);
    }
}

static bool may_read(const struct pipeline *pipeline) {
    return pipeline->next < pipeline->plan->tasks.count &&
           pipeline->waiting_bytes < MOST_WAITING_BYTES;
}

static void *reader(void *context) {
    struct pipeline *pipeline = context;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->stopped && pipeline->next < pipeline->plan->tasks.count) {
        if (may_read(pipeline)) {
            read_next(pipeline);
        } else {
            pthread_cond_wait(&pipeline->room, &pipeline->lock);
        }
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

/* A writer with nothing to write reads too, so an import goes on even if no thread can be started.
 */
static void await(struct pipeline *pipeline, size_t index) {
    const struct task *task = &pipeline->plan->tasks.items[index];
    pthread_mutex_lock(&pipeline->lock);
    pipeline->writing = index;
    while (pipeline->next <= index || (!task->unchanged && !task->outcome)) {
        if (may_read(pipeline)) {
            read_next(pipeline);
        } else {
            pthread_cond_wait(&pipeline->ready, &pipeline->lock);
        }
    }
    pipeline->waiting_bytes -= task->outcome ? weight(task->outcome) : 0;
    if (pipeline->waiting_bytes < MOST_WAITING_BYTES / 2) {
        pthread_cond_broadcast(&pipeline->room);
    }
    pthread_mutex_unlock(&pipeline->lock);
}

static size_t start_readers(struct pipeline *pipeline, pthread_t *threads, size_t wanted) {
    pthread_attr_t attributes;
    size_t started = 0;
    if (pthread_attr_init(&attributes) == 0) {
        (void)pthread_attr_setstacksize(&attributes,
                                        STACK_BYTES); /* or else the default, which is larger */
        while (started < wanted &&
               pthread_create(&threads[started], &attributes, reader, pipeline) == 0) {
            started++;
        }
        pthread_attr_destroy(&attributes);
    }
    return started;
}

struct pipeline *pipeline_start(struct plan *plan) {
    size_t to_read = 0;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        to_read += !plan->tasks.items[i].unchanged;
    }
    size_t readers = plan->options->jobs ? plan->options->jobs - 1 : 0; /* the writer is a job */
    readers = readers < to_read ? readers : to_read;
    struct pipeline *pipeline = mem_zeroed(1, sizeof *pipeline);
    *pipeline = (struct pipeline){.plan = plan,
                                  .threads = mem_zeroed(readers, sizeof(pthread_t)),
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .ready = PTHREAD_COND_INITIALIZER,
                                  .room = PTHREAD_COND_INITIALIZER};
    pipeline->started = start_readers(pipeline, pipeline->threads, readers);
    return pipeline;
}

void pipeline_run(struct pipeline *pipeline, bool (*write)(void *context, struct task *task),
                  void *context) {
    struct plan *plan = pipeline->plan;
    bool going = true;
    for (size_t i = 0; going && i < plan->tasks.count; i++) {
        await(pipeline, i);
        going = write(context, &plan->tasks.items[i]);
        outcome_free(plan->tasks.items[i].outcome);
        plan->tasks.items[i].outcome = NULL;
    }
}

void pipeline_stop(struct pipeline *pipeline) {
    if (!pipeline) {
        return;
    }
    pthread_mutex_lock(&pipeline->lock);
    pipeline->stopped = true;
    pthread_cond_broadcast(&pipeline->room);
    pthread_mutex_unlock(&pipeline->lock);
    for (size_t i = 0; i < pipeline->started; i++) {
        pthread_join(pipeline->threads[i], NULL);
    }
    for (size_t i = 0; i < pipeline->plan->tasks.count; i++) {
        outcome_free(pipeline->plan->tasks.items[i].outcome);
    }
    free(pipeline->threads);
    free(pipeline);
}
