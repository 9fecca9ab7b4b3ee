#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* One writer can't keep more readers than this busy. */
enum { MOST_DEFAULT_JOBS = 8, MOST_THREADS = 64 };

static size_t limit;

size_t parallel_jobs(void) {
    cpu_set_t cpus;
    size_t cores =
        !limit && sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (size_t)CPU_COUNT(&cpus) : 1;
    return limit ? limit : cores < MOST_DEFAULT_JOBS ? cores : MOST_DEFAULT_JOBS;
}

void parallel_limit(size_t jobs) {
    limit = jobs;
}

struct loop {
    size_t count;
    size_t at_once;
    void (*work)(void *context, size_t index);
    void *context;
    atomic_size_t next;
};

static void *take_turns(void *context) {
    struct loop *loop = context;
    for (size_t first; (first = atomic_fetch_add(&loop->next, loop->at_once)) < loop->count;) {
        for (size_t i = first; i < first + loop->at_once && i < loop->count; i++) {
            loop->work(loop->context, i);
        }
    }
    return NULL;
}

void parallel_for(size_t count, size_t at_once, void (*work)(void *context, size_t index),
                  void *context) {
    struct loop loop = {count, at_once, work, context, 0};
    pthread_t threads[MOST_THREADS];
    size_t jobs = count > at_once ? parallel_jobs() : 1;
    size_t started = 0;
    while (started + 1 < jobs && started < MOST_THREADS && (started + 1) * at_once < count &&
           pthread_create(&threads[started], NULL, take_turns, &loop) == 0) {
        started++;
    }
    take_turns(&loop);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
}
