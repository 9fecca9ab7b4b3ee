/* `sweep` and `config` from a path: what is left once the words that differ between the runs of one
 * curve are dropped. Each rule returns how many words it drops at an index. */
#include "base/mem.h"
#include "importers/kit/catalog.h"
#include "labels/path.h"
#include "labels/words.h"
#include "read/timestamp.h"

#include <string.h>

static bool is_digits(const char *word, size_t count) {
    return strlen(word) == count && strspn(word, "0123456789") == count;
}

static bool is_date(const char *digits) {
    struct timestamp time;
    enum date_order order = DATE_ORDER_UNKNOWN;
    return text_starts_with(digits, "20") &&
           timestamp_parse(digits, &order, &time) == TIMESTAMP_VALID;
}

/* 021003, 0210, 15-39-22 or 15:39, after a date. `given` pairs came with the date, behind a T. */
static size_t clock_words(const struct words *words, size_t at, size_t given) {
    const char *word = words_at(words, at);
    if (!given && (is_digits(word, 6) || (is_digits(word, 4) && word[0] <= '2' && word[2] <= '5' &&
                                          at + 1 == words->count))) {
        return 1;
    }
    size_t pairs = 0;
    while (given + pairs < 3 && strspn(word = words_at(words, at + pairs), "0123456789") == 2 &&
           (!word[2] || word[2] == '.' || text_in(word + 2, "z"))) {
        pairs++;
    }
    return given + pairs >= 2 ? pairs : 0;
}

static size_t date_words(struct run *run, const struct words *words, size_t at) {
    (void)run;
    const char *word = words_at(words, at);
    size_t digits = strspn(word, "0123456789");
    if ((digits == 8 || digits == 12 || digits == 14) && is_date(word)) {
        return 1 + (word[8] ? 0 : clock_words(words, at + 1, 0));
    }
    if ((is_digits(word, 10) || is_digits(word, 13)) && word[0] == '1' && word[1] >= '5') {
        return 1; /* Unix time */
    }
    const char *day = words_at(words, at + 2);
    if (is_digits(word, 4) && is_digits(words_at(words, at + 1), 2) &&
        strspn(day, "0123456789") == 2 && (!day[2] || day[2] == 'T')) {
        char *date = text_format("%s%s%.2s", word, words_at(words, at + 1), day);
        bool valid = is_date(date);
        free(date);
        return valid ? 3 + (strlen(day) > 5 ? 0 : clock_words(words, at + 3, day[2] != '\0')) : 0;
    }
    /* SGLang's default name is <backend>_<MMDD>_<prompts>_... */
    return at && is_digits(word, 4) && word[0] <= '1' && word[2] <= '3' &&
           strncmp(word, "13", 2) < 0 && text_equal(run_text(run, RUN_TOOL), "sglang") &&
           text_in(words_at(words, at - 1), "sglang vllm oai chat native trt lmdeploy") &&
           words->count >= at + 3 && strspn(words_at(words, at + 1), "0123456789") > 0;
}

static size_t repeat_words(struct run *run, const struct words *words, size_t at) {
    double number;
    size_t taken = words_named_number(words, at, "repeat rep run trial iter attempt", &number);
    if (taken) {
        return taken;
    }
    const char *word = words_at(words, at);
    bool one_digit = strlen(word) == 2 && words_named_number(words, at, "r s", &number) &&
                     !(at && text_in(words_at(words, at - 1), "deepseek"));
    taken = one_digit ? 1 : words_named_number(words, at, "seed", &number);
    if (taken && (*word | 0x20) == 's') {
        evidence_number(&run->evidence, RANK_PATH_HINT, RUN_SEED, number);
    }
    return taken;
}

static const struct {
    enum column column;
    const char *before;
    const char *after;
} load_names[] = {
    {RUN_CONCURRENCY,
     "max_concurrency max_conc maxconcurrency concurrency concurrent conc con mc cc c users",
     "c conc concurrency users"},
    {RUN_REQUEST_RATE, "request_rate req_rate requestrate rate qps rps rr r", "qps rps"},
    {RUN_BATCH_SIZE, "batch_size batchsize batch bs b", ""},
};

static size_t load_words(struct run *run, const struct words *words, size_t at) {
    for (size_t i = 0; i < COUNT(load_names); i++) {
        enum column column = load_names[i].column;
        double number;
        size_t taken = words_named_number(words, at, load_names[i].before, &number);
        taken = taken ? taken : words_number_with_unit(words, at, load_names[i].after, &number);
        double own = run_number(run, column);
        bool states = run->load_in_path && column != RUN_BATCH_SIZE &&
                      (column == RUN_CONCURRENCY || strlen(words_at(words, at)) > 3);
        if (taken && states) {
            evidence_number(&run->evidence, RANK_PATH_HINT, column, number);
        }
        if (taken && (states || number == own || (isinf(number) && isnan(own)))) {
            return taken;
        }
    }
    const char *word = words_at(words, at);
    bool whole_part = words->count == 1 && !word[strspn(word, "0123456789.")];
    for (size_t i = 0; whole_part && i < COUNT(load_names); i++) {
        if (strtod(word, NULL) == run_number(run, load_names[i].column)) {
            return 1;
        }
    }
    return text_in(word, "inf") && isnan(run_number(run, RUN_REQUEST_RATE));
}

/* A request count that grows with the load, as in "c8_np80", would split the curve. */
static size_t count_words(struct run *run, const struct words *words, size_t at) {
    double number;
    size_t taken = words_named_number(words, at, "num_prompts numprompts prompts np", &number);
    double sent = run_number(run, RUN_COMPLETED) + fmax(run_number(run, RUN_FAILED), 0);
    bool has_load =
        !isnan(run_number(run, RUN_CONCURRENCY)) || !isnan(run_number(run, RUN_REQUEST_RATE));
    return taken && has_load && number == sent ? taken : 0;
}

static char *clean_part(struct run *run, const char *part) {
    static size_t (*const rules[])(struct run *, const struct words *,
                                   size_t) = {date_words, load_words, repeat_words, count_words};
    struct words words = words_split(part);
    bool changed = false;
    for (size_t at = 0; at < words.count;) {
        size_t taken = 0;
        for (size_t i = 0; i < COUNT(rules) && !taken; i++) {
            taken = rules[i](run, &words, at);
        }
        for (size_t i = at; i < at + taken && i < words.count; i++) {
            changed = words.items[i].dropped = true;
        }
        at += taken ? taken : 1;
    }
    char *cleaned = changed ? words_join(&words) : mem_strdup(part);
    words_free(&words);
    return cleaned;
}

void labels_add_names(struct run *run, const struct strings *parts) {
    struct strings kept = {0};
    for (size_t i = 0; i < parts->count; i++) {
        char *part = catalog_is_fixed_name(run, parts->items[i], i + 1 == parts->count)
                         ? NULL
                         : clean_part(run, parts->items[i]);
        if (part && *part && !(kept.count && strcasecmp(part, kept.items[kept.count - 1]) == 0)) {
            strings_add(&kept, part);
        }
        free(part);
    }
    /* Where the record names its config, all of the path is the sweep. */
    size_t folders = kept.count;
    if (folders && !evidence_best(&run->evidence, columns[RUN_CONFIG].name)) {
        evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_CONFIG, kept.items[--folders]);
    }
    struct text sweep = {0};
    for (size_t i = 0; i < folders; i++) {
        text_join(&sweep, "/", kept.items[i]);
    }
    evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_SWEEP, sweep.data);
    text_free(&sweep);
    strings_free(&kept);
}
