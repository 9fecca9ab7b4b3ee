#include "importers/custom/names.h"

#include "base/mem.h"
#include "base/pattern.h"
#include "base/text.h"
#include "labels/spellings.h"
#include "read/csv.h"

#include <math.h>

/* Names that are known whole, beside the labels' usual spellings. */
static const struct {
    const char *names;
    enum sense sense;
} whole_names[] = {
    {"llm", AS_MODEL},
    {"runtime", AS_FRAMEWORK},
    {"dtype", AS_PRECISION},
    {"chips", AS_GPUS},
    {"n_prompt", AS_ISL},
    {"n_gen n_predict num_predict", AS_OSL},
    {"prompt_n", AS_MEAN_INPUT},
    {"date timestamp time_stamp timestamp_utc datetime date_time measured_at created_at run_date ts run_timestamp",
     AS_MEASURED_AT},
    {"backend server", AS_SETTING},
    {"status status_code http_status", AS_STATUS},
    {"error_message error_msg exception", AS_ERROR},
    {"ok_total success_total completed_total", AS_OUT_OF},
    {"request req sample_id", AS_ID},
};

enum unit { NO_UNIT, TIME_UNIT, RATE_UNIT };

#define TIMED (W_LATENCY | W_TIME | W_ACHIEVED | W_PERCENTILE | W_SYSTEM)
#define COUNTED (W_COUNT | W_ACHIEVED)
#define SHARED (W_RATE | W_SHARE | W_PERCENT | W_MEASURED | W_NO_RUN | W_REQUESTS)
#define SPEEDY (W_TOKENS | W_THROUGHPUT | W_PER_SECOND | W_RATE | W_ACHIEVED)
#define SURE(sense, ...)                                                                           \
    { sense, {__VA_ARGS__}, .is_open = false }
#define OPEN(sense, ...)                                                                           \
    { sense, {__VA_ARGS__}, .is_open = true }

