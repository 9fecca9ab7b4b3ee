#include "importers/custom/words.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"
#include "labels/spellings.h"

#include <stdio.h>

enum { LONGEST_NAME = 120, MOST_WORDS = 16, LONGEST_PHRASE = 5 };

/* A phrase has '_' between its words. The longest one wins. */
static const struct {
    const char *spellings;
    uint64_t words;
} phrases[] = {
    {"ttft ttfts ftl time_to_first_token time_to_1_st_token time_first_token first_token first_tok",
     W_TTFT},
    {"tpot tpots time_per_output_token time_per_token per_output_token", W_TPOT},
    {"itl itls tbt inter_token intertoken inter_tok time_between_tokens", W_ITL},
    {"e2e e2el end_to_end end2end", W_E2E},
    {"latency latencies lat response_time", W_LATENCY},
    {"time duration elapsed dur taken", W_TIME},
    {"wall wallclock wall_clock walltime makespan benchmark_duration test_duration run_duration",
     W_WALL},
    {"token tokens tok toks tk t", W_TOKENS},
    {"request requests req reqs prompts queries samples", W_REQUESTS},
    {"input in prompt", W_INPUT},
    {"output out completion new", W_OUTPUT},
    {"gen generated", W_OUTPUT | W_GEN},
    {"isl", W_INPUT | W_LENGTH},
    {"osl", W_OUTPUT | W_LENGTH},
    {"total tot", W_TOTAL},
    {"prefill pp prompt_eval prompt_processing", W_PREFILL},
    {"decode decoding tg eval text_generation", W_DECODE},
    {"generation", W_DECODE | W_GEN},
    {"throughput tput thpt thrpt thr", W_THROUGHPUT},
    {"rate speed lambda", W_RATE},
    {"tps tokps tokens_ps", W_TOKENS | W_PER_SECOND},
    {"otps", W_OUTPUT | W_TOKENS | W_PER_SECOND},
    {"rps qps", W_REQUESTS | W_PER_SECOND},
    {"per_token per_tok", W_PER_TOKEN},
    {"per_request per_req per_user per_stream per_client per_seq per_session", W_PER_REQUEST},
    {"ok success successes successful succeeded completed", W_SUCCESS},
    {"failed failures failure fail fails errors error errs err errored timed_out timedout timeouts",
     W_FAILED},
    {"n num number count nb", W_COUNT},
    {"len length size seq sequence", W_LENGTH},
    {"target configured offered requested arrival nominal approx", W_ASKED},
    {"achieved actual measured observed effective", W_ACHIEVED},
    {"max maximum", W_MAX},
    {"system sys aggregate aggregated agg overall", W_SYSTEM},
    {SPELT_USERS " c streams 并发 并发数", W_USERS},
    {"parallel", W_USERS | W_SLOTS},
    {"batch bs", W_BATCH},
    {"start started sent send attempted submitted", W_START},
    {"share frac fraction", W_SHARE | W_MEASURED},
    {"ratio", W_SHARE | W_NO_RUN},
    {"pct percent percentage %", W_SHARE | W_PERCENT | W_MEASURED},
    {"percentile percentiles pctl th q quantile quantiles", W_PERCENTILE},
    {SPELT_REPEAT " " SPELT_RUN, W_REPEAT},
    {SPELT_INDEX " rid uuid", W_INDEX},
    {"warmup warm_up", W_WARM_UP | W_NO_RUN},
    {"gpu gpus sku chip chips accelerator accelerators hardware hw card cards npu tpu", W_DEVICE},
    {"name type model", W_NAME | W_SETTING},
    {"context ctx", W_CONTEXT | W_SETTING},
    {"is was", W_IS},
    {"of the at level value values metric metrics stats statistics summary result results client perf "
     "performance benchmark bench data timing timings usage",
     0},
    {"util utilization utilisation used usage_pct mem memory vram ram rss power watts energy joules "
     "temp temperature_c gpu_temperature cpu_temperature gpu_load cpu_load gpu_usage cpu_usage clock clocks mhz peak cost usd price accuracy score hit hits "
     "goodput efficiency queue wait waiting running load_time cv jitter met pass passed verdict "
     "chars bytes words chunks mb gb gib mib finish reason cached reasoning accepted acceptance drafts drafted stopped "
     "draft_n cache_n perplexity ppl loss quality correct rank winner feasibility bandwidth gflops tflops mfu",
     W_UNKNOWN | W_MEASURED},
    {"config configuration cfg args params parameters settings options setup mode variant scenario "
     "workload regime policy strategy method scheduler experiment exp case condition arm label tag "
     "kind category profile preset suite test threads layers ngl workers replicas nodes slots "
     "depth cache caching prefix chunked eager spec speculative draft block seqs batched "
     "temperature stream streaming device enable enabled use limit dtype quant lora provider "
     "gpu_memory_utilization gpu_mem_util mem_fraction power_limit power_cap",
     W_UNKNOWN | W_SETTING},
    {"url uri host hostname port endpoint path paths dir file files filename source sources log logs note notes comment "
     "comments description remarks timeout verbose schema pid user date timestamp ts "
     "message msg text preview unit units runs rounds repeats repetitions trials iterations",
     W_UNKNOWN | W_INCIDENTAL},
    {"slo sla threshold thresholds budget delta diff difference change "
     "speedup improvement gain vs comparison expected est estimate estimated predicted theoretical "
     "simulated best capacity",
     W_UNKNOWN | W_NO_RUN},
};

