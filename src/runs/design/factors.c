/* The factors of each study, for the view `factors`: whatever has more than one value there. */
#include "base/order.h"
#include "model/kinds.h"
#include "runs/design/steps.h"

enum { MOST_EXAMPLES = 4, LONGEST_EXAMPLE = 40, LEAST_TOP_LOAD = 8 };

struct tally {
    const struct study *study;
    const char *name;
    enum role role;
    enum cause cause;   /* the one of its words that says the most */
    const char *reason; /* in place of that one's */
    bool may_follow;    /* the workload */
    bool has_ids;
    double largest;
    bool across_loads; /* a level occurs at several */
    size_t loads;      /* at how many it occurs */
    size_t numbered; /* the forms in which it is a whole number, and a part of the path by itself */
    size_t may_be_load; /* the forms in which it is a number, and that have no load */
    uint64_t hash;
    size_t levels;
    const char *examples[MOST_EXAMPLES]; /* the first levels, as people sort */
    const struct form *last_form;
    size_t forms; /* how many have it; 0 if that doesn't count */
};

struct tallies {
    struct pool pool;
    struct map levels;
    struct text scratch;
};

static struct tally *tally_of(struct tallies *all, const struct study *study, const char *name,
                              enum role role) {
    uint64_t hash = mix(mix(study->hash, role), hash_text(name));
    struct tally *tally = pool_get(&all->pool, hash, sizeof *tally);
    if (all->pool.made) {
        *tally = (struct tally){.study = study, .name = name, .role = role, .hash = hash};
    }
    return tally;
}

static bool is_new_level(struct tallies *all, struct tally *tally, uint64_t value) {
    bool is_new = ++*map_at(&all->levels, mix(tally->hash, value)) == 1;
    tally->levels += is_new;
    return is_new;
}

static void add_example(struct tallies *all, struct tally *tally, const char *level) {
    size_t at = tally->levels < MOST_EXAMPLES ? tally->levels - 1 : MOST_EXAMPLES - 1;
    if (tally->examples[at] && order_texts(level, tally->examples[at]) > 0) {
        return;
    }
    for (; at && order_texts(level, tally->examples[at - 1]) < 0; at--) {
        tally->examples[at] = tally->examples[at - 1];
    }
    tally->examples[at] = arena_copy(&all->pool.memory, level);
}

static void add_text(struct tallies *all, struct tally *tally, const char *level) {
    if (is_new_level(all, tally, hash_text(level))) {
        add_example(all, tally, level);
    }
}

static void add_column(struct tallies *all, struct tally *tally, const struct run *run,
                       enum column column, uint64_t value) {
    if (is_new_level(all, tally, value)) {
        text_truncate(&all->scratch, 0);
        spell_column(&all->scratch, run, column);
        add_example(all, tally, text_string(&all->scratch));
    }
}

static void count_form(struct tally *tally, const struct form *form) {
    tally->forms += tally->last_form != form;
    tally->last_form = form;
}

struct scope {
    const struct form *form;
    const struct use *first;
    bool is_path;
};

static bool is_listed(const struct use *use, const struct scope *scope) {
    return causes[use->cause].reason &&
           (!scope->is_path ||
            (use->term->forms < scope->form->study->forms &&
             (use->factor != use->word->stem || column_find(use->factor) == COLUMN_COUNT)));
}

static bool is_of_factor(const struct use *use, const void *context) {
    const struct scope *scope = context;
    return is_listed(use, scope) && text_equal(use->factor, scope->first->factor) &&
           causes[use->cause].role == causes[scope->first->cause].role;
}

/* The form's level is in `scratch`. */
static void note_load(struct tallies *all, struct tally *tally, const struct form *form,
                      const struct use *use) {
    uint64_t load = hash_number(form->only_load);
    tally->across_loads =
        tally->across_loads || !isfinite(form->only_load) ||
        map_differs(&all->levels, ~mix(tally->hash, hash_text(all->scratch.data)), load);
    tally->loads += !tally->across_loads && ++*map_at(&all->levels, mix(~tally->hash, load)) == 1;
    tally->largest = fmax(tally->largest, use->word->number);
    tally->may_be_load += isnan(form->only_load) && use->word->number >= 1 &&
                          kind_has(run_text(form->run, RUN_KIND), KIND_SERVED);
}

