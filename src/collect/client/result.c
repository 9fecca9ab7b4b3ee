#include "collect/client/result.h"

#include "base/mem.h"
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
    return has_tokens(reply) ? reply->timing.last_token - reply->sent : NAN;
}

static double tpot(const struct reply *reply) {
    return has_tokens(reply) ? reply->timing.tpot : NAN;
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

void result_summarize(cJSON *record, struct load_outcome *outcome) {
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
    const struct number_list *lags = &outcome->lags;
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
        {"total_throughput", (input + output) / outcome->duration},
        {"client_lag_median_ms", stats_quantile(lags->items, lags->count, 0.5) * 1000},
        {"client_lag_p99_ms", stats_quantile(lags->items, lags->count, 0.99) * 1000},
        {"client_cpu_share", outcome->busy_share},
    };
    put_date(record, outcome->start_unix);
    for (size_t i = 0; i < COUNT(numbers); i++) {
        put_number(record, numbers[i].key, numbers[i].value);
    }
    settle_timing(record, outcome);
    put_statistics(record, "ttft", known_values(outcome, ttft));
    put_statistics(record, "tpot", known_values(outcome, tpot));
    put_statistics(record, "itl", pooled_gaps(outcome));
    put_statistics(record, "e2e_latency", known_values(outcome, e2e));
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
    add_seconds(out, reply->error || has_tokens(reply) ? e2e(reply) : reply->ended - reply->sent);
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

void result_add_requests(cJSON *record, const struct load_outcome *outcome) {
    static const struct {
        const char *key;
        void (*add)(struct text *out, const struct reply *reply); /* NULL: the start time */
    } arrays[] = {
        {"start_times", NULL},
        {"ttfts", add_ttft},
        {"tpots", add_tpot},
        {"itls", add_gaps},
        {"latencies", add_latency},
        {"input_lens", add_input_length},
        {"output_lens", add_output_length},
        {"errors", add_error},
    };
    /* As text, since a node for each gap would take ten times the memory. */
    for (size_t array = 0; array < COUNT(arrays); array++) {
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
