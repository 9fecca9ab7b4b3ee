#include "importers/custom/names.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"
#include "read/csv.h"

/* Names that are known whole. */
static const struct {
    const char *names;
    enum sense sense;
    enum column column;
} whole_names[] = {
    {"model model_name model_id model_path llm hf_model", IS_LABEL, RUN_MODEL},
    {"framework engine engine_name runtime inference_engine serving_engine", IS_LABEL,
     RUN_FRAMEWORK},
    {"framework_version engine_version vllm_version sglang_version", IS_LABEL,
     RUN_FRAMEWORK_VERSION},
    {"precision quantization quantisation quant dtype", IS_LABEL, RUN_PRECISION},
    {"hardware gpu gpu_name gpu_type gpu_model accelerator hw", IS_LABEL, RUN_HARDWARE},
    {"gpus num_gpus n_gpus gpu_count ngpus", IS_LABEL, RUN_GPUS},
    {"tp tp_size tensor_parallel tensor_parallel_size tensor_parallelism", IS_LABEL, RUN_TP},
    {"pp_size pipeline_parallel pipeline_parallel_size", IS_LABEL, RUN_PP},
    {"dp dp_size data_parallel data_parallel_size", IS_LABEL, RUN_DP},
    {"ep ep_size expert_parallel_size", IS_LABEL, RUN_EP},
    {"dataset dataset_name", IS_LABEL, RUN_DATASET},
    {"commit commit_id git_commit git_sha commit_hash", IS_LABEL, RUN_COMMIT_ID},
    {"seed", IS_LABEL, RUN_SEED},
    {"random_input_len n_prompt", IS_LABEL, RUN_ISL},
    {"random_output_len n_gen n_predict", IS_LABEL, RUN_OSL},
    {"date timestamp timestamp_utc datetime measured_at created_at run_date", IS_LABEL,
     RUN_MEASURED_AT},
    {"backend server", IS_SETTING, 0},
    {"status status_code http_status", IS_OK, 0},
    {"error_message error_msg exception", IS_ERROR, 0},
    {"warmup is_warmup warm_up", IS_WARM_UP, 0},
    {"run run_id run_idx run_index run_number run_num repeat repeat_id rep repetition trial trial_id "
     "iteration iter round",
     IS_REPEAT, 0},
    {"id idx index i request_id req_id rid request_idx request_index req_idx request_num request req "
     "prompt_id prompt_idx prompt_index sample_id",
     IS_ID, 0},
};

enum unit { NO_UNIT, TIME_UNIT, RATE_UNIT };

#define TIMED (W_LATENCY | W_TIME | W_ACHIEVED | W_PERCENTILE | W_SYSTEM)
#define COUNTED (W_COUNT | W_ACHIEVED)
#define SHARED (W_RATE | W_SHARE | W_PERCENT | W_MEASURED | W_NO_RUN | W_REQUESTS)
#define SPEEDY (W_TOKENS | W_THROUGHPUT | W_PER_SECOND | W_RATE | W_ACHIEVED)

