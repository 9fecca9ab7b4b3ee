#include "collect/sweep/gist.h"

#include "read/json.h"
#include "read/records.h"

#include <math.h>

/* A server that ends less of the offered rate than this has not kept up with it. */
static const double kept_up_share = 0.9;

cJSON *gist_load_record(const char *path, struct error *error) {
    struct special_keys keys = {0};
    special_keys_add(&keys, "itls generated_texts", KEY_UNREAD);
    return records_load_first_with(path, &keys, error);
}

static double number_in(const cJSON *record, const char *paths) {
    return json_number(json_at(record, paths));
}

static size_t count_in(const cJSON *record, const char *key) {
    return (size_t)fmin(fmax(number_in(record, key), 0), 1e15);
}

/* Takes the number at `*item`, and moves on. */
static double take_next(const cJSON **item) {
    double number = json_number(*item);
    *item = *item ? (*item)->next : NULL;
    return number;
}

static void judge_requests(struct gist *gist, const cJSON *record, const struct slo *slo) {
    const cJSON *ttft = json_get(record, "ttfts");
    const cJSON *tpot = json_get(record, "tpots");
    const cJSON *e2e = json_get(record, "latencies");
    ttft = ttft ? ttft->child : NULL;
    tpot = tpot ? tpot->child : NULL;
    e2e = e2e ? e2e->child : NULL;
    double good = 0;
    double sent = 0;
    for (; ttft; sent++) {
        unsigned misses = slo_misses(slo, take_next(&ttft), take_next(&tpot), take_next(&e2e));
        good += !misses;
        for (enum miss miss = 0; miss < MISS_COUNT; miss++) {
            gist->misses[miss] += misses >> miss & 1;
        }
    }
    gist->attainment = good / fmax(sent, 1);
}

/* The last request needs its time even on an idle server, and the SLO allows it that. */
static bool falls_behind(const cJSON *record) {
    double sending_s = number_in(record, "num_prompts") / number_in(record, "request_rate");
    double usual_s = number_in(record, "p99_e2e_latency_ms") / 1000;
    return sending_s < kept_up_share * (number_in(record, "duration") - fmin(usual_s, sending_s));
}

struct gist gist_of(const cJSON *record, const struct workload *workload) {
    struct gist gist = {.throughput = number_in(record, "output_throughput|request_throughput"),
                        .first_prompt = count_in(record, "first_prompt")};
    gist.next_prompt = gist.first_prompt + count_in(record, "prompts_used");
    if (workload->search) {
        judge_requests(&gist, record, &workload->slo);
        gist.fell_behind = falls_behind(record);
        gist.mean_in_flight = number_in(record, "request_throughput") *
                              number_in(record, "mean_e2e_latency_ms") / 1000;
    }
    return gist;
}
