#include "collect/sweep/gist.h"

#include "read/json.h"
#include "read/records.h"

#include <math.h>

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
    for (; e2e; sent++) {
        unsigned misses = slo_misses(slo, take_next(&ttft), take_next(&tpot), take_next(&e2e));
        good += !misses;
        for (enum miss miss = 0; miss < MISS_COUNT; miss++) {
            gist->misses[miss] += misses >> miss & 1;
        }
    }
    gist->attainment = good / fmax(sent, 1);
}

static enum pace pace_of(const cJSON *record) {
    double decoding_ms =
        number_in(record, "mean_e2e_latency_ms") - number_in(record, "mean_ttft_ms");
    return slo_pace((struct served){.rate = number_in(record, "request_rate"),
                                    .sent = number_in(record, "num_prompts"),
                                    .duration_s = number_in(record, "duration"),
                                    .decoding_s = decoding_ms / 1000});
}

struct gist gist_of(const cJSON *record, const struct workload *workload) {
    struct gist gist = {.throughput = number_in(record, "output_throughput|request_throughput"),
                        .first_prompt = count_in(record, "first_prompt")};
    gist.next_prompt = gist.first_prompt + count_in(record, "prompts_used");
    if (workload->search) {
        judge_requests(&gist, record, &workload->slo);
        gist.pace = pace_of(record);
        gist.mean_in_flight = number_in(record, "request_throughput") *
                              number_in(record, "mean_e2e_latency_ms") / 1000;
    }
    return gist;
}