/* The first rule wins whose `needs` the name has, and that `allows` all its other words. */
static const struct rule {
    uint64_t needs;
    uint64_t allows;
    enum unit unit;
    struct meaning meaning;
} rules[] = {
    {W_TTFT, TIMED | W_PREFILL, TIME_UNIT, SURE(AS_MEAN_TTFT_MS, 0)},
    {W_TPOT, TIMED | W_DECODE | W_PER_TOKEN, TIME_UNIT, SURE(AS_MEAN_TPOT_MS, 0)},
    {W_DECODE | W_PER_TOKEN, TIMED, TIME_UNIT, SURE(AS_MEAN_TPOT_MS, 0)},
    {W_ITL, TIMED | W_DECODE | W_PER_TOKEN, TIME_UNIT, SURE(AS_MEAN_ITL_MS, 0)},
    {W_E2E, TIMED | W_REQUESTS | W_TOTAL, TIME_UNIT, SURE(AS_MEAN_E2E_MS, 0)},
    {W_LATENCY, TIMED | W_REQUESTS | W_PER_REQUEST | W_TOTAL | W_BATCH | W_WALL, TIME_UNIT,
     SURE(AS_MEAN_E2E_MS, 0)},
    {W_TIME | W_REQUESTS, TIMED | W_TOTAL, TIME_UNIT, SURE(AS_MEAN_E2E_MS, 0)},
    {W_START, W_TIME | W_REQUESTS, TIME_UNIT, SURE(AS_START, 0)},
    {W_WALL, W_TIME | W_TOTAL | W_ACHIEVED, TIME_UNIT, SURE(AS_DURATION_S, AS_MEAN_E2E_MS)},
    {0, W_TIME | W_TOTAL | W_ACHIEVED | W_PERCENTILE, TIME_UNIT,
     OPEN(AS_DURATION_S, AS_MEAN_E2E_MS)},
    {W_PREFILL, TIMED, TIME_UNIT, SURE(AS_PREFILL_TIME, 0)},
    {W_INPUT, TIMED, TIME_UNIT, SURE(AS_PREFILL_TIME, 0)},
    {W_DECODE, TIMED, TIME_UNIT, OPEN(AS_DECODE_TIME, AS_MEAN_E2E_MS)},
    {W_OUTPUT, TIMED, TIME_UNIT, OPEN(AS_DECODE_TIME, AS_MEAN_E2E_MS)},

    {W_ASKED | W_RATE, W_REQUESTS | W_PER_SECOND, RATE_UNIT, SURE(AS_REQUEST_RATE, 0)},
    {W_ASKED | W_REQUESTS | W_PER_SECOND, 0, RATE_UNIT, SURE(AS_REQUEST_RATE, 0)},
    {W_REQUESTS | W_THROUGHPUT, W_PER_SECOND | W_ACHIEVED | W_SYSTEM | W_SUCCESS, RATE_UNIT,
     SURE(AS_REQUEST_THROUGHPUT, 0)},
    {W_REQUESTS | W_PER_SECOND, W_RATE, RATE_UNIT, OPEN(AS_REQUEST_THROUGHPUT, AS_REQUEST_RATE)},
    {W_RATE, W_REQUESTS, RATE_UNIT, OPEN(AS_REQUEST_RATE, AS_REQUEST_THROUGHPUT)},
    {W_REQUESTS | W_PER_SECOND, W_RATE | W_ACHIEVED | W_SYSTEM | W_SUCCESS, RATE_UNIT,
     SURE(AS_REQUEST_THROUGHPUT, 0)},
    {W_ACHIEVED | W_RATE, W_REQUESTS | W_PER_SECOND, RATE_UNIT, SURE(AS_REQUEST_THROUGHPUT, 0)},
    {W_SUCCESS | W_PER_SECOND, W_RATE, RATE_UNIT, SURE(AS_REQUEST_THROUGHPUT, 0)},
    {W_OUTPUT | W_THROUGHPUT, SPEEDY | W_SYSTEM | W_TOTAL, RATE_UNIT,
     SURE(AS_OUTPUT_THROUGHPUT, 0)},
    {W_OUTPUT | W_PER_SECOND, SPEEDY | W_SYSTEM | W_TOTAL | W_E2E, RATE_UNIT,
     SURE(AS_OUTPUT_THROUGHPUT, AS_MEAN_INTVTY)},
    {W_TOTAL | W_TOKENS | W_THROUGHPUT, SPEEDY | W_SYSTEM, RATE_UNIT,
     SURE(AS_TOTAL_THROUGHPUT, AS_OUTPUT_THROUGHPUT)},
    {W_SYSTEM | W_TOKENS | W_PER_SECOND, SPEEDY, RATE_UNIT,
     SURE(AS_OUTPUT_THROUGHPUT, AS_TOTAL_THROUGHPUT)},
    {W_DECODE | W_PER_SECOND | W_PER_REQUEST, SPEEDY, RATE_UNIT, SURE(AS_MEAN_INTVTY, 0)},
    {W_DECODE | W_PER_SECOND, SPEEDY | W_PERCENTILE, RATE_UNIT,
     OPEN(AS_MEAN_INTVTY, AS_OUTPUT_THROUGHPUT)},
    {W_DECODE | W_RATE, SPEEDY, RATE_UNIT, OPEN(AS_MEAN_INTVTY, AS_OUTPUT_THROUGHPUT)},
    {W_PER_REQUEST | W_TOKENS | W_PER_SECOND, SPEEDY | W_OUTPUT, RATE_UNIT,
     OPEN(AS_MEAN_INTVTY, 0)},
    {W_PREFILL | W_PER_SECOND, SPEEDY, RATE_UNIT, SURE(AS_PREFILL_SPEED, 0)},
    {W_PREFILL | W_RATE, SPEEDY, RATE_UNIT, SURE(AS_PREFILL_SPEED, 0)},
    {W_INPUT | W_PER_SECOND, W_TOKENS | W_RATE, RATE_UNIT, SURE(AS_PREFILL_SPEED, 0)},
    {W_TOKENS | W_PER_SECOND, SPEEDY | W_SYSTEM | W_TOTAL | W_E2E | W_DECODE | W_WALL | W_BATCH,
     RATE_UNIT, OPEN(AS_OUTPUT_THROUGHPUT, AS_TOTAL_THROUGHPUT, AS_MEAN_INTVTY)},
    {W_THROUGHPUT, SPEEDY | W_SYSTEM | W_TOTAL | W_DECODE, RATE_UNIT,
     OPEN(AS_OUTPUT_THROUGHPUT, AS_TOTAL_THROUGHPUT, AS_MEAN_INTVTY)},

    {W_USERS, W_COUNT | W_REQUESTS | W_MAX | W_ASKED, NO_UNIT, SURE(AS_CONCURRENCY, 0)},
    {W_BATCH, W_LENGTH, NO_UNIT, SURE(AS_BATCH_SIZE, 0)},
    {W_SUCCESS, COUNTED | W_REQUESTS | W_TOTAL | W_IS, NO_UNIT, SURE(AS_COMPLETED, 0)},
    {W_FAILED, COUNTED | W_REQUESTS | W_TOTAL | W_IS, NO_UNIT, SURE(AS_FAILED, 0)},
    {W_SUCCESS, SHARED, NO_UNIT, SURE(AS_COMPLETED_SHARE, 0)},
    {W_FAILED, SHARED, NO_UNIT, SURE(AS_FAILED_SHARE, 0)},
    {W_REQUESTS, COUNTED | W_TOTAL | W_START, NO_UNIT, SURE(AS_SENT, 0)},
    {W_MAX | W_TOKENS, W_OUTPUT, NO_UNIT, SURE(AS_OSL, 0)},
    {W_ASKED | W_INPUT, W_TOKENS | W_LENGTH, NO_UNIT, SURE(AS_ISL, 0)},
    {W_ASKED | W_OUTPUT, W_TOKENS | W_LENGTH, NO_UNIT, SURE(AS_OSL, 0)},
    {W_INPUT | W_LENGTH, W_TOKENS | W_OUTPUT, NO_UNIT, SURE(AS_ISL, 0)},
    {W_OUTPUT | W_LENGTH, W_TOKENS | W_MAX, NO_UNIT, SURE(AS_OSL, 0)},
    {W_CONTEXT | W_SETTING, W_TOKENS | W_LENGTH, NO_UNIT, SURE(AS_SETTING, AS_ISL)},
    {W_TOTAL | W_INPUT | W_TOKENS, COUNTED, NO_UNIT, SURE(AS_TOTAL_INPUT_TOKENS, 0)},
    {W_TOTAL | W_OUTPUT | W_TOKENS, COUNTED, NO_UNIT, SURE(AS_TOTAL_OUTPUT_TOKENS, 0)},
    {W_INPUT | W_TOKENS, COUNTED | W_PER_REQUEST | W_LENGTH, NO_UNIT,
     OPEN(AS_MEAN_INPUT, AS_TOTAL_INPUT_TOKENS)},
    {W_OUTPUT | W_TOKENS, COUNTED | W_PER_REQUEST | W_LENGTH, NO_UNIT,
     OPEN(AS_MEAN_OUTPUT, AS_TOTAL_OUTPUT_TOKENS)},
    {W_PREFILL | W_TOKENS, COUNTED, NO_UNIT, OPEN(AS_MEAN_INPUT, AS_TOTAL_INPUT_TOKENS)},
    {W_PREFILL | W_COUNT, 0, NO_UNIT, OPEN(AS_MEAN_INPUT, AS_TOTAL_INPUT_TOKENS)},
    {W_TOKENS, COUNTED | W_DECODE, NO_UNIT, OPEN(AS_MEAN_OUTPUT, AS_TOTAL_OUTPUT_TOKENS)},
    {W_DECODE | W_COUNT, 0, NO_UNIT, OPEN(AS_MEAN_OUTPUT, AS_TOTAL_OUTPUT_TOKENS)},

    {W_DEVICE | W_COUNT, W_TOTAL, NO_UNIT, SURE(AS_GPUS, 0)},
    {W_DEVICE, W_NAME | W_SETTING, NO_UNIT, SURE(AS_HARDWARE, 0)},
    {W_WARM_UP | W_NO_RUN, W_IS | W_REPEAT | W_REQUESTS, NO_UNIT, SURE(AS_WARM_UP, 0)},
    {W_REPEAT, W_INDEX | W_COUNT, NO_UNIT, SURE(AS_REPEAT, 0)},
    {W_INDEX, W_REQUESTS | W_INPUT, NO_UNIT, SURE(AS_ID, 0)},
};