static void add_field(struct tallies *all, const struct form *form, const struct field *field) {
    for (const struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
        struct scope scope = {form, use, field_is_path(field)};
        if (!is_listed(use, &scope)) {
            continue;
        }
        struct tally *tally = tally_of(all, form->study, use->factor, causes[use->cause].role);
        tally->cause = use->cause > tally->cause ? use->cause : tally->cause;
        tally->may_follow |= use->judged->may_follow;
        tally->has_ids |= use->word->is_id;
        if (tally->last_form != form) {
            text_truncate(&all->scratch, 0);
            field_spell(&all->scratch, field, is_of_factor, &scope);
            add_text(all, tally, text_string(&all->scratch));
            count_form(tally, form);
            note_load(all, tally, form, use);
            tally->numbered += scope.is_path && field->phrase->count == 1 && use->word->is_bare &&
                               use->word->number == floor(use->word->number);
        }
    }
}

static void add_form(struct tallies *all, const struct form *form) {
    for (size_t i = 0; i < form->field_count; i++) {
        add_field(all, form, &form->fields[i]);
    }
    for (enum column column = 0; column <= RUN_OSL; column++) {
        bool of_requests = column == RUN_DATASET || column == RUN_ISL || column == RUN_OSL;
        bool of_setup = column == RUN_MODEL || column_makes_setup(form, column);
        if (!run_knows(form->run, column) ||
            (column == RUN_PROFILE && !evidence_best(&form->run->evidence, "profile")) ||
            !(of_requests || of_setup || column_makes_setup(NULL, column))) {
            continue;
        }
        struct tally *tally =
            tally_of(all, form->study, columns[column].name, of_setup ? ROLE_SETUP : ROLE_WORKLOAD);
        tally->reason = causes[of_setup      ? IS_SETUP_WORD
                               : of_requests ? IS_REQUEST_FIELD
                                             : BY_OWNER + ROLE_WORKLOAD]
                            .reason;
        add_column(all, tally, form->run, column, hash_column(form->run, column));
        count_form(tally, form);
    }
}

static void add_mark(struct tallies *all, const struct study *study, const char *name,
                     struct mark mark) {
    if (mark.text) {
        struct tally *tally = tally_of(all, study, name, ROLE_REPEAT);
        tally->reason = causes[IS_REPEAT_FIELD].reason;
        if (is_new_level(all, tally, mark.hash)) {
            add_example(all, tally, mark.text);
        }
    }
}

static void add_run(struct tallies *all, const struct member *member) {
    const struct run *run = member->run;
    const struct form *form = member->form;
    if (!isnan(member->load.x) && member->load.name) {
        struct tally *tally = tally_of(all, form->study, member->load.name, ROLE_LOAD);
        bool is_found = form->load_name && !form->load_is_owners;
        tally->reason = is_found        ? "a number of the names is what the figures show it to be"
                        : tally->reason ? tally->reason
                                        : "it is the load that varies and governs";
        add_column(all, tally, run, RUN_X_VALUE, hash_number(member->load.x));
    }
    if (member->has_seed) {
        struct tally *tally = tally_of(all, form->study, columns[RUN_SEED].name, ROLE_REPEAT);
        tally->reason = causes[IS_REPEAT_FIELD].reason;
        add_column(all, tally, run, RUN_SEED, hash_column(run, RUN_SEED));
    }
    add_mark(all, form->study, "repeat", member->repeat);
    add_mark(all, form->study, "date", member->date);
}

static void add_measured_lengths(struct tallies *all, const struct curve *curve) {
    static const char *const names[LENGTH_COUNT] = {"input_length", "output_length"};
    for (enum length i = 0; i < LENGTH_COUNT; i++) {
        if (isnan(curve->asked[i]) && !isnan(curve->lengths[i])) {
            struct tally *tally = tally_of(all, curve->form->study, names[i], ROLE_WORKLOAD);
            tally->reason = "the measured means lie far apart";
            text_truncate(&all->scratch, 0);
            text_add_integer(&all->scratch, (int64_t)fmin(rint(curve->lengths[i]), 1e15));
            add_text(all, tally, all->scratch.data);
        }
    }
}

