#include "labels/path_words.h"

#include "base/mem.h"
#include "labels/path_dates.h"
#include "labels/rules.h"
#include "labels/spellings.h"
#include "model/kinds.h"

#include <string.h>

/* From here on, "iter" counts training steps and "run" names a job. */
enum { MOST_REPEATS = 100 };

/* c10234 is a hash. */
enum { LEAST_ID = 10000 };

static const struct {
    enum column column;
    const char *before;
    const char *after;
} load_names[] = {
    {RUN_CONCURRENCY, "max_concurrency max_conc maxconcurrency " SPELT_USERS " con mc cc c",
     SPELT_USERS " c"},
    {RUN_REQUEST_RATE, "request_rate req_rate requestrate " SPELT_RATE " rr r", "qps rps"},
    {RUN_BATCH_SIZE, "batch_size batchsize batch bs b", ""},
};

/* A word of a name, on which each rule says how many words it takes. */
struct place {
    struct run *run;
    const struct words *words;
    size_t at;
    const char *word;
    bool in_stem;
    bool is_tag;
    bool is_plain; /* no rule would take a word of the part, for any run */
    bool has_load; /* a word before it is the run's load */
    double stated[COUNT(
        load_names)]; /* for each of load_names, what the name says: the run's own value wins */
};

static size_t named(struct place *place, const char *names, double *number) {
    size_t taken = words_named_number(place->words, place->at, names, number);
    place->is_plain &= !taken;
    return taken;
}

static size_t date_words(struct place *place) {
    size_t taken = words_date(place->words, place->at);
    bool is_day = words_sglang_day(place->words, place->at);
    place->is_plain &= !taken && !is_day;
    return taken ? taken : is_day && text_equal(run_text(place->run, RUN_TOOL), "sglang");
}

static size_t repeat_words(struct place *place) {
    double number;
    size_t taken = named(place, SPELT_REPEAT, &number);
    if (taken) {
        return taken;
    }
    taken = named(place, SPELT_RUN, &number);
    if (taken) {
        size_t dated = taken == 2 ? words_date(place->words, place->at + 1) : 0;
        return dated ? 1 + dated : number < MOST_REPEATS ? taken : 0;
    }
    bool one_digit = strlen(place->word) == 2 && named(place, "r s", &number) &&
                     (!place->is_tag || place->has_load);
    taken = one_digit ? 1 : named(place, "seed", &number);
    if (taken && (*place->word | 0x20) == 's') {
        evidence_number(&place->run->evidence, RANK_PATH_HINT, RUN_SEED, number);
    }
    return taken;
}

/* Alone, most of the short names mean other things too: b200, r1, a folder c5. */
static bool surely_names_load(struct place *place) {
    size_t letters = strcspn(place->word, "0123456789");
    return (letters != 1 || (place->in_stem && (*place->word | 0x20) == 'c')) &&
           !text_span_in(place->word, letters, "con mc cc rr");
}

static size_t load_words(struct place *place) {
    struct run *run = place->run;
    for (size_t i = 0; i < COUNT(load_names); i++) {
        enum column column = load_names[i].column;
        double number;
        size_t taken = named(place, load_names[i].before, &number);
        taken = taken
                    ? taken
                    : words_number_with_unit(place->words, place->at, load_names[i].after, &number);
        place->is_plain &= !taken;
        if (!taken || (number >= LEAST_ID && isfinite(number) && word_is_hex(place->word))) {
            continue;
        }
        double own = run_number(run, column);
        bool states = run->load_in_path && column != RUN_BATCH_SIZE &&
                      (column == RUN_CONCURRENCY || strlen(place->word) > 3);
        if (states) {
            evidence_number(&run->evidence, RANK_PATH_HINT, column, number);
        }
        if (number == own || (place->stated[i] != own && surely_names_load(place))) {
            place->stated[i] = number;
        }
        if (states || number == own || (isinf(number) && isnan(own))) {
            place->has_load |= isfinite(number);
            return taken;
        }
    }
    place->is_plain &= !text_in(place->word, "inf");
    return text_in(place->word, "inf") && isnan(run_number(run, RUN_REQUEST_RATE));
}

static bool has_load(const struct run *run) {
    return !isnan(run_number(run, RUN_CONCURRENCY)) || !isnan(run_number(run, RUN_REQUEST_RATE));
}