bool sense_has(enum sense sense, unsigned roles) {
    return sense < AS_SENT && column_has((enum column)sense, roles);
}

bool sense_is_label(enum sense sense) {
    return sense_has(sense, LABELLED) || sense == AS_MEASURED_AT;
}

bool sense_is_figure(enum sense sense) {
    return sense < AS_WARM_UP && !sense_is_label(sense);
}

bool sense_is_time(enum sense sense) {
    return sense_has(sense, IS_LATENCY) || sense == AS_DURATION_S || sense == AS_START ||
           sense == AS_PREFILL_TIME || sense == AS_DECODE_TIME;
}

enum sense sense_mean(enum sense sense) {
    return sense_has(sense, IS_LATENCY) ? (enum sense)columns[sense].mean : sense;
}

bool meaning_is_result(const struct meaning *meaning) {
    return sense_has(meaning->sense, IS_LATENCY | IS_THROUGHPUT) ||
           meaning->sense == AS_MEAN_INTVTY || meaning->sense == AS_MEDIAN_INTVTY;
}

static void settle_as(struct meaning *meaning, enum sense sense) {
    *meaning = (struct meaning){sense, .scale = meaning->scale, .wording = meaning->wording};
}

static void apply_time(struct meaning *meaning, int statistic) {
    uint64_t words = meaning->wording.words;
    meaning->scale = meaning->wording.to_ms;
    /* A run has one duration, so a time with a statistic is that of its requests. */
    if (meaning->sense == AS_DURATION_S && statistic != NO_STATISTIC) {
        settle_as(meaning, AS_MEAN_E2E_MS);
        meaning->is_open = !(words & W_TOTAL) || words & W_WALL;
    }
    if (sense_has(meaning->sense, IS_LATENCY) && statistic != NO_STATISTIC) {
        meaning->sense += (unsigned)statistic;
    } else if (statistic > STAT_MEAN) {
        settle_as(meaning, AS_MEASURE);
    }
}

