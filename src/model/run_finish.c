/* What holds for every tool: the figures that follow from the others, and from the request data. */
#include "base/mem.h"
#include "model/figures.h"
#include "model/kinds.h"
#include "read/json.h"
#include "stats/summary.h"

#include <string.h>

/* The known values of one field of the ok requests; returns how many. */
static size_t gather(const struct run *run, size_t offset, double *values) {
    size_t count = 0;
    for (size_t i = 0; i < run->requests.count; i++) {
        memcpy(&values[count], (const char *)&run->requests.items[i] + offset, sizeof(double));
        count += run->requests.items[i].status == REQUEST_OK && !isnan(values[count]);
    }
    return count;
}

/* Adds the names of those that the tool left out to `computed`. */
static void fill_statistics(struct run *run, enum column mean, const double *values, size_t count,
                            struct text *computed) {
    double statistics[STAT_COUNT];
    for (enum column i = 0; i < (enum column)STAT_COUNT; i++) {
        statistics[i] = run_number(run, mean + i);
    }
    stats_fill(values, count, statistics);
    for (enum column i = 0; i < (enum column)STAT_COUNT; i++) {
        if (isnan(run_number(run, mean + i)) && !isnan(statistics[i])) {
            run_set(run, mean + i, statistics[i]);
            text_join(computed, " ", columns[mean + i].name);
        }
    }
}

static void count_request(struct request_totals *totals, const struct request *request) {
    totals->output_tokens += request->status == REQUEST_FAILED ? 0 : request->output_tokens;
    totals->empty += request->status == REQUEST_EMPTY;
    if (request->status == REQUEST_OK) {
        bool one_token =
            isnan(request->output_tokens) ? request->chunks == 1 : request->output_tokens <= 1;
        totals->ok++;
        totals->chunks += request->chunks;
        totals->without_ttft += isnan(request->ttft_ms) != 0;
        totals->without_tpot += isnan(request->tpot_ms) && !one_token;
        totals->without_e2e += isnan(request->e2e_ms) != 0;
    }
}

/* A success without a token is no answer, unless none was wanted, as from an embedding model. */
static void mark_empty_replies(struct run *run) {
    bool generates = run_number(run, RUN_OSL) > 0;
    for (size_t i = 0; i < run->requests.count && !generates; i++) {
        generates = run->requests.items[i].output_tokens > 0;
    }
    for (size_t i = 0; generates && i < run->requests.count; i++) {
        struct request *request = &run->requests.items[i];
        if (request->status == REQUEST_OK && request->output_tokens == 0 && !request->gap_count) {
            request->status = REQUEST_EMPTY;
            request->ttft_ms = request->tpot_ms = request->e2e_ms = request->chunks = NAN;
        }
    }
}

/* A reply of one token has no TPOT, and scripts often write its whole latency in that place.
 * Without a count of tokens, such a figure shows by being longer than all the time after the first
 * token. */
static bool is_no_tpot(double tpot, double ttft, double e2e, double tokens) {
    enum { FEW_TOKENS = 4 };
    return tokens > 0 && tokens <= 1
               ? !isnan(tpot)
               : !(tokens > FEW_TOKENS) && tpot > 1.5 * fabs(e2e - ttft) && tpot > e2e / FEW_TOKENS;
}

static void mark_single_tokens(struct run *run) {
    for (size_t i = 0; i < run->requests.count; i++) {
        struct request *request = &run->requests.items[i];
        if (is_no_tpot(request->tpot_ms, request->ttft_ms, request->e2e_ms,
                       request->output_tokens)) {
            request->tpot_ms = NAN;
            request->chunks = isnan(request->chunks) ? 1 : request->chunks;
        }
    }
}