/* A request count that grows with the load, as in "c8_np80", would split the curve. An offline run
 * with no batch size has no other load. */
static size_t count_words(struct place *place) {
    struct run *run = place->run;
    double number;
    size_t of_prompts = named(place, SPELT_PROMPTS, &number);
    size_t taken = of_prompts ? of_prompts : named(place, SPELT_REQUESTS, &number);
    if (!taken || number != run_sent(run)) {
        return 0;
    }
    if (has_load(run)) {
        return of_prompts;
    }
    if (!kind_has(run_text(run, RUN_KIND), KIND_ALL_AT_ONCE) ||
        !isnan(run_number(run, RUN_BATCH_SIZE))) {
        return 0;
    }
    evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_X_NAME, "requests");
    evidence_number(&run->evidence, RANK_PATH_LABEL, RUN_X_VALUE, run_sent(run));
    return taken;
}

enum kept { NOT_KEPT, KEPT_AS_DATE, KEPT_AS_REPEAT, KEPT_KINDS };

/* Every rule takes a number, or "inf", within so many words. */
static bool leads_to_number(const struct words *words, size_t at) {
    enum { LONGEST_NAME = 2 };
    for (size_t i = at; i <= at + LONGEST_NAME && i < words->count; i++) {
        if (words->items[i].has_number) {
            return true;
        }
    }
    return false;
}

/* Returns whether it dropped any. */
static bool drop_in_part(struct place *place, struct words *words, struct text kept[KEPT_KINDS]) {
    static const struct {
        size_t (*takes)(struct place *place);
        enum kept kept;
    } rules[] = {{date_words, KEPT_AS_DATE},
                 {load_words, NOT_KEPT},
                 {repeat_words, KEPT_AS_REPEAT},
                 {count_words, NOT_KEPT}};
    bool any = false;
    place->words = words;
    place->is_plain = true;
    for (place->at = 0; place->at < words->count;) {
        place->word = words_at(words, place->at);
        size_t skipped = leads_to_number(words, place->at) ? words_uuid(words, place->at) : 1;
        skipped += !skipped && text_in(place->word, "r1") &&
                   text_in(words_at(words, place->at - 1), "deepseek");
        size_t taken = 0;
        size_t rule = 0;
        while (!skipped && rule < COUNT(rules) && !(taken = rules[rule].takes(place))) {
            rule++;
        }
        for (size_t i = place->at; i < place->at + taken && i < words->count; i++) {
            words->items[i].dropped = any = true;
            if (rules[rule].kept) {
                text_join(&kept[rules[rule].kept], "-", words->items[i].text);
            }
        }
        place->at += taken ? taken : skipped ? skipped : 1;
    }
    return any;
}

uint64_t part_hash(const char *part) {
    struct key key = {0};
    key_add_text(&key, part);
    return key.low;
}

void name_drop_words(const struct name *name, enum rank rank, char **left) {
    static _Thread_local uint64_t plain_parts[PARTS_REMEMBERED];
    struct run *run = name->run;
    struct place place = {.run = run, .is_tag = name->is_tag, .stated = {NAN, NAN, NAN}};
    struct text kept[KEPT_KINDS] = {0};
    for (size_t i = 0; i < name->count; i++) {
        place.in_stem = i + 1 == name->count;
        uint64_t hash = part_hash(name->parts[i]);
        uint64_t *plain = &plain_parts[hash % PARTS_REMEMBERED];
        if (*plain != hash) {
            struct words words = words_split(name->parts[i]);
            left[i] = drop_in_part(&place, &words, kept) ? words_join(&words) : NULL;
            *plain = place.is_plain ? hash : *plain;
            words_free(&words);
        }
    }
    evidence_put(&run->evidence, rank, CLAIM_DATE, (struct value){NAN, kept[KEPT_AS_DATE].data});
    evidence_put(&run->evidence, rank, CLAIM_REPEAT,
                 (struct value){NAN, kept[KEPT_AS_REPEAT].data});
    for (size_t i = 0; name->one_load && i < COUNT(load_names); i++) {
        double own = run_number(run, load_names[i].column);
        if (isfinite(place.stated[i] + own) && place.stated[i] != own) {
            evidence_number(&run->evidence, RANK_REFUTED, load_names[i].column, place.stated[i]);
        }
    }
}
