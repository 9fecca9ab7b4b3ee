/* From a run's evidence to its columns and its form. For each key the lowest rank wins. */
#include "base/parallel.h"
#include "model/figures.h"
#include "model/kinds.h"
#include "read/number.h"
#include "runs/design/steps.h"

#define NO_LIMIT 1e6 /* a rate or a cap from here on */

/* The winning claims of one run. */
struct winners {
    const struct claim *of[RUN_OSL + 1]; /* the labels come first among the columns */
    struct {
        const struct claim **items;
        size_t count;
        size_t capacity;
    } settings;
    uint64_t rules; /* a hash of the owner's, and of the names for numbers */
};

const struct claim_key *key_named(struct work *work, const char *name) {
    uint64_t hash = hash_text(name);
    struct claim_key *key = pool_get(&work->keys, hash, sizeof *key);
    if (work->keys.made) {
        *key = (struct claim_key){arena_copy(&work->memory, name), hash, column_find(name),
                                  meanings_of(name, strlen(name))};
    }
    return key;
}

const char *ruled_factor(const struct claim *claim) {
    return *claim->key == '(' && text_starts_with(claim->key, CLAIM_ROLE)
               ? claim->key + strlen(CLAIM_ROLE)
               : NULL;
}

enum role owners_role(const struct run *run, const char *factor) {
    for (size_t i = 0; i < run->evidence.count; i++) {
        if (text_in(ruled_factor(&run->evidence.items[i]), factor)) {
            return role_named(run->evidence.items[i].value.text);
        }
    }
    return ROLE_COUNT;
}

uint64_t hash_column(const struct run *run, enum column column) {
    const char *text = run_text(run, column);
    return text ? hash_text(text) : hash_number(run_number(run, column));
}

void put_text(struct run *run, enum column column, const char *text) {
    if (!text_equal(run_text(run, column), text)) {
        run_put(run, column, (struct value){NAN, mem_strdup(text)});
    }
}

void spell_column(struct text *out, const struct run *run, enum column column) {
    if (run_text(run, column)) {
        text_add(out, run_text(run, column));
    } else if (!isnan(run_number(run, column))) {
        text_add_number(out, run_number(run, column));
    }
}

static void add_setting(struct winners *winners, const struct claim *claim) {
    for (size_t i = 0; i < winners->settings.count; i++) {
        const struct claim **known = &winners->settings.items[i];
        if (text_equal((*known)->key, claim->key)) {
            *known = claim->rank < (*known)->rank ? claim : *known;
            return;
        }
    }
    *LIST_PUSH(&winners->settings) = claim;
}

/* The factor of a claim about a mark of a repeat; NULL for any other claim. */
static const char *mark_of(const struct claim *claim) {
    return *claim->key != '('                     ? NULL
           : text_equal(claim->key, CLAIM_REPEAT) ? "repeat"
           : text_equal(claim->key, CLAIM_DATE)   ? "date"
                                                  : NULL;
}

/* A mark is a setting like any other if the owner gives it another role. */
static void take_note(struct member *member, struct winners *winners, const struct claim *claim) {
    const char *mark = mark_of(claim);
    if (!mark) {
        winners->rules += mix(hash_text(claim->key), hash_text(claim->value.text));
    } else if (owners_role(member->run, mark) < ROLE_REPEAT) {
        add_setting(winners, claim);
    } else {
        *(*mark == 'd' ? &member->date : &member->repeat) =
            (struct mark){claim->value.text, hash_text(claim->value.text)};
    }
}

/* The caller frees the settings. */
static void find_winners(struct member *member, struct winners *winners) {
    const struct evidence *evidence = &member->run->evidence;
    *winners = (struct winners){0};
    for (const struct claim *claim = evidence->items;
         claim && claim < evidence->items + evidence->count; claim++) {
        enum column column = claim->column;
        if (claim->rank == RANK_REFUTED) {
            continue;
        }
        if (column != COLUMN_COUNT && column != RUN_VARIANT) {
            const struct claim *best = column <= RUN_OSL ? winners->of[column] : claim;
            if (!best || claim->rank < best->rank) {
                winners->of[column] = claim;
            }
        } else if (*claim->key == '(') {
            take_note(member, winners, claim);
        } else if (claim->value.text) {
            add_setting(winners, claim);
        }
    }
}

static bool is_spelled_later(enum column column) {
    return column == RUN_SWEEP || column == RUN_CONFIG || column == RUN_VARIANT;
}