static void total_requests(struct run *run) {
    struct request_totals *totals = &run->totals;
    double earliest = INFINITY;
    double input_tokens = 0;
    for (size_t i = 0; i < run->requests.count; i++) {
        const struct request *request = &run->requests.items[i];
        count_request(totals, request);
        earliest = fmin(earliest, request->start_s);
        input_tokens += request->status == REQUEST_FAILED ? 0 : request->input_tokens;
    }
    for (size_t i = 0; i < run->requests.count; i++) {
        run->requests.items[i].start_s -= earliest;
    }
    double sent = (double)run->requests.count;
    double succeeded = (double)(totals->ok + totals->empty);
    run_default(run, RUN_COMPLETED, succeeded);
    double completed = run_number(run, RUN_COMPLETED);
    totals->complete = sent >= completed + fmax(run_number(run, RUN_FAILED), 0);
    totals->cut = !totals->complete && run->requests_apart;
    if (totals->complete) {
        run_default(run, RUN_FAILED, sent - fmin(succeeded, completed));
        run_default(run, RUN_TOTAL_INPUT_TOKENS, input_tokens);
        run_default(run, RUN_TOTAL_OUTPUT_TOKENS, totals->output_tokens);
    }
}

static void summarize_requests(struct run *run) {
    static const struct {
        size_t offset;
        enum column mean;
    } latencies[] = {{offsetof(struct request, ttft_ms), RUN_MEAN_TTFT_MS},
                     {offsetof(struct request, tpot_ms), RUN_MEAN_TPOT_MS},
                     {offsetof(struct request, e2e_ms), RUN_MEAN_E2E_MS}};
    double *values = mem_zeroed(run->requests.count, sizeof(double));
    run->totals.median_ttft_ms =
        stats_quantile(values, gather(run, latencies[0].offset, values), 0.5);
    struct text computed = {0};
    if (run->totals.complete) {
        for (size_t i = 0; i < COUNT(latencies); i++) {
            fill_statistics(run, latencies[i].mean, values,
                            gather(run, latencies[i].offset, values), &computed);
        }
        fill_statistics(run, RUN_MEAN_ITL_MS, run->gaps.items, run->gaps.count, &computed);
    }
    if (computed.length) {
        json_put(run->extra, "computed", cJSON_CreateString(computed.data));
    }
    text_free(&computed);
    free(values);
}

static void pack_gaps(struct run *run) {
    if (run->gaps.count) {
        size_t *counts = mem_zeroed(run->requests.count, sizeof(size_t));
        for (size_t i = 0; i < run->requests.count; i++) {
            counts[i] = run->requests.items[i].gap_count;
        }
        run->packed_gaps = gaps_pack(counts, run->requests.count, run->gaps.items);
        free(counts);
    }
    free(run->gaps.items);
    memset(&run->gaps, 0, sizeof run->gaps);
}

static void derive_outcome(struct run *run) {
    double duration = run_number(run, RUN_DURATION_S);
    double output = run_number(run, RUN_TOTAL_OUTPUT_TOKENS);
    run_default(run, RUN_REQUEST_THROUGHPUT, run_number(run, RUN_COMPLETED) / duration);
    run_default(run, RUN_OUTPUT_THROUGHPUT, output / duration);
    run_default(run, RUN_TOTAL_THROUGHPUT,
                (run_number(run, RUN_TOTAL_INPUT_TOKENS) + output) / duration);
    if (run_number(run, RUN_COMPLETED) == 0) {
        for (enum column column = 0; column < COLUMN_COUNT; column++) {
            if (column_has(column, IS_LATENCY)) {
                run_clear(run, column);
            }
        }
    }
}

void run_clear_latency(struct run *run, enum column mean) {
    for (enum column i = 0; i < (enum column)STAT_COUNT; i++) {
        run_clear(run, mean + i);
    }
}

/* Tools write 0 for a latency that they didn't measure, and next to 0 for the tokens of a reply
 * that came in one piece. `extra` says so, for the findings. */
