/* When conversations start. At a concurrency, one starts whenever fewer than that are under way.
 * At a rate they are due at random times, scaled so that the mean rate of requests is exact. With
 * neither, they are due at a trace's own times. */
#ifndef BENCHDB_COLLECT_CLIENT_SCHEDULE_H
#define BENCHDB_COLLECT_CLIENT_SCHEDULE_H

#include "collect/client/workload.h"

struct schedule {
    struct level level;
    size_t requests;      /* the most that are sent */
    size_t conversations; /* likewise */
    double seconds;       /* nothing is sent later; may be infinite */
    double burstiness;
    double speed;
    uint64_t random;
    double gap_scale; /* seconds for each unit of random_gamma() */
    double next;
};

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