static void apply_rate(struct meaning *meaning, int statistic) {
    meaning->scale = meaning->wording.seconds > 0 ? 1 / meaning->wording.seconds : 1;
    if (statistic > STAT_MEDIAN ||
        (statistic != NO_STATISTIC && meaning->sense == AS_REQUEST_RATE)) {
        settle_as(meaning, AS_MEASURE);
    } else if (statistic != NO_STATISTIC && meaning->sense == AS_REQUEST_THROUGHPUT) {
        settle_as(meaning, AS_REQUEST_THROUGHPUT);
    } else if (statistic != NO_STATISTIC && meaning->sense == AS_OUTPUT_THROUGHPUT) {
        /* It may be a mean over the requests. */
        meaning->is_open |= !(meaning->wording.words & (W_THROUGHPUT | W_SYSTEM));
    }
    enum sense *senses[] = {&meaning->sense, &meaning->others[0], &meaning->others[1]};
    for (size_t i = 0; i < COUNT(senses) && statistic == STAT_MEDIAN; i++) {
        *senses[i] = *senses[i] == AS_MEAN_INTVTY ? AS_MEDIAN_INTVTY : *senses[i];
    }
}

static void apply_count(struct meaning *meaning, int statistic) {
    enum sense sense = meaning->sense;
    bool is_input = sense == AS_ISL || sense == AS_MEAN_INPUT;
    bool is_share = sense == AS_FAILED_SHARE || sense == AS_COMPLETED_SHARE;
    if ((is_input || sense == AS_OSL || sense == AS_MEAN_OUTPUT) &&
        (statistic == STAT_MEAN ||
         (statistic == NO_STATISTIC && meaning->wording.words & W_PER_REQUEST))) {
        settle_as(meaning, is_input ? AS_MEAN_INPUT : AS_MEAN_OUTPUT);
    } else if (statistic > (is_share ? STAT_MEAN : NO_STATISTIC)) {
        settle_as(meaning, AS_MEASURE);
    }
}