/* Profile, gpus_from and x_name follow from the others where no claim gives them. */
static void put_columns(struct run *run, const struct winners *winners) {
    for (enum column column = 0; column <= RUN_OSL; column++) {
        const struct claim *claim = winners->of[column];
        bool follows = column == RUN_PROFILE || column == RUN_X_NAME;
        if (!(columns[column].role & LABELLED) || is_spelled_later(column) || follows) {
            continue;
        }
        if (claim && winners->rules && column != RUN_SEED &&
            owners_role(run, columns[column].name) == ROLE_REPEAT) {
            claim = NULL;
        }
        const char *text = claim ? claim->value.text : NULL;
        run->numbers[column] = claim ? claim->value.number : NAN;
        if (text || run_text(run, column)) {
            put_text(run, column, text && *text ? text : NULL);
        }
    }
    const struct claim *profile = winners->of[RUN_PROFILE];
    const char *hardware = run_text(run, RUN_HARDWARE);
    bool pooled = profile && winners->rules && owners_role(run, "profile") == ROLE_REPEAT;
    put_text(run, RUN_PROFILE,
             profile && !pooled ? profile->value.text
             : hardware         ? hardware
                                : "default");
}

static enum rank worse(enum rank a, enum rank b) {
    return a > b ? a : b;
}

/* A rollup's row looks the same for an aggregated job that uses part of its node. So its roles are
 * dropped where the job's other files count GPUs, and name no roles. */
static bool roles_are_refuted(const struct run *run) {
    bool counted = false;
    for (size_t i = 0; i < run->evidence.count; i++) {
        const struct claim *claim = &run->evidence.items[i];
        if (claim->rank != RANK_ROLLUP && text_equal(claim->key, columns[RUN_DECODE_GPUS].name)) {
            return false;
        }
        counted = counted ||
                  (text_equal(claim->key, columns[RUN_GPUS].name) && !rank_is_users(claim->rank) &&
                   claim->rank != RANK_ROLLUP && claim->rank != RANK_PATH_HINT);
    }
    return counted;
}

/* The claim that counts a role's GPUs. Where none does, its workers and their size give them if the
 * user has set either; `derived` then holds it. */
static const struct claim *gpus_of_role(struct run *run, const struct winners *winners,
                                        enum column gpus, struct claim *derived) {
    const struct claim *workers = winners->of[gpus + ROLE_WORKERS];
    const struct claim *tp = winners->of[gpus + ROLE_TP];
    if (winners->of[gpus] || !workers || !tp ||
        !(rank_is_users(workers->rank) || rank_is_users(tp->rank))) {
        return winners->of[gpus];
    }
    double each = formula_gpus(tp->value.number, NAN, run_number(run, gpus + ROLE_DP),
                               run_number(run, RUN_DP_ATTENTION) == 1);
    *derived = (struct claim){.rank = worse(workers->rank, tp->rank),
                              .value = {workers->value.number * each, NULL}};
    run_set(run, gpus, derived->value.number);
    return derived;
}

/* A count may also follow from the two roles, or from parallel sizes that the user gave. Those give
 * way to any count but a path's hint. */
static void resolve_gpus(struct run *run, const struct winners *winners) {
    const struct claim *stated = winners->of[RUN_GPUS];
    struct claim derived[2];
    const struct claim *prefill = gpus_of_role(run, winners, RUN_PREFILL_GPUS, &derived[0]);
    const struct claim *decode = gpus_of_role(run, winners, RUN_DECODE_GPUS, &derived[1]);
    bool is_derived = prefill == &derived[0] || decode == &derived[1];
    if (winners->of[RUN_DECODE_GPUS] && roles_are_refuted(run)) {
        run->numbers[RUN_PREFILL_GPUS] = run->numbers[RUN_DECODE_GPUS] = NAN;
        prefill = decode = NULL;
    }
    const struct claim *tp = winners->of[RUN_TP];
    const enum rank none = RANK_PATH_LABEL;
    enum rank rank = stated ? stated->rank : none;
    if (prefill && decode &&
        (is_derived ? rank >= RANK_PATH_HINT : worse(prefill->rank, decode->rank) < rank)) {
        rank = worse(prefill->rank, decode->rank);
        run_set(run, RUN_GPUS, prefill->value.number + decode->value.number);
    } else if (!prefill && !decode && tp && rank_is_users(tp->rank) && rank >= RANK_PATH_HINT) {
        rank = tp->rank;
        run_set(run, RUN_GPUS,
                formula_gpus(tp->value.number, run_number(run, RUN_PP), run_number(run, RUN_DP),
                             run_number(run, RUN_DP_ATTENTION) == 1));
    }
    put_text(run, RUN_GPUS_FROM, rank == none ? NULL : rank_name(rank));
}