static const struct {
    const char *spellings;
    int statistic;
} statistics[] = {
    {"mean avg average ave 平均", STAT_MEAN},
    {"median med p50", STAT_MEDIAN},
    {"std stdev stddev std_dev sd standard_deviation", STAT_STD},
    {"p90", STAT_P90},
    {"p95", STAT_P95},
    {"p99", STAT_P99},
    {"min minimum sum var variance ci iqr", OTHER_STATISTIC},
};

static const struct {
    const char *spellings;
    double to_ms;
} units[] = {
    {"ns nanos nanoseconds", 1e-6},
    {"us µs μs usec micros microseconds", 1e-3},
    {"ms msec msecs millis milliseconds", 1},
    {"s sec secs second seconds", 1e3},
    {"minute minutes mins", 6e4},
};

double wording_time_unit(const char *unit) {
    for (size_t i = 0; i < COUNT(units); i++) {
        if (text_in(unit, units[i].spellings)) {
            return units[i].to_ms;
        }
    }
    return 0;
}

/* The mean or median over repeats of a percentile is still that percentile. */
static void add_statistic(struct wording *wording, int statistic) {
    int old = wording->statistic;
    int low = old < statistic ? old : statistic;
    int high = old < statistic ? statistic : old;
    wording->statistic =
        low == NO_STATISTIC || low == high || (low <= STAT_MEDIAN && high != STAT_STD)
            ? high
            : OTHER_STATISTIC;
}

static bool add_phrase(struct wording *wording, const char *phrase) {
    bool after_per = text_starts_with(phrase, "per_");
    double to_ms =
        text_equal(phrase, "per_min") ? 6e4 : wording_time_unit(phrase + (after_per ? 4 : 0));
    if (to_ms > 0) {
        *(after_per ? &wording->seconds : &wording->to_ms) = after_per ? to_ms / 1000 : to_ms;
        return true;
    }
    for (size_t i = 0; i < COUNT(statistics); i++) {
        if (text_in(phrase, statistics[i].spellings)) {
            add_statistic(wording, statistics[i].statistic);
            return true;
        }
    }
    if (*phrase == 'p' && phrase[1] && !phrase[1 + strspn(phrase + 1, "0123456789.")]) {
        add_statistic(wording, OTHER_STATISTIC);
        return true;
    }
    for (size_t i = 0; i < COUNT(phrases); i++) {
        if (text_in(phrase, phrases[i].spellings)) {
            wording->words |= phrases[i].words;
            return true;
        }
    }
    return false;
}

