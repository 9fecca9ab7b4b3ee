#include "labels/path_words.h"

#include "base/mem.h"
#include "labels/doubts.h"
#include "labels/path_dates.h"

#include <string.h>

/* From here on, "iter" counts training steps and "run" names a job. */
enum { MOST_REPEATS = 100 };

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

/* A word of a name, on which each rule says how many words it takes. */
struct place {
    struct name *name;
    struct run *run;
    const struct words *words;
    size_t at;
    const char *word;
    bool in_stem;
    double *stated; /* for each of load_names, what the name says: the run's own value wins */
};

double run_sent(const struct run *run) {
    return run_number(run, RUN_COMPLETED) + fmax(run_number(run, RUN_FAILED), 0);
}

static size_t named(const struct place *place, const char *names, double *number) {
    return words_named_number(place->words, place->at, names, number);
}

static size_t uuid_words(const struct place *place) {
    return words_uuid(place->words, place->at);
}

static size_t date_words(const struct place *place) {
    size_t taken = words_date(place->words, place->at);
    return taken ? taken
                 : words_sglang_day(place->words, place->at) &&
                       text_equal(run_text(place->run, RUN_TOOL), "sglang");
}

static size_t repeat_words(const struct place *place) {
    double number;
    size_t taken = named(place, "repeat rep trial attempt", &number);
    if (taken) {
        return taken;
    }
    taken = named(place, "run iter", &number);
    if (taken) {
        size_t dated = taken == 2 ? words_date(place->words, place->at + 1) : 0;
        return dated ? 1 + dated : number < MOST_REPEATS ? taken : 0;
    }
    bool one_digit = strlen(place->word) == 2 && named(place, "r s", &number) &&
                     !(place->at && text_in(words_at(place->words, place->at - 1), "deepseek"));
    taken = one_digit ? 1 : named(place, "seed", &number);
    if (taken && (*place->word | 0x20) == 's') {
        evidence_number(&place->run->evidence, RANK_PATH_HINT, RUN_SEED, number);
    }
    return taken;
}

/* A round number is more likely a length or a size. */
static bool is_id(const struct place *place) {
    const char *word = place->word;
    size_t length = strlen(word);
    double number;
    if (!word_is_digits(word, length)) {
        return length >= 6 && word_is_hex(word) && !text_starts_with(word, "bf16");
    }
    return length >= 5 && words_bare_number(place->words, place->at, &number) &&
           fmod(number, 1000) != 0 && fmod(number, 256) != 0;
}

static size_t id_words(const struct place *place) {
    double number;
    size_t taken = named(place, "job jobid job_id slurm id run", &number);
    return taken && number >= MOST_REPEATS && fmod(number, 128) != 0 ? taken : is_id(place);
}

/* Alone, most of the short names mean other things too: b200, r1, a folder c5. */
static bool surely_names_load(const struct place *place) {
    size_t letters = strcspn(place->word, "0123456789");
    return !is_id(place) && (letters != 1 || (place->in_stem && (*place->word | 0x20) == 'c')) &&
           !text_span_in(place->word, letters, "con mc cc rr");
}

static size_t load_words(const struct place *place) {
    struct run *run = place->run;
    for (size_t i = 0; i < COUNT(load_names); i++) {
        enum column column = load_names[i].column;
        double number;
        size_t taken = named(place, load_names[i].before, &number);
        taken = taken
                    ? taken
                    : words_number_with_unit(place->words, place->at, load_names[i].after, &number);
        if (!taken) {
            continue;
        }
        double own = run_number(run, column);
        bool states = run->load_in_path && column != RUN_BATCH_SIZE && !is_id(place) &&
                      (column == RUN_CONCURRENCY || strlen(place->word) > 3);
        if (states) {
            evidence_number(&run->evidence, RANK_PATH_HINT, column, number);
        }
        if (number == own || (place->stated[i] != own && surely_names_load(place))) {
            place->stated[i] = number;
        }
        if (states || number == own || (isinf(number) && isnan(own))) {
            place->name->has_load |= isfinite(number);
            return taken;
        }
    }
    return text_in(place->word, "inf") && isnan(run_number(run, RUN_REQUEST_RATE));
}

static bool has_load(const struct run *run) {
    return !isnan(run_number(run, RUN_CONCURRENCY)) || !isnan(run_number(run, RUN_REQUEST_RATE));
}

static size_t names_count(const struct place *place, const char *names) {
    double number;
    size_t taken = named(place, names, &number);
    return taken && number == run_sent(place->run) ? taken : 0;
}

/* A request count that grows with the load, as in "c8_np80", would split the curve. An offline run
 * with no batch size has no other load. */
static size_t count_words(const struct place *place) {
    struct run *run = place->run;
    if (has_load(run)) {
        return names_count(place, "num_prompts numprompts prompts np");
    }
    size_t taken =
        text_equal(run_text(run, RUN_KIND), "offline") && isnan(run_number(run, RUN_BATCH_SIZE))
            ? names_count(place, "num_prompts numprompts prompts np num_requests "
                                 "requests reqs req")
            : 0;
    if (taken) {
        evidence_text(&run->evidence, RANK_PATH_LABEL, RUN_X_NAME, "requests");
        evidence_number(&run->evidence, RANK_PATH_LABEL, RUN_X_VALUE, run_sent(run));
        place->name->has_load = true;
    }
    return taken;
}