/* The kind of load that the owner or a claim states, with the rank of that; or NULL. */
static const char *stated_load(const struct run *run, const struct winners *winners,
                               enum rank *rank) {
    const struct claim *claim = winners->of[RUN_X_NAME];
    *rank = claim ? claim->rank : RANK_REFUTED;
    for (enum column load = RUN_CONCURRENCY; winners->rules && load <= RUN_BATCH_SIZE; load++) {
        if (*rank > RANK_YAML && winners->of[load] &&
            owners_role(run, columns[load].name) == ROLE_LOAD) {
            *rank = RANK_YAML;
            return columns[load].name;
        }
    }
    return claim ? claim->value.text : NULL;
}

/* The load as the run alone shows it. Its draft curve may show another. */
static void resolve_load(struct member *member, const struct winners *winners) {
    static const enum column loads[] = {RUN_REQUEST_RATE, RUN_CONCURRENCY, RUN_BATCH_SIZE};
    struct run *run = member->run;
    enum rank rank;
    const char *name = stated_load(run, winners, &rank);
    const struct claim *x = winners->of[RUN_X_VALUE];
    member->load_is_stated = name || x;
    double number = NAN;
    for (size_t i = 0; i < COUNT(loads); i++) {
        double *value = &run->numbers[loads[i]];
        *value = *value >= NO_LIMIT && loads[i] != RUN_BATCH_SIZE ? NAN : *value;
        name = name || isnan(*value) ? name : columns[loads[i]].name;
        number = !isnan(*value) && text_equal(name, columns[loads[i]].name) ? *value : number;
    }
    if (!name && kind_has(run_text(run, RUN_KIND), KIND_SERVED)) {
        name = columns[RUN_REQUEST_RATE].name;
    }
    const struct claim *named =
        name && member->load_is_stated ? evidence_best(&run->evidence, name) : NULL;
    if (named && column_find(name) - RUN_CONCURRENCY > RUN_BATCH_SIZE - RUN_CONCURRENCY &&
        !(named->value.text && number_parse(named->value.text, &number))) {
        number = named->value.number;
    }
    bool overruled =
        x && (rank < x->rank || (named && rank_is_users(named->rank) && named->rank < x->rank));
    put_load(member, name, x && !overruled ? x->value.number : number);
}

/* The setting that a curve runs along is none of its labels, and nor is an emptied tag. */
static void drop_idle_settings(const struct run *run, struct winners *winners) {
    const char *varied = isnan(run_number(run, RUN_X_VALUE)) ? NULL : run_text(run, RUN_X_NAME);
    size_t kept = 0;
    for (size_t i = 0; i < winners->settings.count; i++) {
        const struct claim *claim = winners->settings.items[i];
        if (*claim->value.text && !text_equal(claim->key, varied)) {
            winners->settings.items[kept++] = claim;
        }
    }
    winners->settings.count = kept;
}

static uint64_t hash_labels(const struct run *run) {
    uint64_t hash = 0;
    for (enum column column = 0; column <= RUN_OSL; column++) {
        if (run_knows(run, column) && columns[column].role & IN_SERIES &&
            !is_spelled_later(column) && column != RUN_X_NAME) {
            hash += mix(column, hash_column(run, column));
        }
    }
    return hash;
}

static uint64_t hash_claim(const struct claim *claim) {
    return claim ? mix(claim->rank, hash_text(claim->value.text)) : 0;
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const struct field *)a)->key->name, ((const struct field *)b)->key->name);
}

static void add_field(struct work *work, struct form *form, const char *key, enum rank rank,
                      const char *text, size_t length) {
    form->fields[form->field_count++] =
        (struct field){.key = key_named(work, key),
                       .phrase = vocabulary_phrase(&work->vocabulary, text, length),
                       .rank = rank};
}