/* As in "ttftms". Both halves must be words of some length. */
static bool add_joined(struct wording *wording, const char *word) {
    for (size_t cut = 3; cut + 2 <= strlen(word); cut++) {
        struct wording trial = *wording;
        char *first = mem_strndup(word, cut);
        bool found = add_phrase(&trial, first) && add_phrase(&trial, word + cut);
        free(first);
        if (found) {
            *wording = trial;
            return true;
        }
    }
    return false;
}

/* In lower case. '/' is "per", and a number beside a word for percentiles is as "p99". */
static struct strings split_words(const char *name) {
    static struct pattern word = {
        .source =
            "[pP]\\d++(?:[._p]\\d{1,2}(?![\\d[:alpha:]]))?|[eE]2[eE](?:[lL](?![a-z]))?|end2end|"
            "(?:µ|μ)s|[A-Z]+(?![a-z])|[A-Z]+(?=ms\\b)|[A-Z]?[a-z]+|\\d+|[/%]|"
            "(?:（|）|↑|↓)(*SKIP)(*FAIL)|(?:(?!（|）)[\\x80-\\xff])+"};
    static struct pattern ranks = {.source = "(?i)percentile|quantile|pctl|\\dth|\\d%|(\\b|_)q\\d"};
    static struct pattern timing = {.source = "predicted_(n|ms|per_\\w+)$"};
    bool has_rank = pattern_find(&ranks, name, NULL);
    struct strings words = {0};
    struct match match;
    for (const char *at = name; words.count < MOST_WORDS && pattern_find(&word, at, &match);
         at = match.groups[0].start + match.groups[0].length) {
        char *text = match_text(&match, 0);
        text_lower(text);
        bool is_number = *text >= '0' && *text <= '9';
        if (*text == 'p' && text[1] >= '0' && text[1] <= '9') { /* p50.0, p99_9 */
            size_t digits = 1 + strspn(text + 1, "0123456789");
            bool is_whole = !text[digits] || strtod(text + digits + 1, NULL) == 0;
            text[digits] = is_whole ? '\0' : '.';
        }
        /* llama.cpp calls its output "predicted". */
        bool is_decode = text_equal(text, "predicted") && pattern_find(&timing, at, NULL);
        const char *plain = *text == '/' ? "per" : is_decode ? "decode" : text;
        if (!(has_rank && *text == '%')) {
            strings_adopt(&words, text_format("%s%s", is_number && has_rank ? "p" : "", plain));
        }
        free(text);
    }
    return words;
}

struct wording wording_of(const char *name) {
    struct wording wording = {.statistic = NO_STATISTIC};
    struct strings words = strlen(name) > LONGEST_NAME ? (struct strings){0} : split_words(name);
    wording.words = words.count ? 0 : W_UNKNOWN;
    for (size_t at = 0, length; at < words.count; at += length ? length : 1) {
        length = words.count - at < LONGEST_PHRASE ? words.count - at : LONGEST_PHRASE;
        for (bool found = false; length && !found; length -= !found) {
            struct text phrase = {0};
            for (size_t i = 0; i < length; i++) {
                text_join(&phrase, "_", words.items[at + i]);
            }
            found = add_phrase(&wording, phrase.data);
            text_free(&phrase);
        }
        if (!length && !add_joined(&wording, words.items[at])) {
            wording.words |= W_UNKNOWN;
        }
    }
    strings_free(&words);
    /* In "tok_s" and "req_sec", the second is what they are counted over. */
    uint64_t times = W_TTFT | W_TPOT | W_ITL | W_LATENCY | W_TIME | W_PER_TOKEN;
    if (wording.to_ms == 1e3 && wording.words & (W_TOKENS | W_REQUESTS | W_THROUGHPUT) &&
        !(wording.words & times) &&
        !(wording.words & (W_E2E | W_START | W_WALL) && !(wording.words & W_TOKENS))) {
        wording.words |= W_PER_SECOND;
        wording.to_ms = 0;
    }
    wording.seconds = wording.words & W_PER_SECOND ? 1 : wording.seconds;
    wording.words |= wording.seconds > 0 ? W_PER_SECOND : 0;
    return wording;
}
