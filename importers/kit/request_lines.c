/* One large file on several threads. Each takes a slice of whole lines, reads its requests into a
 * run of its own, and hands that in. The parts are appended in the file's order, and no thread
 * waits for a slower one. */
#include "importers/kit/catalog.h"

#include <pthread.h>
#include <sys/stat.h>

enum { LEAST_FILE_BYTES = 2 << 20, MOST_THREADS = 16 };

/* What one slice held. */
struct part {
    struct part *next;
    size_t index;
    struct run *run;
    bool regular;
    struct {
        struct key *items;
        size_t count;
        size_t capacity;
    } keys;
};

struct work {
    struct input input;
    struct run *run;
    bool has_clock; /* the first request has set `window_start_s` */
    double window_start_s;
    bool keyed;
    bool (*recognize)(const cJSON *record);
    void (*add)(struct reading *reading, struct run *run, const cJSON *record);
    pthread_mutex_t input_lock; /* over `input` and `taken` */
    size_t taken;
    pthread_mutex_t run_lock; /* over `run` and what follows */
    struct part *early;       /* the parts whose turn is yet to come, in order */
    size_t appended;
    bool irregular;
};

static bool take_slice(struct work *work, struct input *slice, size_t *index) {
    pthread_mutex_lock(&work->input_lock);
    bool any = input_take_lines(&work->input, slice);
    *index = work->taken;
    work->taken += any;
    pthread_mutex_unlock(&work->input_lock);
    return any;
}

static struct part *read_slice(const struct work *work, struct input *slice, size_t index) {
    struct part *part = mem_zeroed(1, sizeof *part);
    *part = (struct part){.index = index, .run = run_new(NULL, NULL), .regular = true};
    part->run->continues = work->has_clock;
    run_set(part->run, RUN_WINDOW_START_S, work->window_start_s);
    struct reading reading = {0};
    struct records records = {
        .input = slice, .keys = catalog_special_keys(), .values_seen = index > 0};
    while (part->regular && records_next(&records, &reading.error)) {
        if ((part->regular = work->recognize(records.value))) {
            work->add(&reading, part->run, records.value);
        }
        if (part->regular && work->keyed) {
            *LIST_PUSH(&part->keys) = key_of_members(records.value);
        }
    }
    part->regular = part->regular && !error_is_set(&reading.error);
    records_free(&records);
    reading_free(&reading);
    return part;
}

/* Frees the part. */
static void append(struct run *run, struct part *part) {
    run_take_requests(run, part->run);
    for (size_t i = 0; i < part->keys.count; i++) {
        key_add_members(&run->hash, part->keys.items[i]);
    }
    run_free(part->run);
    free(part->keys.items);
    free(part);
}

/* False once any part has been irregular. */
static bool hand_in(struct work *work, struct part *part) {
    pthread_mutex_lock(&work->run_lock);
    work->irregular |= !part->regular;
    struct part **place = &work->early;
    while (*place && (*place)->index < part->index) {
        place = &(*place)->next;
    }
    part->next = *place;
    *place = part;
    for (; (part = work->early) && part->index == work->appended; work->appended++) {
        work->early = part->next;
        append(work->run, part);
    }
    bool regular = !work->irregular;
    pthread_mutex_unlock(&work->run_lock);
    return regular;
}

/* False when there is no more to do. */
static bool read_next(struct work *work, struct input *slice) {
    size_t index;
    if (!take_slice(work, slice, &index)) {
        return false;
    }
    struct part *part = read_slice(work, slice, index);
    if (!work->has_clock && part->run->requests.count) {
        work->has_clock = true;
        work->window_start_s = run_number(part->run, RUN_WINDOW_START_S);
    }
    return hand_in(work, part);
}

static void *read_slices(void *work) {
    struct input slice = {0};
    while (read_next(work, &slice)) {
    }
    input_close(&slice);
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
    struct work work = {.window_start_s = run_number(run, RUN_WINDOW_START_S),
                        .keyed = keyed,
                        .recognize = recognize,
                        .add = add,
                        .input_lock = PTHREAD_MUTEX_INITIALIZER,
                        .run_lock = PTHREAD_MUTEX_INITIALIZER};
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size < LEAST_FILE_BYTES ||
        !input_open(&work.input, path, reading->limit, &(struct error){0})) {
        return false;
    }
    struct run *whole = work.run = run_new(NULL, NULL);
    whole->hash = run->hash;
    /* The first request sets the clock, so the others wait for it. */
    struct input slice = {0};
    while (!work.has_clock && read_next(&work, &slice)) {
    }
    if (work.has_clock && !work.irregular) {
        expect_requests(whole, (double)status.st_size / (double)slice.end);
        read_on_threads(&work, reading->jobs);
    }
    input_close(&slice);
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