static bool fits(const struct rule *rule, const struct wording *wording) {
    uint64_t words = wording->words & ~(W_GEN | W_SLOTS);
    bool is_timed = wording->to_ms > 0 ||
                    words &
                        (TIMED | W_WALL | W_START | W_PER_TOKEN | W_TTFT | W_TPOT | W_ITL | W_E2E) &
                        ~(W_ACHIEVED | W_PERCENTILE | W_SYSTEM);
    return (words & rule->needs) == rule->needs && !(words & ~(rule->needs | rule->allows)) &&
           (rule->unit == TIME_UNIT ? is_timed : wording->to_ms == 0);
}

/* For a name that no rule knows. */
static enum sense by_hints(const struct wording *wording) {
    uint64_t words = wording->words;
    uint64_t outcomes = W_TTFT | W_TPOT | W_ITL | W_E2E | W_LATENCY | W_TIME | W_WALL |
                        W_THROUGHPUT | W_PER_SECOND | W_SUCCESS | W_FAILED | W_TOTAL | W_ACHIEVED |
                        (words & W_ASKED ? 0 : W_MEASURED);
    if (words & (W_INCIDENTAL | W_NO_RUN | W_START) || (words & ~W_GEN) == W_OUTPUT) {
        return AS_REMARK;
    }
    if (words & outcomes || wording->statistic != NO_STATISTIC || wording->to_ms > 0) {
        return AS_MEASURE;
    }
    return words & (W_SETTING | W_ASKED) ||
                   (words & W_MAX && words & (W_LENGTH | W_TOKENS | W_BATCH))
               ? AS_SETTING
               : AS_UNKNOWN;
}

static struct meaning by_words(const char *name) {
    static void (*const apply[])(struct meaning *, int) = {
        [NO_UNIT] = apply_count, [TIME_UNIT] = apply_time, [RATE_UNIT] = apply_rate};
    struct wording wording = wording_of(name);
    if (text_in(name, "total")) { /* a time, if a law says so */
        return (struct meaning){AS_MEASURE, {AS_MEAN_E2E_MS}, .wording = wording};
    }
    const struct rule *rule = rules;
    while (rule < rules + COUNT(rules) && !fits(rule, &wording)) {
        rule++;
    }
    if (rule == rules + COUNT(rules) || wording.statistic == OTHER_STATISTIC) {
        return (struct meaning){by_hints(&wording), .scale = 1, .wording = wording};
    }
    struct meaning meaning = rule->meaning;
    meaning.scale = 1;
    meaning.wording = wording;
    apply[rule->unit](&meaning, wording.statistic);
    return meaning;
}

char *name_in_snake_case(const char *name) {
    static struct pattern hump = {.source = "(?<=[a-z]{2}|\\bn)[A-Z]"};
    struct text parted = {0};
    for (struct match match; pattern_find(&hump, name, &match); name = match.groups[0].start) {
        text_append(&parted, name, (size_t)(match.groups[0].start - name));
        text_add(&parted, "_");
    }
    text_add(&parted, name);
    char *plain = csv_name(text_string(&parted), NULL);
    text_free(&parted);
    return plain;
}

static bool by_whole_name(const char *name, struct meaning *meaning) {
    char *plain = name_in_snake_case(name);
    size_t i = 0;
    while (i < COUNT(whole_names) && !text_in(plain, whole_names[i].names)) {
        i++;
    }
    enum sense sense = (enum sense)column_find(plain);
    /* Here "pp" is the prompt's processing. */
    enum column label = text_equal(plain, "pp") ? COLUMN_COUNT : label_spelt(plain);
    bool is_known = i < COUNT(whole_names) || label != COLUMN_COUNT ||
                    (sense >= AS_PREFILL_GPUS && sense <= AS_DECODE_DP);
    sense = i < COUNT(whole_names)  ? whole_names[i].sense
            : label != COLUMN_COUNT ? (enum sense)label
                                    : sense;
    free(plain);
    if (is_known) {
        *meaning = (struct meaning){sense, .scale = 1, .wording = meaning->wording};
    }
    return is_known;
}

