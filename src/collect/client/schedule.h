/* When conversations start. At a concurrency, one starts whenever fewer than that are under way.
 * At a rate they are due at random times, scaled so that the mean rate of requests is exact. With
 * neither, they are due at a trace's own times. One that is due may wait for a cap. */
#ifndef BENCHDB_COLLECT_CLIENT_SCHEDULE_H
#define BENCHDB_COLLECT_CLIENT_SCHEDULE_H

#include "collect/client/workload.h"

struct schedule {
    struct level level;
    size_t slots;         /* the most that are under way; 0 for no limit */
    size_t requests;      /* the most that are sent */
    size_t conversations; /* likewise */
    double seconds;       /* nothing is sent later; may be infinite */
    double burstiness;
    double speed;
    uint64_t random;
    double gap_scale; /* seconds for each unit of random_gamma() */
    double next;
};

/* The part of a load that one of several clients sends. {0, 1} is all of it. */
struct share {
    size_t index;
    size_t count;
};

/* Every client goes through the whole schedule, and sends the conversations that are its own. */
bool schedule_gives(const struct schedule *schedule, struct share share, size_t conversation);

/* Infinite for no limit. */
double schedule_slots(const struct schedule *schedule, struct share share);

/* So many requests, so many at a time. */
struct schedule schedule_plain(double concurrency, size_t requests);

/* `trace_length` is the number of its conversations; it counts only without a level. */
struct schedule schedule_of(const struct workload *workload, struct level level, uint64_t seed,
                            double mean_turns, size_t trace_length);

/* The seconds from the run's start at which the next conversation is due, which is at `traced` in
 * its trace; NaN at a concurrency. */
double schedule_next(struct schedule *schedule, double traced);

/* The same for a later turn, whose last reply ended at `now`. */
double schedule_turn(const struct schedule *schedule, double now, double delay, double traced);

#endif
