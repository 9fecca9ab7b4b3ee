/* The parallel arrays of a serving record: one entry for each request sent, with times in seconds.
 */
#include "importers/serving/serving.h"

#include "stats/summary.h"

enum array { TTFTS, INPUT_LENS, OUTPUT_LENS, START_TIMES, LATENCIES, TPOTS, ARRAY_COUNT };

static const char *const array_keys[ARRAY_COUNT] = {"ttfts",       "input_lens", "output_lens",
                                                    "start_times", "latencies",  "tpots"};

struct arrays {
    enum array first; /* the time that every request has, unless it failed */
    size_t count;
    const double *values[ARRAY_COUNT]; /* NULL where the record has none */
    double *copies[ARRAY_COUNT];
    const struct numbers *gaps;
    const cJSON *errors;
    bool timed_role; /* the first chunk had only the role, so the first gap belongs to TTFT */
};

static void check_length(struct reading *reading, const struct arrays *arrays, const char *key,
                         size_t count) {
    if (count != arrays->count) {
        READING_FAIL(reading, "\"%s\" has %zu entries, but \"%s\" has %zu",
                     array_keys[arrays->first], arrays->count, key, count);
    }
}

static void load_gaps(struct reading *reading, const cJSON *itls, struct arrays *arrays) {
    const struct numbers *gaps = json_lifted(itls);
    if (!gaps || (!gaps->rows && gaps->count)) {
        READING_FAIL(reading, "\"itls\" must be a list of lists of numbers");
        return;
    }
    if (gaps->rows) {
        check_length(reading, arrays, "itls", gaps->rows);
        arrays->gaps = gaps;
    }
    for (size_t i = 0; i < gaps->count; i++) {
        if (!(gaps->values[i] >= 0 && gaps->values[i] < 1e9)) {
            READING_FAIL(reading, "\"itls\" holds %g, which is no time", gaps->values[i]);
            return;
        }
    }
}

static void load_arrays(struct reading *reading, const cJSON *record, bool is_ours,
                        struct arrays *arrays) {
    size_t counts[ARRAY_COUNT] = {0};
    for (enum array i = 0; i < (is_ours ? ARRAY_COUNT : TPOTS); i++) {
        arrays->values[i] = reading_borrow_numbers(reading, json_get(record, array_keys[i]),
                                                   &counts[i], &arrays->copies[i]);
    }
    /* benchdb's embeddings and scores come in one piece, and have only a latency. */
    arrays->first = is_ours && !counts[TTFTS] ? LATENCIES : TTFTS;
    arrays->count = counts[arrays->first];
    for (enum array i = 0; i < ARRAY_COUNT; i++) {
        if (counts[i] && arrays->count) {
            check_length(reading, arrays, array_keys[i], counts[i]);
        } else {
            arrays->values[i] = NULL;
        }
    }
    const cJSON *errors = json_get(record, "errors");
    if (arrays->count && cJSON_IsArray(errors) && errors->child) {
        check_length(reading, arrays, "errors", (size_t)cJSON_GetArraySize(errors));
        arrays->errors = errors;
    }
    if (arrays->count && json_get(record, "itls")) {
        load_gaps(reading, json_get(record, "itls"), arrays);
    }
}

static double entry(const struct arrays *arrays, enum array array, size_t index) {
    return arrays->values[array] ? arrays->values[array][index] : NAN;
}

static size_t first_gap(const struct arrays *arrays, size_t index) {
    return arrays->gaps && index ? arrays->gaps->row_ends[index - 1] : 0;
}

/* A chat server may send the role at once, and a client take that for the first token. Replies then
 * have a chunk more than tokens, and nearly all of the wait lies in their first gap. */
static bool timed_role(const struct arrays *arrays) {
    size_t count = 0;
    for (size_t i = 0; arrays->gaps && i < arrays->count; i++) {
        size_t first = first_gap(arrays, i);
        size_t gaps = first_gap(arrays, i + 1) - first;
        count += gaps > 1 && (double)gaps >= entry(arrays, OUTPUT_LENS, i) &&
                 arrays->gaps->values[first] > 10 * entry(arrays, TTFTS, i) &&
                 arrays->gaps->values[first] > 3 * arrays->gaps->values[first + 1];
    }
    return 5 * count > 4 * arrays->count;
}

