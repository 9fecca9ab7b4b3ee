/* One large file on several threads. Each takes a slice of whole lines, reads its requests into a
 * run of its own, and waits its turn to append them. */
#include "importers/kit/catalog.h"

#include <pthread.h>
#include <sys/stat.h>

enum { LEAST_FILE_BYTES = 2 << 20, MOST_THREADS = 16 };

struct work {
    struct input input;
    struct run *run;
    double window_start_s;
    bool keyed;
    bool (*recognize)(const cJSON *record);
    void (*add)(struct reading *reading, struct run *run, const cJSON *record);
    pthread_mutex_t input_lock; /* over `input` and `taken` */
    size_t taken;
    pthread_mutex_t run_lock; /* over `run` and what follows */
    pthread_cond_t turn;
    size_t appended;
    bool irregular;
};

struct slice {
    struct input input;
    size_t index;
    struct {
        struct key *items;
        size_t count;
        size_t capacity;
    } keys;
};

static bool take_slice(struct work *work, struct slice *slice) {
    pthread_mutex_lock(&work->input_lock);
    bool any = input_take_lines(&work->input, &slice->input);
    slice->index = work->taken;
    work->taken += any;
    pthread_mutex_unlock(&work->input_lock);
    return any;
}

/* False if anything in it is irregular. */
static bool read_slice(const struct work *work, struct slice *slice, struct run *run) {
    struct reading reading = {0};
    struct records records = {
        .input = &slice->input, .keys = catalog_special_keys(), .values_seen = slice->index > 0};
    bool regular = true;
    slice->keys.count = 0;
    while (regular && records_next(&records, &reading.error)) {
        if ((regular = work->recognize(records.value))) {
            work->add(&reading, run, records.value);
        }
        if (regular && work->keyed) {
            *LIST_PUSH(&slice->keys) = key_of_members(records.value);
        }
    }
    regular = regular && !error_is_set(&reading.error);
    records_free(&records);
    reading_free(&reading);
    return regular;
}

/* False once any slice has been irregular. */
static bool append(struct work *work, const struct slice *slice, struct run *part, bool regular) {
    pthread_mutex_lock(&work->run_lock);
    while (work->appended != slice->index) {
        pthread_cond_wait(&work->turn, &work->run_lock);
    }
    if (part != work->run) {
        run_take_requests(work->run, part);
    }
    for (size_t i = 0; i < slice->keys.count; i++) {
        key_add_members(&work->run->hash, slice->keys.items[i]);
    }
    work->irregular |= !regular;
    regular = !work->irregular;
    work->appended++;
    pthread_cond_broadcast(&work->turn);
    pthread_mutex_unlock(&work->run_lock);
    return regular;
}

static void free_slice(struct slice *slice) {
    input_close(&slice->input);
    free(slice->keys.items);
}

static void *read_slices(void *context) {
    struct work *work = context;
    struct slice slice = {0};
    struct run *part = run_new(NULL, NULL);
    part->continues = true;
    run_set(part, RUN_WINDOW_START_S, work->window_start_s);
    while (take_slice(work, &slice) && append(work, &slice, part, read_slice(work, &slice, part))) {
    }
    run_free(part);
    free_slice(&slice);
    return NULL;
}

/* Room for `slices` like the first, since growing a list copies it while the others wait. */
static void expect_requests(struct run *run, double slices) {
    enum { MOST_SLICES = 4096 };
    double growth = 1.05 * fmin(slices, MOST_SLICES);
    run->requests.items =
        mem_reserve(run->requests.items, &run->requests.capacity,
                    (size_t)(growth * (double)run->requests.count), sizeof *run->requests.items);
    run->gaps.items =
        mem_reserve(run->gaps.items, &run->gaps.capacity,
                    (size_t)(growth * (double)run->gaps.count), sizeof *run->gaps.items);
}

/* Only one file at a time gets more threads, so that they don't multiply. */
static void read_on_threads(struct work *work, size_t jobs) {
    static pthread_mutex_t only_one = PTHREAD_MUTEX_INITIALIZER;
    bool helped = pthread_mutex_trylock(&only_one) == 0;
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (helped && started + 1 < jobs && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, read_slices, work) == 0) {
        started++;
    }
    read_slices(work);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
    if (helped) {
        pthread_mutex_unlock(&only_one);
    }
}

bool reading_request_lines(const struct reading *reading, const char *path, struct run *run,
                           bool keyed, bool (*recognize)(const cJSON *record),
                           void (*add)(struct reading *reading, struct run *run,
                                       const cJSON *record)) {
    struct work work = {.keyed = keyed,
                        .recognize = recognize,
                        .add = add,
                        .input_lock = PTHREAD_MUTEX_INITIALIZER,
                        .run_lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn = PTHREAD_COND_INITIALIZER};
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size < LEAST_FILE_BYTES ||
        !input_open(&work.input, path, reading->limit, &(struct error){0})) {
        return false;
    }
    struct run *whole = work.run = run_new(NULL, NULL);
    whole->hash = run->hash;
    run_set(whole, RUN_WINDOW_START_S, run_number(run, RUN_WINDOW_START_S));
    /* The first request sets the clock, so the others wait for it. */
    struct slice slice = {0};
    while (!whole->requests.count && take_slice(&work, &slice) &&
           append(&work, &slice, whole, read_slice(&work, &slice, whole))) {
    }
    expect_requests(whole, (double)status.st_size / (double)slice.input.end);
    free_slice(&slice);
    work.window_start_s = run_number(whole, RUN_WINDOW_START_S);
    read_on_threads(&work, reading->jobs);
    bool done = !work.irregular && work.input.finished && work.input.start == work.input.end &&
                !error_is_set(&work.input.fault);
    if (done) {
        run_take_requests(run, whole);
        run_set(run, RUN_WINDOW_START_S, work.window_start_s);
        run->hash = whole->hash;
    }
    run_free(whole);
    input_close(&work.input);
    return done;
}
