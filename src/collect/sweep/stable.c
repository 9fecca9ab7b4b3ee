#include "collect/sweep/stable.h"

#include "base/mem.h"
#include "stats/summary.h"
#include "stats/welch.h"

#include <math.h>

/* Two runs agree by chance too often. */
enum { FEWEST_REPEATS = 3 };

bool stable_is_reached(const struct job *point, size_t count) {
    struct number_list values = {0};
    for (size_t i = 0; i < count; i++) {
        if (point[i].state == JOB_FINISHED && point[i].gist.throughput >= 0) {
            *LIST_PUSH(&values) = point[i].gist.throughput;
        }
    }
    double freedom = (double)values.count - 1;
    double margin = point->sweep->workload.stable / 100 * stats_mean(values.items, values.count);
    double deviation = stats_deviation(values.items, values.count); /* divides by n */
    free(values.items);
    return freedom >= 1 && (deviation == 0 ||
                            student_p_value(pow(margin / deviation, 2) * freedom, freedom) <= 0.05);
}

static bool is_settled(const struct jobs *jobs, const struct job *point, size_t finished) {
    for (size_t first = 0, count; first < jobs->count; first += count) {
        count = jobs_in_point(jobs, first);
        const struct job *other = &jobs->items[first];
        bool is_partner = other != point && !point->sweep->workload.search &&
                          jobs_take_turns(point, other) && text_equal(other->x_text, point->x_text);
        if ((is_partner && (finished % 2 || jobs_count(other, count, JOB_FINISHED) != finished)) ||
            ((is_partner || other == point) && !stable_is_reached(other, count))) {
            return false;
        }
    }
    return true;
}

void stable_spare_repeats(struct jobs *jobs, size_t first) {
    if (jobs->items[first].sweep->workload.stable == 0) {
        return;
    }
    for (size_t end = first + jobs_in_group(jobs, first), count; first < end; first += count) {
        count = jobs_in_point(jobs, first);
        struct job *point = &jobs->items[first];
        size_t finished = jobs_count(point, count, JOB_FINISHED);
        if (finished >= FEWEST_REPEATS && jobs_count(point, count, JOB_PENDING) &&
            is_settled(jobs, point, finished)) {
            for (size_t i = 0; i < count; i++) {
                point[i].state = point[i].state == JOB_PENDING ? JOB_SPARED : point[i].state;
            }
        }
    }
}