/* The first rule wins whose `needs` the name has, and that `allows` all its other words. */
static const struct rule {
    uint64_t needs;
    uint64_t allows;
    enum unit unit;
    enum sense sense;
    enum column column;
} rules[] = {
    {W_TTFT, TIMED | W_PREFILL, TIME_UNIT, IS_FIGURE, RUN_MEAN_TTFT_MS},
    {W_TPOT, TIMED | W_DECODE | W_PER_TOKEN, TIME_UNIT, IS_FIGURE, RUN_MEAN_TPOT_MS},
    {W_DECODE | W_PER_TOKEN, TIMED, TIME_UNIT, IS_FIGURE, RUN_MEAN_TPOT_MS},
    {W_ITL, TIMED | W_DECODE | W_PER_TOKEN, TIME_UNIT, IS_FIGURE, RUN_MEAN_ITL_MS},
    {W_E2E, TIMED | W_REQUESTS | W_TOTAL, TIME_UNIT, IS_FIGURE, RUN_MEAN_E2E_MS},
    {W_LATENCY, TIMED | W_REQUESTS | W_PER_REQUEST | W_TOTAL | W_BATCH, TIME_UNIT, IS_FIGURE,
     RUN_MEAN_E2E_MS},
    {W_TIME | W_REQUESTS, TIMED | W_TOTAL, TIME_UNIT, IS_FIGURE, RUN_MEAN_E2E_MS},
    {W_START, W_TIME | W_REQUESTS, TIME_UNIT, IS_START, 0},
    {W_WALL, W_TIME | W_TOTAL | W_ACHIEVED, TIME_UNIT, IS_ELAPSED, RUN_DURATION_S},
    {W_TIME, W_TOTAL | W_ACHIEVED | W_PERCENTILE, TIME_UNIT, IS_ELAPSED, RUN_DURATION_S},
    {0, W_TOTAL | W_PERCENTILE, TIME_UNIT, IS_ELAPSED, RUN_DURATION_S}, /* a unit is enough */

    {W_ASKED | W_RATE, W_REQUESTS | W_PER_SECOND, RATE_UNIT, IS_LABEL, RUN_REQUEST_RATE},
    {W_ASKED | W_REQUESTS | W_PER_SECOND, 0, RATE_UNIT, IS_LABEL, RUN_REQUEST_RATE},
    {W_REQUESTS | W_THROUGHPUT, W_PER_SECOND | W_ACHIEVED | W_SYSTEM | W_SUCCESS, RATE_UNIT,
     IS_FIGURE, RUN_REQUEST_THROUGHPUT},
    {W_REQUESTS | W_PER_SECOND, W_RATE, RATE_UNIT, IS_RPS, RUN_REQUEST_THROUGHPUT},
    {W_RATE, W_REQUESTS, RATE_UNIT, IS_RPS, RUN_REQUEST_RATE},
    {W_REQUESTS | W_PER_SECOND, W_RATE | W_ACHIEVED | W_SYSTEM | W_SUCCESS, RATE_UNIT, IS_FIGURE,
     RUN_REQUEST_THROUGHPUT},
    {W_ACHIEVED | W_RATE, W_REQUESTS | W_PER_SECOND, RATE_UNIT, IS_FIGURE, RUN_REQUEST_THROUGHPUT},
    {W_SUCCESS | W_PER_SECOND, W_RATE, RATE_UNIT, IS_FIGURE, RUN_REQUEST_THROUGHPUT},
    {W_OUTPUT | W_THROUGHPUT, SPEEDY | W_SYSTEM | W_TOTAL, RATE_UNIT, IS_FIGURE,
     RUN_OUTPUT_THROUGHPUT},
    {W_OUTPUT | W_PER_SECOND, SPEEDY | W_SYSTEM | W_TOTAL | W_E2E, RATE_UNIT, IS_FIGURE,
     RUN_OUTPUT_THROUGHPUT},
    {W_TOTAL | W_TOKENS | W_THROUGHPUT, SPEEDY | W_SYSTEM, RATE_UNIT, IS_SPEED,
     RUN_TOTAL_THROUGHPUT},
    {W_DECODE | W_PER_SECOND, SPEEDY | W_PER_REQUEST | W_PERCENTILE, RATE_UNIT, IS_DECODE_SPEED,
     RUN_MEAN_TPOT_MS},
    {W_TOKENS | W_PER_SECOND, SPEEDY | W_SYSTEM | W_TOTAL | W_E2E | W_DECODE | W_WALL | W_BATCH,
     RATE_UNIT, IS_SPEED, RUN_OUTPUT_THROUGHPUT},
    {W_THROUGHPUT, SPEEDY | W_SYSTEM | W_TOTAL | W_DECODE, RATE_UNIT, IS_SPEED,
     RUN_OUTPUT_THROUGHPUT},

    {W_USERS, W_COUNT | W_REQUESTS | W_MAX | W_ASKED, NO_UNIT, IS_LABEL, RUN_CONCURRENCY},
    {W_BATCH, W_LENGTH, NO_UNIT, IS_LABEL, RUN_BATCH_SIZE},
    {W_SUCCESS, COUNTED | W_REQUESTS | W_TOTAL, NO_UNIT, IS_FIGURE, RUN_COMPLETED},
    {W_FAILED, COUNTED | W_REQUESTS | W_TOTAL, NO_UNIT, IS_FIGURE, RUN_FAILED},
    {W_SUCCESS, SHARED, NO_UNIT, IS_SHARE, RUN_COMPLETED},
    {W_FAILED, SHARED, NO_UNIT, IS_SHARE, RUN_FAILED},
    {W_REQUESTS, COUNTED | W_TOTAL | W_START, NO_UNIT, IS_SENT, RUN_COMPLETED},
    {W_MAX | W_TOKENS, W_OUTPUT, NO_UNIT, IS_LABEL, RUN_OSL},
    {W_ASKED | W_INPUT, W_TOKENS | W_LENGTH, NO_UNIT, IS_LABEL, RUN_ISL},
    {W_ASKED | W_OUTPUT, W_TOKENS | W_LENGTH, NO_UNIT, IS_LABEL, RUN_OSL},
    {W_INPUT | W_LENGTH, W_TOKENS, NO_UNIT, IS_LABEL, RUN_ISL},
    {W_OUTPUT | W_LENGTH, W_TOKENS, NO_UNIT, IS_LABEL, RUN_OSL},
    {W_TOTAL | W_INPUT | W_TOKENS, COUNTED, NO_UNIT, IS_FIGURE, RUN_TOTAL_INPUT_TOKENS},
    {W_TOTAL | W_OUTPUT | W_TOKENS, COUNTED, NO_UNIT, IS_FIGURE, RUN_TOTAL_OUTPUT_TOKENS},
    {W_INPUT | W_TOKENS, COUNTED | W_PER_REQUEST | W_LENGTH, NO_UNIT, IS_TOKENS,
     RUN_TOTAL_INPUT_TOKENS},
    {W_PREFILL | W_TOKENS, COUNTED, NO_UNIT, IS_TOKENS, RUN_TOTAL_INPUT_TOKENS},
    {W_DECODE | W_TOKENS, COUNTED, NO_UNIT, IS_TOKENS, RUN_TOTAL_OUTPUT_TOKENS},
    {W_OUTPUT | W_TOKENS, COUNTED | W_PER_REQUEST | W_LENGTH, NO_UNIT, IS_TOKENS,
     RUN_TOTAL_OUTPUT_TOKENS},
};