static void drop_unmeasured(struct run *run) {
    static const double fastest_tpot_ms = 0.02;
    double tpot = fmin(run_number(run, RUN_MEAN_TPOT_MS), run_number(run, RUN_MEDIAN_TPOT_MS));
    if (run_number(run, RUN_MEAN_TTFT_MS) == 0 || run_number(run, RUN_MEDIAN_TTFT_MS) == 0) {
        json_put(run->extra, "zero_ttft", cJSON_CreateTrue());
        run_clear_latency(run, RUN_MEAN_TTFT_MS);
        tpot = 0; /* it rests on TTFT */
    } else if (tpot < fastest_tpot_ms && run_number(run, RUN_OUTPUT_THROUGHPUT) >=
                                             2 * run_number(run, RUN_REQUEST_THROUGHPUT)) {
        json_put(run->extra, "one_piece", cJSON_CreateTrue());
    }
    if (tpot < fastest_tpot_ms) {
        run_clear_latency(run, RUN_MEAN_TPOT_MS);
    }
    for (enum column mean = 0; mean < COLUMN_COUNT; mean++) {
        if (run_number(run, mean) == 0 && column_has(mean, IS_LATENCY) &&
            columns[mean].mean == mean) {
            run_clear_latency(run, mean);
        }
    }
}

static void drop_tpot_of_single_tokens(struct run *run) {
    double tokens = run_number(run, RUN_TOTAL_OUTPUT_TOKENS) / run_number(run, RUN_COMPLETED);
    if (is_no_tpot(run_number(run, RUN_MEAN_TPOT_MS), run_number(run, RUN_MEAN_TTFT_MS),
                   run_number(run, RUN_MEAN_E2E_MS), tokens) ||
        is_no_tpot(run_number(run, RUN_MEDIAN_TPOT_MS), run_number(run, RUN_MEDIAN_TTFT_MS),
                   run_number(run, RUN_MEDIAN_E2E_MS), tokens)) {
        run_clear_latency(run, RUN_MEAN_TPOT_MS);
    }
}

static void identify(struct run *run) {
    struct identity *identity = &run->identity;
    bool serving = identity->family == FAMILY_SERVING;
    if (identity->family != FAMILY_TIMED) {
        identity->count = fmax(run_number(run, serving ? RUN_CONCURRENCY : RUN_COMPLETED), 0);
        identity->first_ms = run_number(run, serving ? RUN_MEDIAN_TTFT_MS : RUN_MEDIAN_E2E_MS);
        identity->second_ms = run_number(run, serving ? RUN_MEDIAN_TPOT_MS : RUN_MEAN_E2E_MS);
    }
    if (run_restates(run) || !(identity->first_ms > 0 && identity->second_ms > 0)) {
        identity->family = FAMILY_NONE;
    }
}

static void labels_to_evidence(struct run *run) {
    const char *hardware = run_text(run, RUN_HARDWARE);
    if (hardware && !json_has(run->extra, "gpu_name") && !json_has(run->extra, "hw")) {
        json_put(run->extra, "gpu_name", cJSON_CreateString(hardware));
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (column_is_resolved(column) && run_knows(run, column)) {
            evidence_text(&run->evidence, run->rank, column, run_text(run, column));
            evidence_number(&run->evidence, run->rank, column, run_number(run, column));
        }
    }
}

static char *take_as_text(cJSON **object) {
    struct text text = {0};
    if (*object) {
        json_write(&text, *object, 0);
    }
    cJSON_Delete(*object);
    *object = NULL;
    return text.data;
}

void run_finish(struct run *run) {
    if (run->requests.count) {
        mark_empty_replies(run);
        mark_single_tokens(run);
        total_requests(run);
        summarize_requests(run);
    }
    pack_gaps(run);
    derive_outcome(run);
    identify(run);
    if (kind_has(run_text(run, RUN_KIND), KIND_SERVED)) {
        drop_unmeasured(run);
        drop_tpot_of_single_tokens(run);
    }
    labels_to_evidence(run);
    if (run_restates(run)) {
        figures_refine_grade(run);
    }
    run->extra_text = take_as_text(&run->extra);
    run->settings_text = take_as_text(&run->settings);
}