static int by_study_and_role(const void *left, const void *right) {
    const struct tally *a = *(struct tally *const *)left;
    const struct tally *b = *(struct tally *const *)right;
    int order = order_texts(a->study->path, b->study->path);
    order = order ? order : ORDER(a->role, b->role);
    return order ? order : order_texts(a->name, b->name);
}

/* Where the runs leave a doubt, says which, and returns the other role. */
static const char *find_doubt(const struct tally *tally, const char **reason) {
    bool is_open = tally->role == ROLE_SETUP && tally->cause == UNEXPLAINED && !tally->reason;
    if (tally->cause == TELLS_RUNS_APART &&
        (tally->has_ids || meanings_of(tally->name, strlen(tally->name)) & MEANS_INDEX)) {
        return role_names[ROLE_REPEAT];
    }
    if (tally->study->models_may_be_one && text_equal(tally->name, columns[RUN_MODEL].name)) {
        *reason = "its values may be names or checkpoints of one model";
        return role_names[ROLE_SETUP];
    }
    if (is_open && 2 * tally->numbered > tally->forms && tally->across_loads &&
        tally->largest > 1 && tally->largest <= (double)tally->levels) {
        *reason = "it counts from 1, but each number recurs across loads";
        return role_names[ROLE_REPEAT];
    }
    if (is_open && tally->may_follow) {
        *reason = "it changes along with the lengths, but in one set-up only";
        return role_names[ROLE_WORKLOAD];
    }
    if (is_open && tally->levels > 2 && !tally->across_loads && tally->loads == tally->levels) {
        *reason = "each of its values has a load of its own";
        return role_names[ROLE_LOAD];
    }
    if (is_open && tally->levels > 2 && tally->may_be_load == tally->forms &&
        tally->largest >= LEAST_TOP_LOAD) {
        *reason = "it is a number, and its runs have no load";
        return role_names[ROLE_LOAD];
    }
    return NULL;
}

static void hand_over(const struct tally *tally, struct design *design) {
    bool lacking = tally->role == ROLE_SETUP && tally->forms && tally->forms < tally->study->forms;
    if (tally->levels + lacking < 2) {
        return;
    }
    struct text examples = {0};
    for (size_t i = 0; i < MOST_EXAMPLES && tally->examples[i]; i++) {
        char *start = mem_strndup(tally->examples[i], strnlen(tally->examples[i], LONGEST_EXAMPLE));
        text_add(&examples, i ? ", " : "");
        text_add_utf8(&examples, start);
        text_add(&examples, tally->examples[i][strlen(start)] ? ".." : "");
        free(start);
    }
    text_add(&examples, tally->levels > MOST_EXAMPLES ? ", ..." : lacking ? ", none" : "");
    const char *reason = tally->reason ? tally->reason : causes[tally->cause].reason;
    const char *other_role = find_doubt(tally, &reason);
    *LIST_PUSH(&design->factors) = (struct factor){mem_strdup(tally->study->path),
                                                   mem_strdup(tally->name),
                                                   role_names[tally->role],
                                                   tally->levels + lacking,
                                                   text_take(&examples),
                                                   reason,
                                                   other_role};
}

void design_list_factors(struct work *work, struct design *design) {
    struct tallies all = {0};
    for (size_t i = 0; i < work->forms.count; i++) {
        add_form(&all, work->forms.items[i]);
    }
    for (size_t i = 0; i < work->curves.count; i++) {
        add_measured_lengths(&all, work->curves.items[i]);
    }
    for (size_t i = 0; i < work->count; i++) {
        add_run(&all, &work->members[i]);
    }
    pool_sort(&all.pool, by_study_and_role);
    for (size_t i = 0; i < all.pool.count; i++) {
        hand_over(all.pool.items[i], design);
    }
    pool_free(&all.pool);
    map_free(&all.levels);
    text_free(&all.scratch);
}