static void time_request(struct run *run, struct request *request, const struct arrays *arrays,
                         size_t index, bool old_vllm) {
    double ttft = entry(arrays, TTFTS, index);
    double decoding = NAN;
    if (arrays->gaps) {
        size_t first = first_gap(arrays, index);
        size_t count = first_gap(arrays, index + 1) - first;
        if (arrays->timed_role && count) {
            ttft += arrays->gaps->values[first++];
            count--;
        }
        /* vLLM 0.5.2 to 0.5.4 put the TTFT among the gaps too. */
        bool repeats_ttft =
            old_vllm && count && fabs(arrays->gaps->values[first] - ttft) < 1e-3 * ttft;
        for (enum column i = 0; repeats_ttft && i < (enum column)STAT_COUNT; i++) {
            run_clear(run, RUN_MEAN_ITL_MS + i); /* to be worked out from the true gaps */
        }
        decoding = run_add_gaps(run, count ? arrays->gaps->values + first + repeats_ttft : NULL,
                                count - repeats_ttft, 1000);
    }
    double latency = entry(arrays, LATENCIES, index);
    decoding = latency >= ttft ? latency - ttft : decoding;
    request->ttft_ms = ttft * 1000;
    request->e2e_ms = (isnan(ttft) ? latency : ttft + decoding) * 1000;
    /* benchdb's own client states it, since it knows which tokens were timed. */
    request->tpot_ms =
        1000 * (arrays->values[TPOTS] ? entry(arrays, TPOTS, index)
                                      : formula_tpot(decoding, request->output_tokens));
}

static bool has_error(const cJSON *error) {
    return json_string(error) || cJSON_IsObject(error) || cJSON_IsTrue(error);
}

/* vLLM can fail a request with an empty error. Only `completed` then shows how many there were. */
static double silent_failures(const struct run *run, const struct arrays *arrays) {
    double unexplained = (double)arrays->count - run_number(run, RUN_COMPLETED);
    const cJSON *error = arrays->errors ? arrays->errors->child : NULL;
    for (size_t i = 0; i < arrays->count; i++) {
        unexplained -= has_error(error) || isnan(entry(arrays, arrays->first, i));
        error = error ? error->next : NULL;
    }
    return unexplained;
}

static void add_requests(struct run *run, const struct arrays *arrays, bool old_vllm) {
    double silent = silent_failures(run, arrays);
    const cJSON *error = arrays->errors ? arrays->errors->child : NULL;
    run->requests.items =
        mem_reserve(NULL, &run->requests.capacity, arrays->count, sizeof(struct request));
    if (arrays->gaps) {
        run->gaps.items =
            mem_reserve(NULL, &run->gaps.capacity, arrays->gaps->count, sizeof(double));
    }
    for (size_t i = 0; i < arrays->count; i++) {
        struct request *request = run_add_request(run);
        request->start_s = entry(arrays, START_TIMES, i);
        request->input_tokens = entry(arrays, INPUT_LENS, i);
        request->output_tokens = entry(arrays, OUTPUT_LENS, i);
        double ttft = entry(arrays, TTFTS, i);
        bool no_token = ttft == 0 && first_gap(arrays, i) == first_gap(arrays, i + 1);
        if (has_error(error) || isnan(entry(arrays, arrays->first, i))) {
            request_fail(request, json_string(error));
        } else if (silent > 0 && (no_token || request->output_tokens == 0)) {
            request_fail(request, NULL);
            silent--;
        } else if (no_token) {
            request->status = REQUEST_EMPTY;
        } else {
            time_request(run, request, arrays, i, old_vllm);
        }
        error = error ? error->next : NULL;
    }
}

static void total_cached_tokens(struct run *run, const cJSON *cached) {
    double total = cJSON_IsArray(cached) ? 0 : json_number(cached);
    for (const cJSON *item = cJSON_IsArray(cached) ? cached->child : NULL; item;
         item = item->next) {
        total += fmax(json_number(item), 0);
    }
    if (!column_objection(RUN_TOTAL_CACHED_TOKENS, total)) {
        run_default(run, RUN_TOTAL_CACHED_TOKENS, total);
    }
}

void serving_read_requests(struct reading *reading, struct run *run, const cJSON *record) {
    struct arrays arrays = {0};
    load_arrays(reading, record, text_equal(run_text(run, RUN_TOOL), "benchdb"), &arrays);
    if (!reading->record_failed && arrays.count) {
        arrays.timed_role = timed_role(&arrays);
        for (enum column mean = RUN_MEAN_TTFT_MS; arrays.timed_role && mean <= RUN_MEAN_ITL_MS;
             mean += STAT_COUNT) {
            run_drop_latency(
                run, mean,
                "the client took a chunk with only the role for the first token, so TTFT, "
                "TPOT and ITL were worked out anew from the next chunk");
        }
        add_requests(run, &arrays,
                     text_equal(run_text(run, RUN_TOOL), "vllm") &&
                         !json_has(record, "total_token_throughput"));
    }
    total_cached_tokens(run, json_get(record, "cached_tokens"));
    for (enum array i = 0; i < ARRAY_COUNT; i++) {
        free(arrays.copies[i]);
    }
}
