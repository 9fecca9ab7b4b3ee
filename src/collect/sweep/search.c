#include "collect/sweep/search.h"

#include "base/mem.h"
#include "stats/summary.h"

#include <math.h>

enum { FIRST_IN_FLIGHT = 4, LOWEST_POWER = -6, HIGHEST_POWER = 16 };

/* The search ends when the failing load is at most this times the passing one. */
static const double close_enough = 1.1;

/* With fewer requests in flight a server is mostly idle, and a lower rate can't help it. */
static const double idle_in_flight = 0.25;

/* The finished repeats of one load. */
struct probe {
    double load;       /* 0 if there is no such probe */
    double attainment; /* their median, as the view `capacity` takes it */
    size_t misses[MISS_COUNT];
    double pace; /* the median of their enum pace, likewise */
    bool is_idle;
};

struct bracket {
    struct probe passed; /* the highest */
    struct probe failed; /* the lowest */
};

static bool is_of_rate(const struct workload *workload) {
    return text_equal(workload->search, "rate");
}

static double highest_load(const struct workload *workload) {
    return is_of_rate(workload) ? fmin(workload->max_load, range_of_rates.most)
                                : floor(workload->max_load);
}

double search_first_load(const struct workload *workload, double given) {
    return fmin(given > 0              ? given
                : is_of_rate(workload) ? 1
                                       : FIRST_IN_FLIGHT,
                highest_load(workload));
}

double search_guess_rate(const struct workload *workload, double lone_request_s) {
    double power = floor(log2(FIRST_IN_FLIGHT / lone_request_s));
    return search_first_load(workload, exp2(fmin(fmax(power, LOWEST_POWER), HIGHEST_POWER)));
}

double search_possible_guess(const struct workload *workload, size_t index) {
    double power = LOWEST_POWER + (double)index;
    return power > HIGHEST_POWER ? NAN : search_first_load(workload, exp2(power));
}

static struct probe probe_of(const struct job *point, size_t count) {
    struct probe probe = {.load = point->level.concurrency + point->level.rate};
    struct number_list attainments = {0};
    struct number_list paces = {0};
    for (const struct job *job = point; job < point + count; job++) {
        if (job->state != JOB_FINISHED) {
            continue;
        }
        *LIST_PUSH(&attainments) = job->gist.attainment;
        *LIST_PUSH(&paces) = job->gist.pace;
        probe.is_idle |= job->gist.mean_in_flight < idle_in_flight && !job->gist.misses[MISS_ERROR];
        for (enum miss miss = 0; miss < MISS_COUNT; miss++) {
            probe.misses[miss] += job->gist.misses[miss];
        }
    }
    probe.attainment = stats_median(attainments.items, attainments.count);
    probe.pace = stats_median(paces.items, paces.count);
    free(paces.items);
    free(attainments.items);
    return probe;
}

static struct bracket bracket_of(const struct jobs *jobs, size_t first) {
    struct bracket bracket = {0};
    double target = jobs->items[first].sweep->workload.slo.attainment;
    for (size_t end = first + jobs_in_group(jobs, first), count; first < end; first += count) {
        count = jobs_in_point(jobs, first);
        struct probe probe = probe_of(jobs->items + first, count);
        /* Each probe lies between the two, so it replaces one. */
        *(probe.attainment >= target && probe.pace == PACE_KEPT ? &bracket.passed
                                                                : &bracket.failed) = probe;
    }
    return bracket;
}

/* To three digits, which is all that a file's name needs. */
static double round_rate(double rate) {
    double scale = pow(10, 2 - floor(log10(rate)));
    return scale >= 1 ? round(rate * scale) / scale : round(rate);
}

double search_next_load(const struct jobs *jobs, size_t first) {
    const struct workload *workload = &jobs->items[first].sweep->workload;
    struct bracket bracket = bracket_of(jobs, first);
    double low = bracket.passed.load;
    double high = bracket.failed.load;
    if (high == 0) {
        return low < highest_load(workload) ? fmin(2 * low, highest_load(workload)) : NAN;
    }
    if (!is_of_rate(workload)) {
        return high - low > 1 && high > close_enough * low ? floor((low + high) / 2) : NAN;
    }
    if (low == 0) {
        return bracket.failed.is_idle || high <= exp2(LOWEST_POWER) ? NAN : high / 2;
    }
    return high > close_enough * low ? round_rate((low + high) / 2) : NAN;
}

static void add_load(struct text *out, const struct workload *workload, double load) {
    if (is_of_rate(workload)) {
        text_addf(out, "%g requests/s", load);
    } else {
        text_addf(out, "a concurrency of %g", load);
    }
}

static void add_failure(struct text *out, const struct probe *probe, const struct slo *slo) {
    const struct {
        const char *name;
        double ms;
    } limits[MISS_COUNT] = {[MISS_TTFT] = {"TTFT", slo->ttft_ms},
                            [MISS_TPOT] = {"TPOT", slo->tpot_ms},
                            [MISS_E2E] = {"end-to-end", slo->e2e_ms}};
    enum miss most = 0;
    for (enum miss miss = 0; miss < MISS_COUNT; miss++) {
        most = probe->misses[miss] > probe->misses[most] ? miss : most;
    }
    if (probe->attainment >= slo->attainment) {
        text_add(out, probe->pace < PACE_UNSURE
                          ? "the server didn't keep up"
                          : "the run was too short to show that the server keeps up");
        return;
    }
    text_addf(out, "%.0f%% of the requests were good, and most others ",
              floor(100 * probe->attainment));
    if (most == MISS_ERROR) {
        text_add(out, "failed");
    } else {
        text_addf(out, "broke the %s limit of %g ms", limits[most].name, limits[most].ms);
    }
}

char *search_conclusion(const struct jobs *jobs, size_t first) {
    const struct job *job = &jobs->items[first];
    const struct workload *workload = &job->sweep->workload;
    struct bracket bracket = bracket_of(jobs, first);
    struct text out = {0};
    text_addf(&out, "%s/%s ", job->sweep->name, job->config->name);
    if (bracket.passed.load > 0) {
        text_add(&out, bracket.failed.load > 0 ? "takes " : "takes at least ");
        add_load(&out, workload, bracket.passed.load);
        text_add(&out, " within the SLO; ");
    } else {
        text_add(&out, "meets the SLO at no load; even ");
    }
    if (bracket.failed.load > 0) {
        text_add(&out, "at ");
        add_load(&out, workload, bracket.failed.load);
        text_add(&out, ", ");
        add_failure(&out, &bracket.failed, &workload->slo);
    } else {
        text_add(&out, "a higher --max-load searches on");
    }
    return text_take(&out);
}