static size_t doubtful_count_words(const struct place *place) {
    double number;
    size_t taken = names_count(place, "num_prompts numprompts prompts prompt np num_requests "
                                      "requests request reqs req nr num number n p");
    return taken ? taken
                 : words_number_with_unit(place->words, place->at, "prompts requests reqs req p",
                                          &number) &&
                       number == run_sent(place->run);
}

/* Returns whether a word of the part is the load. */
static bool judge_part(struct place *place, struct words *words) {
    static const struct {
        size_t (*takes)(const struct place *place);
        char doubt; /* 0 to drop the words */
    } rules[] = {{uuid_words, DOUBT_ID}, {date_words, 0},  {load_words, 0},
                 {repeat_words, 0},      {count_words, 0}, {doubtful_count_words, DOUBT_COUNT},
                 {id_words, DOUBT_ID}};
    bool had_load = place->name->has_load;
    place->name->has_load = false;
    place->words = words;
    for (place->at = 0; place->at < words->count;) {
        place->word = words_at(words, place->at);
        size_t taken = 0;
        size_t rule = 0;
        while (rule < COUNT(rules) && !(taken = rules[rule].takes(place))) {
            rule++;
        }
        for (size_t i = place->at; i < place->at + taken && i < words->count; i++) {
            words->items[i].doubt = rules[rule].doubt;
            words->items[i].dropped = !rules[rule].doubt;
        }
        place->at += taken ? taken : 1;
    }
    bool found = place->name->has_load;
    place->name->has_load |= had_load;
    return found;
}

/* A folder that holds whole sweeps is named by a job, or by a commit, which is part of the set-up.
 */
static void judge_folder_ids(struct words *words) {
    for (size_t at = 0, uuid = 0; at < words->count; at++) {
        struct word *word = &words->items[at];
        uuid = uuid ? uuid : words_uuid(words, at);
        if (word->doubt == DOUBT_ID) {
            bool is_commit =
                !uuid && word_is_hex(word->text) && !word_is_digits(word->text, strlen(word->text));
            word->doubt = is_commit ? 0 : DOUBT_FOLDER_ID;
        }
        uuid -= uuid > 0;
    }
}

static bool is_length(const struct run *run, enum column asked, enum column total, double number) {
    double measured = run_number(run, total) / run_number(run, RUN_COMPLETED);
    return number == run_number(run, asked) || fabs(measured - number) <= 0.03 * number - 0.5;
}

/* Marks the last bare number of that value, unless the run's lengths explain all of them. */
static bool mark_number(struct name *name, double value) {
    struct word *last = NULL;
    int unexplained = -is_length(name->run, RUN_ISL, RUN_TOTAL_INPUT_TOKENS, value) -
                      is_length(name->run, RUN_OSL, RUN_TOTAL_OUTPUT_TOKENS, value);
    for (size_t i = 0; i < name->count; i++) {
        for (size_t at = 0; at < name->parts[i].count; at++) {
            struct word *word = &name->parts[i].items[at];
            double number;
            if (!word->dropped && !word->doubt && words_bare_number(&name->parts[i], at, &number) &&
                number == value) {
                last = word;
                unexplained++;
            }
        }
    }
    if (last && unexplained > 0) {
        last->doubt = DOUBT_NUMBER;
    }
    return last && unexplained > 0;
}

static bool is_only_the_load(const struct run *run, const struct words *part) {
    double number;
    bool is_number = part->count == 1 && words_bare_number(part, 0, &number);
    bool found = false;
    for (size_t i = 0; is_number && i < COUNT(load_names); i++) {
        found |= number == run_number(run, load_names[i].column);
    }
    return found;
}

/* A part that is the load's number and no more is dropped from a path that says the load nowhere
 * else. In "8/c8.json", or as a setting's value, it may equal the load by chance. */
static void judge_lone_numbers(struct name *name) {
    for (size_t i = name->count; i-- > 0;) {
        struct word *word = name->parts[i].items;
        if (is_only_the_load(name->run, &name->parts[i]) && (name->one_load || name->is_tag)) {
            word->dropped = !name->has_load && !name->is_tag;
            word->doubt = word->dropped ? 0 : DOUBT_NUMBER;
            name->has_load = true;
        }
    }
}

void name_judge_words(struct name *name) {
    double stated[COUNT(load_names)] = {NAN, NAN, NAN};
    struct place place = {.name = name, .run = name->run, .stated = stated};
    for (size_t i = 0; i < name->count; i++) {
        place.in_stem = i + 1 == name->count;
        if (!judge_part(&place, &name->parts[i]) && !place.in_stem) {
            judge_folder_ids(&name->parts[i]);
        }
    }
    judge_lone_numbers(name);
    for (size_t i = 0; name->one_load && i < COUNT(load_names); i++) {
        double own = run_number(name->run, load_names[i].column);
        if (isfinite(stated[i] + own) && stated[i] != own) {
            evidence_number(&name->run->evidence, RANK_REFUTED, load_names[i].column, stated[i]);
        }
        name->has_load = name->has_load || (!isnan(own) && mark_number(name, own));
    }
    if (name->one_load) {
        mark_number(name, run_sent(name->run));
    }
}
