/* What runs that may share a curve show about their load. */
#include "model/kinds.h"
#include "runs/design/steps.h"

#define OTHER_COUNT 1.05 /* request counts that differ by more than a few unreported failures */

static double typical(const struct run *run, enum column mean, enum column median) {
    return isnan(run_number(run, mean)) ? run_number(run, median) : run_number(run, mean);
}

double requests_in_flight(const struct member *member) {
    const struct run *run = member->run;
    double served = run_number(run, RUN_REQUEST_THROUGHPUT);
    double tokens = run_number(run, RUN_OUTPUT_THROUGHPUT) / served;
    double e2e = typical(run, RUN_MEAN_E2E_MS, RUN_MEDIAN_E2E_MS);
    if (isnan(e2e)) {
        e2e = typical(run, RUN_MEAN_TTFT_MS, RUN_MEDIAN_TTFT_MS) +
              typical(run, RUN_MEAN_TPOT_MS, RUN_MEDIAN_TPOT_MS) * (tokens - 1);
    }
    return served * e2e / 1000;
}

/* A rate curve has one cap, and the reverse. */
void put_load(struct member *member, const char *name, double x) {
    struct run *run = member->run;
    put_text(run, RUN_X_NAME, name);
    run->numbers[RUN_X_VALUE] = x;
    double rate = run_number(run, RUN_REQUEST_RATE);
    double cap = run_number(run, RUN_CONCURRENCY);
    enum column fixed = member->has_fixed_rate                             ? RUN_REQUEST_RATE
                        : text_equal(name, columns[RUN_REQUEST_RATE].name) ? RUN_CONCURRENCY
                                                                           : COLUMN_COUNT;
    member->load = (struct load){
        .name = name,
        .limits = {cap, rate, run_number(run, RUN_BATCH_SIZE)},
        .x = x,
        .fixed = fixed,
        .has_rate_and_cap = !member->load_is_stated && !isnan(rate + cap),
        .kind =
            mix(hash_text(name), hash_number(fixed == COLUMN_COUNT ? NAN : run_number(run, fixed))),
        .hash = mix(mix(hash_number(x), hash_number(cap)),
                    hash_number(rate) + 3 * hash_number(run_number(run, RUN_BATCH_SIZE)))};
}

static bool cap_governs(const struct member *member) {
    const struct run *run = member->run;
    return run_number(run, RUN_REQUEST_THROUGHPUT) < 0.8 * run_number(run, RUN_REQUEST_RATE) &&
           !(requests_in_flight(member) < 0.7 * run_number(run, RUN_CONCURRENCY));
}

/* The load is the one that varies. Where neither does, or both in step, it is the one that governs.
 * A grid of both is a rate curve for each cap. */
void choose_rate_or_cap(struct member **members, size_t count) {
    struct map seen = {0};
    bool rate_varies = false;
    bool cap_varies = false;
    bool rate_swept = false; /* under one cap */
    size_t both = 0;
    size_t capped = 0;
    for (size_t i = 0; i < count; i++) {
        if (members[i]->load.has_rate_and_cap) {
            uint64_t rate = hash_column(members[i]->run, RUN_REQUEST_RATE);
            uint64_t cap = hash_column(members[i]->run, RUN_CONCURRENCY);
            rate_varies |= map_differs(&seen, RUN_REQUEST_RATE, rate);
            cap_varies |= map_differs(&seen, RUN_CONCURRENCY, cap);
            rate_swept |= map_differs(&seen, cap, rate);
            both++;
            capped += cap_governs(members[i]);
        }
    }
    map_free(&seen);
    bool by_cap = !rate_swept && (cap_varies && !rate_varies ? true : 2 * capped > both);
    for (size_t i = 0; by_cap && i < count; i++) {
        struct run *run = members[i]->run;
        if (members[i]->load.has_rate_and_cap) {
            members[i]->has_fixed_rate = !rate_varies;
            put_load(members[i], columns[RUN_CONCURRENCY].name, run_number(run, RUN_CONCURRENCY));
        }
    }
}

/* Its requests, if it has no other load; else NaN. Some tools count repetitions instead. */
double unpaced_requests(const struct member *member) {
    const struct run *run = member->run;
    if (!isnan(member->load.x) || !isnan(run_number(run, RUN_CONCURRENCY)) ||
        !isnan(run_number(run, RUN_REQUEST_RATE)) || !isnan(run_number(run, RUN_BATCH_SIZE))) {
        return NAN;
    }
    const char *kind = run_text(run, RUN_KIND);
    bool counts =
        kind_has(kind, KIND_SERVED) ||
        (kind_has(kind, KIND_ALL_AT_ONCE) && !isnan(run_number(run, RUN_REQUEST_THROUGHPUT)) &&
         !text_in(run_text(run, RUN_TOOL), "llama-bench transformers"));
    return counts ? run_sent(run) : NAN;
}

/* A file that can state a limit would do so. Any other has to show that there was none. */
static bool sent_all_at_once(const struct member *member) {
    const struct run *run = member->run;
    const char *tool = run_text(run, RUN_TOOL);
    double sent = run_sent(run);
    bool would_say = !run->load_in_path || kind_has(run_text(run, RUN_KIND), KIND_ALL_AT_ONCE);
    return (tool && !text_equal(tool, "custom") && would_say) ||
           (sent > 1 && requests_in_flight(member) >= 0.3 * sent);
}

void settle_missing_loads(struct member **members, size_t count) {
    double least = INFINITY;
    double most = 0;
    bool unlimited = false;
    for (size_t i = 0; i < count; i++) {
        double sent = members[i]->mostly_failed ? NAN : unpaced_requests(members[i]);
        least = fmin(least, sent);
        most = fmax(most, sent);
        unlimited = unlimited || !isnan(members[i]->load.x) || members[i]->load_is_stated ||
                    sent_all_at_once(members[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (most > least * OTHER_COUNT && unpaced_requests(members[i]) > 0) {
            put_load(members[i], "requests", unpaced_requests(members[i]));
        } else if (!unlimited) {
            put_load(members[i], NULL, NAN);
        }
    }
}
