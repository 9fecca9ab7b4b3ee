#include "collect/client/result.h"

#include "base/mem.h"
#include "base/order.h"
#include "read/json.h"
#include "stats/summary.h"

#include <math.h>
#include <time.h>

static bool has_tokens(const struct reply *reply) {
    return !reply->error && !isnan(reply->timing.first_token);
}

static double ttft(const struct reply *reply) {
    return has_tokens(reply) ? reply->timing.first_token - reply->sent : NAN;
}

static double e2e(const struct reply *reply) {
    return reply->error ? NAN : reply->timing.last_token - reply->sent;
}

static double tpot(const struct reply *reply) {
    return has_tokens(reply) ? reply->timing.tpot : NAN;
}

static double lag(const struct reply *reply) {
    return reply->error ? NAN : reply->lag;
}

static double lag_or_idle(const struct reply *reply) {
    return reply->error ? NAN : fmax(reply->lag, reply->idle);
}

static double waited(const struct reply *reply) {
    return reply->waited;
}

static void put_number(cJSON *record, const char *key, double number) {
    json_put(record, key, json_make_number(number));
}

/* Takes over `seconds`. */
static void put_statistics(cJSON *record, const char *metric, struct number_list seconds) {
    static const char *const names[STAT_COUNT] = {"mean", "median", "std", "p90", "p95", "p99"};
    double statistics[STAT_COUNT] = {NAN, NAN, NAN, NAN, NAN, NAN};
    stats_fill(seconds.items, seconds.count, statistics);
    for (size_t i = 0; i < STAT_COUNT; i++) {
        char *key = text_format("%s_%s_ms", names[i], metric);
        put_number(record, key, statistics[i] * 1000);
        free(key);
    }
    free(seconds.items);
}

static struct number_list known_values(const struct load_outcome *outcome,
                                       double (*measure)(const struct reply *reply)) {
    struct number_list values = {0};
    for (size_t i = 0; i < outcome->count; i++) {
        double value = measure(&outcome->replies[i]);
        if (!isnan(value)) {
            *LIST_PUSH(&values) = value;
        }
    }
    return values;
}

static struct number_list pooled_gaps(const struct load_outcome *outcome) {
    struct number_list gaps = {0};
    for (size_t i = 0; i < outcome->count; i++) {
        const struct reply *reply = &outcome->replies[i];
        for (size_t gap = 0; !reply->error && gap < reply->timing.gaps.count; gap++) {
            *LIST_PUSH(&gaps) = reply->timing.gaps.items[gap];
        }
    }
    return gaps;
}

static void put_date(cJSON *record, double unix_time) {
    time_t seconds = (time_t)unix_time;
    struct tm parts;
    char date[32];
    if (gmtime_r(&seconds, &parts) && strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &parts)) {
        json_put(record, "date", cJSON_CreateString(date));
    }
}

/* One reply in a piece is a hiccup, which the client's lag covers. Most of them are a proxy. */
static void settle_timing(cJSON *record, const struct load_outcome *outcome) {
    size_t buffered = 0;
    size_t untimed = 0;
    struct reply *const end = outcome->replies + outcome->count;
    for (const struct reply *reply = outcome->replies; reply < end; reply++) {
        buffered += has_tokens(reply) && reply->timing.in_one_piece;
        untimed += has_tokens(reply) && reply->timing.untimed;
    }
    if (untimed) {
        put_number(record, "untimed_replies", (double)untimed);
    }
    if (2 * buffered > outcome->count - outcome->failed) {
        put_number(record, "buffered_replies", (double)buffered);
        for (struct reply *reply = outcome->replies; reply < end; reply++) {
            reply->timing.tpot = reply->timing.in_one_piece ? NAN : reply->timing.tpot;
        }
    }
}

static int by_value(const void *a, const void *b) {
    return order_numbers(*(const double *)a, *(const double *)b);
}

static double most_in_flight(const struct load_outcome *outcome) {
    double *sent = mem_zeroed(outcome->count + 1, sizeof *sent);
    double *ended = mem_zeroed(outcome->count + 1, sizeof *ended);
    for (size_t i = 0; i < outcome->count; i++) {
        sent[i] = outcome->replies[i].sent;
        ended[i] = outcome->replies[i].ended;
    }
    qsort(sent, outcome->count, sizeof *sent, by_value);
    qsort(ended, outcome->count, sizeof *ended, by_value);
    double most = 0;
    for (size_t i = 0, gone = 0; i < outcome->count; i++) {
        while (gone < i && ended[gone] <= sent[i]) {
            gone++;
        }
        most = fmax(most, (double)(i + 1 - gone));
    }
    free(sent);
    free(ended);
    return most;
}

/* Slots that the client refills late are in no latency, but lower the load and the throughput. */
static bool idles_noticeably(const struct load_outcome *outcome) {
    double idle = 0;
    double busy = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        idle += outcome->replies[i].idle;
        busy += outcome->replies[i].ended - outcome->replies[i].sent;
    }
    return idle > NOTICEABLE_LAG_SHARE * busy;
}