#define CHOSEN                                                                                     \
    "config|configuration|cfg|args|params|parameters|settings|options|setup|workload|load|"        \
    "scenario|server|engine"

struct meaning meaning_of(const char *name) {
    /* What stands in these was asked for or found, not measured. */
    static struct pattern section = {.source = "(?i)^(?:\\w+_)?(?:(?:run\\.)?(" CHOSEN
                                               ")|meta|metadata|env|environment|system|"
                                               "info|hardware|run)\\.(?:.*\\.)?(.+)"};
    struct meaning meaning = by_words(name);
    struct match match;
    if (by_whole_name(name, &meaning) || meaning_is_result(&meaning) ||
        meaning.sense == AS_HARDWARE || !pattern_find(&section, name, &match)) {
        return meaning;
    }
    const char *last = match.groups[2].start;
    bool is_chosen = match.groups[1].start;
    meaning = by_words(last);
    if (!by_whole_name(strchr(name, '.') + 1, &meaning)) {
        by_whole_name(last, &meaning);
    }
    enum sense sense = meaning.sense;
    uint64_t words = meaning.wording.words;
    if (is_chosen && meaning.is_open && (sense == AS_MEAN_INPUT || sense == AS_MEAN_OUTPUT)) {
        sense = sense == AS_MEAN_INPUT ? AS_ISL : words & W_OUTPUT ? AS_OSL : AS_SETTING;
    } else if (meaning.is_open && (sense == AS_REQUEST_RATE || sense == AS_REQUEST_THROUGHPUT)) {
        sense = is_chosen ? AS_REQUEST_RATE : AS_REMARK;
    } else if (sense == AS_UNKNOWN || sense == AS_SETTING) {
        sense = is_chosen && !(words & (W_REQUESTS | W_USERS)) ? AS_SETTING : AS_UNKNOWN;
    } else if (!sense_is_label(sense) && sense != AS_SENT && sense != AS_REPEAT) {
        sense = AS_REMARK;
    }
    settle_as(&meaning, sense);
    return meaning;
}

double name_with_number(const char *word, enum sense *sense) {
    static struct pattern numbered = {
        .source = "^([A-Za-z_ ]*?)[-_=: ]*(\\d+(?:\\.\\d+)?)[-_ ]*([A-Za-z_ ]*)$"};
    struct match match;
    if (!pattern_find(&numbered, word, &match)) {
        return NAN;
    }
    char *name = match_text(&match, match.groups[1].length ? 1 : 3);
    struct meaning meaning = meaning_of(name);
    free(name);
    *sense = meaning.wording.words == W_INPUT       ? AS_ISL
             : meaning.wording.words == W_OUTPUT    ? AS_OSL
             : meaning.others[0] == AS_REQUEST_RATE ? AS_REQUEST_RATE
                                                    : meaning.sense;
    bool takes_number =
        *sense == AS_REPEAT || (sense_is_label(*sense) && columns[*sense].type != TYPE_TEXT);
    return takes_number ? strtod(match.groups[2].start, NULL) : NAN;
}

double name_states(const char *path, enum sense label) {
    static struct pattern word = {.source = "[A-Za-z]++[-_=]?\\d++(\\.\\d+)?(?=[^/]*(/[^/]*)?$)|"
                                            "(?<![[:alnum:]])\\d++[A-Za-z]++(?=[^/]*(/[^/]*)?$)"};
    double stated = NAN;
    for (struct match match; pattern_find(&word, path, &match);
         path = match.groups[0].start + match.groups[0].length) {
        char *text = match_text(&match, 0);
        enum sense sense = AS_UNKNOWN;
        double number = name_with_number(text, &sense);
        stated = sense == label && !isnan(number) ? number : stated;
        free(text);
    }
    return stated;
}

bool name_counts_spare_gpus(const char *name, double count, bool has_tp) {
    static struct pattern section = {
        .source =
            "(?i)(?:^|[._])(?:(hardware)|env|environment|system|sysinfo|host|machine|platform)"
            "(?:_info)?\\."};
    struct match match;
    return count > 1 && pattern_find(&section, name, &match) && (!match.groups[1].start || has_tp);
}