static void add_fields(struct work *work, struct form *form, const struct winners *winners) {
    const struct claim *sweep = winners->of[RUN_SWEEP];
    const struct claim *config = winners->of[RUN_CONFIG];
    const char *folders = sweep && sweep->value.text ? sweep->value.text : "";
    size_t most = 2 + winners->settings.count;
    for (const char *at = folders; *at; at++) {
        most += *at == '/';
    }
    form->fields = arena_zeroed(&work->memory, most, sizeof *form->fields);
    for (size_t length; *folders; folders += length + (folders[length] == '/')) {
        length = rank_is_paths(sweep->rank) ? strcspn(folders, "/") : strlen(folders);
        add_field(work, form, sweep->key, sweep->rank, folders, length);
    }
    if (config && config->value.text && *config->value.text) {
        add_field(work, form, config->key, config->rank, config->value.text,
                  strlen(config->value.text));
    }
    form->path_parts = form->field_count;
    for (size_t i = 0; i < winners->settings.count; i++) {
        const struct claim *claim = winners->settings.items[i];
        add_field(work, form, mark_of(claim) ? mark_of(claim) : claim->key, claim->rank,
                  claim->value.text, strlen(claim->value.text));
    }
    qsort(form->fields + form->path_parts, winners->settings.count, sizeof *form->fields, by_key);
}

static uint64_t hash_form(const struct run *run, const struct winners *winners) {
    uint64_t hash =
        mix(mix(hash_claim(winners->of[RUN_SWEEP]), hash_claim(winners->of[RUN_CONFIG])),
            mix(hash_labels(run) + hash_claim(winners->of[RUN_PROFILE]),
                hash_text(run->study) + winners->rules));
    for (size_t i = 0; i < winners->settings.count; i++) {
        hash +=
            mix(hash_text(winners->settings.items[i]->key), hash_claim(winners->settings.items[i]));
    }
    return hash;
}

static void make_form(struct work *work, struct member *member, struct form *form) {
    const struct run *run = member->run;
    struct winners winners;
    find_winners(member, &winners);
    drop_idle_settings(run, &winners);
    struct study *study = pool_get(&work->studies, hash_text(run->study), sizeof *study);
    *study = (struct study){
        .path = run->study, .hash = hash_text(run->study), .forms = study->forms + 1};
    *form = (struct form){
        .run = run,
        .hash = member->draft_curve,
        .study = study,
        .labels = hash_labels(run),
        .in_layout = evidence_find(&run->evidence, columns[RUN_PROFILE].name, RANK_PATH_LABEL),
        .has_rules = winners.rules != 0};
    add_fields(work, form, &winners);
    form_add_words(work, form);
    free(winners.settings.items);
}

/* Its digits down to the second, which sort as the times do; 0 for NULL. */
static uint64_t time_number(const char *time) {
    enum { DIGITS = 14 };
    uint64_t number = 0;
    for (size_t digits = 0; time && digits < DIGITS; time += *time != '\0') {
        if (!*time || (*time >= '0' && *time <= '9')) {
            number = 10 * number + (uint64_t)(*time ? *time - '0' : 0);
            digits++;
        }
    }
    return number;
}

static void measure(struct member *member) {
    const struct run *run = member->run;
    double completed = run_number(run, RUN_COMPLETED);
    member->has_seed = !isnan(run_number(run, RUN_SEED));
    member->time = time_number(run_text(run, RUN_MEASURED_AT));
    member->mostly_failed = completed == 0 || run_number(run, RUN_FAILED) > completed;
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        double total = run_number(run, i ? RUN_TOTAL_OUTPUT_TOKENS : RUN_TOTAL_INPUT_TOKENS);
        member->asked[i] = run_number(run, i ? RUN_OSL : RUN_ISL);
        member->measured[i] = completed > 0 ? total / completed : NAN;
    }
    member->sent = run_sent(run);
    member->row = run->row_labels;
    member->is_row = run_is_graded(run, GRADE_TABULATED);
}

/* Safe on any thread. The run's draft curve is so far its form. */
static void resolve(void *work, size_t index) {
    struct member *member = member_at(work, index);
    struct winners winners;
    find_winners(member, &winners);
    put_columns(member->run, &winners);
    resolve_gpus(member->run, &winners);
    resolve_load(member, &winners);
    drop_idle_settings(member->run, &winners);
    member->draft_curve = hash_form(member->run, &winners);
    measure(member);
    free(winners.settings.items);
}

void design_resolve(struct work *work) {
    parallel_for(work->count, RUNS_AT_ONCE, resolve, work);
    for (struct member *member = work->members; member < work->members + work->count; member++) {
        struct form *form = member->form =
            pool_get(&work->forms, member->draft_curve, sizeof *form);
        if (!form->run) {
            make_form(work, member, form);
        }
        form->has_lengths |=
            !isnan(member->asked[LENGTH_IN]) || !isnan(member->measured[LENGTH_IN]);
    }
}