static void summarize_streams(cJSON *record, struct load_outcome *outcome) {
    struct number_list gaps = pooled_gaps(outcome);
    if (outcome->tally[TALLY_LATE_GAPS] >
        0.01 * (double)gaps.count) { /* enough to move their p99 */
        put_number(record, "client_late_gaps", outcome->tally[TALLY_LATE_GAPS]);
    }
    settle_timing(record, outcome);
    put_statistics(record, "ttft", known_values(outcome, ttft));
    put_statistics(record, "tpot", known_values(outcome, tpot));
    put_statistics(record, "itl", gaps);
}

void result_summarize(cJSON *record, struct load_outcome *outcome, const struct api *api) {
    double input = 0;
    double output = 0;
    double cached = NAN;
    for (size_t i = 0; i < outcome->count; i++) {
        const struct reply *reply = &outcome->replies[i];
        if (reply->error) {
            continue;
        }
        input += reply->input_tokens;
        output += reply->output_tokens;
        if (!isnan(reply->cached_tokens)) { /* some servers leave out a count of 0 */
            cached = fmax(cached, 0) + reply->cached_tokens;
        }
    }
    double completed = (double)(outcome->count - outcome->failed);
    struct number_list lags = known_values(outcome, idles_noticeably(outcome) ? lag_or_idle : lag);
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"num_prompts", (double)outcome->count},
        {"completed", completed},
        {"failed", (double)outcome->failed},
        {"duration", outcome->duration},
        {"benchmark_start_time_unix", outcome->start_unix},
        {"benchmark_end_time_unix", outcome->start_unix + outcome->duration},
        {"total_input_tokens", input},
        {"total_output_tokens", output},
        {"total_cached_tokens", cached},
        {"request_throughput", completed / outcome->duration},
        {"output_throughput", output / outcome->duration},
        {"total_throughput", (input + (api_streams(api) ? output : 0)) / outcome->duration},
        {"client_lag_median_ms", stats_quantile(lags.items, lags.count, 0.5) * 1000},
        {"client_lag_p99_ms", stats_quantile(lags.items, lags.count, 0.99) * 1000},
        {"client_cpu_share", outcome->busy_share},
        {"most_in_flight", most_in_flight(outcome)},
    };
    put_date(record, outcome->start_unix);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        put_number(record, numbers[i].key, numbers[i].value);
    }
    free(lags.items);
    if (api_streams(api)) {
        summarize_streams(record, outcome);
    }
    put_statistics(record, "e2e_latency", known_values(outcome, e2e));
    struct number_list waits = known_values(outcome, waited);
    if (waits.count) {
        put_statistics(record, "client_wait", waits);
    }
}

static void add_value(struct text *out, double value, int decimals) {
    if (isnan(value)) {
        text_add(out, "null");
    } else {
        text_addf(out, "%.*f", decimals, value);
    }
}

static void add_seconds(struct text *out, double seconds) {
    add_value(out, seconds, 7);
}

static void add_ttft(struct text *out, const struct reply *reply) {
    add_seconds(out, reply->error || has_tokens(reply) ? ttft(reply) : 0);
}

static void add_latency(struct text *out, const struct reply *reply) {
    add_seconds(out, reply->error || !isnan(e2e(reply)) ? e2e(reply) : reply->ended - reply->sent);
}

static void add_tpot(struct text *out, const struct reply *reply) {
    add_value(out, tpot(reply), 10);
}

static void add_gaps(struct text *out, const struct reply *reply) {
    text_add_char(out, '[');
    for (size_t i = 0; !reply->error && i < reply->timing.gaps.count; i++) {
        text_add(out, i ? "," : "");
        add_seconds(out, reply->timing.gaps.items[i]);
    }
    text_add_char(out, ']');
}

static void add_input_length(struct text *out, const struct reply *reply) {
    add_value(out, reply->input_tokens, 0);
}

static void add_output_length(struct text *out, const struct reply *reply) {
    add_value(out, reply->error ? NAN : reply->output_tokens, 0);
}

static void add_error(struct text *out, const struct reply *reply) {
    json_write_string(out, reply->error ? reply->error : "");
}

void result_add_requests(cJSON *record, const struct load_outcome *outcome, const struct api *api) {
    static const struct {
        const char *key;
        void (*add)(struct text *out, const struct reply *reply); /* NULL: the start time */
        bool of_streams;
    } arrays[] = {
        {"start_times", NULL, false},
        {"ttfts", add_ttft, true},
        {"tpots", add_tpot, true},
        {"itls", add_gaps, true},
        {"latencies", add_latency, false},
        {"input_lens", add_input_length, false},
        {"output_lens", add_output_length, true},
        {"errors", add_error, false},
    };
    /* As text, since a node for each gap would take ten times the memory. */
    for (size_t array = 0; array < COUNT(arrays); array++) {
        if (arrays[array].of_streams && !api_streams(api)) {
            continue;
        }
        struct text out = {0};
        text_add_char(&out, '[');
        for (size_t i = 0; i < outcome->count; i++) {
            text_add(&out, i ? "," : "");
            if (arrays[array].add) {
                arrays[array].add(&out, &outcome->replies[i]);
            } else {
                add_seconds(&out, outcome->replies[i].sent - outcome->start);
            }
        }
        text_add_char(&out, ']');
        json_put(record, arrays[array].key, cJSON_CreateRaw(out.data));
        text_free(&out);
    }
}