bool column_is_latency(enum column column) {
    return column >= RUN_MEAN_TTFT_MS && column <= RUN_P99_E2E_MS;
}

enum column column_mean_of(enum column latency) {
    return latency - (latency - RUN_MEAN_TTFT_MS) % STAT_COUNT;
}

bool meaning_is_result(const struct meaning *meaning) {
    bool is_rate =
        meaning->column >= RUN_OUTPUT_THROUGHPUT && meaning->column <= RUN_REQUEST_THROUGHPUT;
    return meaning->sense != IS_EXTRA && (is_rate || column_is_latency(meaning->column));
}

static void apply_time(struct meaning *meaning, int statistic) {
    /* A run has one duration, so a time with a statistic is that of its requests. */
    if (meaning->sense == IS_ELAPSED && statistic != NO_STATISTIC) {
        bool of_requests = meaning->wording.words & W_TOTAL && !(meaning->wording.words & W_WALL);
        meaning->sense = of_requests ? IS_FIGURE : IS_EXTRA;
        meaning->column = RUN_MEAN_E2E_MS;
    }
    meaning->scale = meaning->wording.to_ms;
    if (column_is_latency(meaning->column) && statistic != NO_STATISTIC) {
        meaning->column += (enum column)statistic;
    }
}

static void apply_rate(struct meaning *meaning, int statistic) {
    uint64_t words = meaning->wording.words;
    meaning->scale = meaning->wording.seconds > 0 ? 1 / meaning->wording.seconds : 1;
    if (statistic > STAT_MEDIAN || (statistic != NO_STATISTIC && meaning->sense == IS_LABEL)) {
        meaning->sense = IS_EXTRA;
    } else if (meaning->sense == IS_DECODE_SPEED) {
        meaning->column += statistic == STAT_MEDIAN;
    } else if (statistic != NO_STATISTIC && meaning->column == RUN_OUTPUT_THROUGHPUT &&
               !(words & (W_THROUGHPUT | W_SYSTEM))) {
        meaning->sense = IS_SPEED; /* it may be a mean over the requests */
    }
}

static void apply_count(struct meaning *meaning, int statistic) {
    bool is_input = meaning->wording.words & (W_INPUT | W_PREFILL);
    bool is_length =
        meaning->sense == IS_TOKENS || meaning->column == RUN_ISL || meaning->column == RUN_OSL;
    if (is_length && (statistic == STAT_MEAN ||
                      (statistic == NO_STATISTIC && meaning->wording.words & W_PER_REQUEST))) {
        meaning->sense = IS_MEAN_LENGTH;
        meaning->column = is_input ? RUN_TOTAL_INPUT_TOKENS : RUN_TOTAL_OUTPUT_TOKENS;
    } else if (statistic > (meaning->sense == IS_SHARE ? STAT_MEAN : NO_STATISTIC)) {
        meaning->sense = IS_EXTRA;
    }
}

