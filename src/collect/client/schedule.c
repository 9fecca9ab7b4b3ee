#include "collect/client/schedule.h"

#include "collect/client/random.h"

#include <math.h>

static bool is_replay(const struct schedule *schedule) {
    return schedule->level.concurrency + schedule->level.rate == 0;
}

/* By way of the slots, so that a client with more of them gets more to send. */
bool schedule_gives(const struct schedule *schedule, struct share share, size_t conversation) {
    return (schedule->slots ? conversation % schedule->slots : conversation) % share.count ==
           share.index;
}

double schedule_slots(const struct schedule *schedule, struct share share) {
    size_t own = (schedule->slots + share.count - 1 - share.index) / share.count;
    return schedule->slots ? (double)own : INFINITY;
}

struct schedule schedule_plain(double concurrency, size_t requests) {
    return (struct schedule){.level = {.concurrency = concurrency},
                             .slots = (size_t)concurrency,
                             .requests = requests,
                             .conversations = SIZE_MAX,
                             .seconds = INFINITY,
                             .speed = 1};
}

/* Left to chance, twenty arrivals may come at twice the rate that names their run. */
static double gap_scale(const struct schedule *schedule, double mean_turns) {
    size_t starts = (size_t)ceil((double)schedule->requests / mean_turns);
    uint64_t random = schedule->random;
    double sum = 0;
    for (size_t i = 1; i < starts; i++) {
        sum += random_gamma(&random, schedule->burstiness);
    }
    return (sum > 0 ? (double)(starts - 1) / sum : 1) * mean_turns / schedule->level.rate;
}

struct schedule schedule_of(const struct workload *workload, struct level level, uint64_t seed,
                            double mean_turns, size_t trace_length) {
    struct schedule schedule = schedule_plain(0, workload_requests(workload, level));
    schedule.level = level;
    schedule.slots = (size_t)(level.concurrency + workload->max_concurrency);
    schedule.conversations = is_replay(&schedule) ? trace_length : SIZE_MAX;
    schedule.seconds = workload->duration > 0 ? workload->duration : INFINITY;
    schedule.burstiness = workload->burstiness;
    schedule.speed = workload->speed;
    schedule.random = seed;
    schedule.gap_scale = level.rate > 0 ? gap_scale(&schedule, mean_turns) : 0;
    return schedule;
}

double schedule_next(struct schedule *schedule, double traced) {
    if (schedule->level.rate == 0) {
        return is_replay(schedule) ? traced / schedule->speed : NAN;
    }
    double due = schedule->next;
    schedule->next += random_gamma(&schedule->random, schedule->burstiness) * schedule->gap_scale;
    return due;
}

double schedule_turn(const struct schedule *schedule, double now, double delay, double traced) {
    return fmax(now + delay / schedule->speed, is_replay(schedule) ? traced / schedule->speed : 0);
}