static bool fits(const struct rule *rule, const struct wording *wording) {
    return (wording->words & rule->needs) == rule->needs &&
           !(wording->words & ~(rule->needs | rule->allows)) &&
           (rule->unit == TIME_UNIT ? rule->needs || wording->to_ms > 0 : wording->to_ms == 0);
}

static struct meaning by_words(const char *name) {
    static void (*const apply[])(struct meaning *, int) = {
        [NO_UNIT] = apply_count, [TIME_UNIT] = apply_time, [RATE_UNIT] = apply_rate};
    struct meaning meaning = {IS_UNKNOWN, 0, 1, wording_of(name)};
    const struct wording *wording = &meaning.wording;
    for (size_t i = 0; i < COUNT(rules) && wording->statistic != OTHER_STATISTIC; i++) {
        if (fits(&rules[i], wording)) {
            meaning.sense = rules[i].sense;
            meaning.column = rules[i].column;
            apply[rules[i].unit](&meaning, wording->statistic);
            return meaning;
        }
    }
    uint64_t outcomes = W_TTFT | W_TPOT | W_ITL | W_E2E | W_LATENCY | W_TIME | W_WALL |
                        W_THROUGHPUT | W_PER_SECOND | W_SUCCESS | W_FAILED | W_TOTAL | W_ACHIEVED |
                        W_MEASURED | W_INCIDENTAL | W_NO_RUN | W_START;
    outcomes &= wording->words & W_ASKED ? ~W_MEASURED : ~0ULL;
    meaning.sense =
        wording->words & outcomes || wording->words == W_OUTPUT ||
                wording->statistic != NO_STATISTIC || wording->to_ms > 0
            ? IS_EXTRA
        : wording->words & (W_SETTING | W_ASKED) ||
                (wording->words & W_MAX && wording->words & (W_LENGTH | W_TOKENS | W_BATCH))
            ? IS_SETTING
            : IS_UNKNOWN;
    return meaning;
}

static bool by_whole_name(const char *name, struct meaning *meaning) {
    char *plain = csv_name(name, NULL);
    size_t i = 0;
    while (i < COUNT(whole_names) && !text_in(plain, whole_names[i].names)) {
        i++;
    }
    free(plain);
    if (i < COUNT(whole_names)) {
        *meaning =
            (struct meaning){whole_names[i].sense, whole_names[i].column, 1, meaning->wording};
    }
    return i < COUNT(whole_names);
}

struct meaning meaning_of(const char *name) {
    /* What stands in these was asked for or found, not measured. */
    static struct pattern section = {
        .source =
            "(?i)^(?:\\w+_)?(?:(config|configuration|cfg|args|params|parameters|settings|options|"
            "setup|workload|load|scenario|server|engine)|meta|metadata|env|environment|system|info|"
            "hardware|run)\\.(?:.*\\.)?(.+)"};
    struct meaning meaning = by_words(name);
    struct match match;
    if (by_whole_name(name, &meaning) || meaning_is_result(&meaning) ||
        !pattern_find(&section, name, &match)) {
        return meaning;
    }
    const char *last = match.groups[2].start;
    bool is_chosen = match.groups[1].start;
    meaning = by_words(last);
    if (!by_whole_name(strchr(name, '.') + 1, &meaning)) {
        by_whole_name(last, &meaning);
    }
    if (is_chosen && (meaning.sense == IS_RPS || meaning.sense == IS_TOKENS)) {
        meaning.column = meaning.sense == IS_RPS                    ? RUN_REQUEST_RATE
                         : meaning.column == RUN_TOTAL_INPUT_TOKENS ? RUN_ISL
                                                                    : RUN_OSL;
        meaning.sense = IS_LABEL;
    } else if (meaning.sense == IS_UNKNOWN || meaning.sense == IS_SETTING) {
        meaning.sense = is_chosen && !(meaning.wording.words & (W_REQUESTS | W_USERS)) ? IS_SETTING
                                                                                       : IS_UNKNOWN;
    } else if (meaning.sense != IS_LABEL && meaning.sense != IS_SENT &&
               meaning.sense != IS_REPEAT) {
        meaning.sense = IS_EXTRA;
    }
    return meaning;
}

bool name_counts_spare_gpus(const char *name, double count, bool has_tp) {
    static struct pattern section = {
        .source =
            "(?i)(?:^|[._])(?:(hardware)|env|environment|system|sysinfo|host|machine|platform)"
            "(?:_info)?\\."};
    struct match match;
    return count > 1 && pattern_find(&section, name, &match) && (!match.groups[1].start || has_tp);
}
