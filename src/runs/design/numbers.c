/* What the numbers in names and settings are. A number's slot is its place in all names of one
 * shape, and the slot is a quantity if the number equals that in every run. */
#include "model/kinds.h"
#include "runs/design/steps.h"

enum quantity {
    Q_LOAD,
    Q_CONCURRENCY,
    Q_RATE,
    Q_BATCH,
    Q_INPUT,
    Q_OUTPUT,
    Q_BOTH_LENGTHS,
    Q_COUNT,
    Q_MULTIPLE, /* of the load, always the same */
    /* Loads that no record states, in the order of their columns. */
    Q_IN_FLIGHT,
    Q_OFFERED_RATE,
    Q_NAMED_BATCH,
    Q_COUNTER, /* 1, 2, 3, each at one load */
    QUANTITIES
};

enum { BY_SHAPE, BY_OUTLINE, LEAST_BARE_LENGTH = 32 };

struct slot {
    uint64_t hash;
    unsigned refuted; /* a bit for each quantity */
    size_t values;    /* how many different ones */
    double least;
    double most;
    double multiple;
    size_t runs;
    size_t in_flight; /* the runs in which it is about the requests in flight */
    size_t served;    /* the values at which it is about the requests served each second */
};

struct slots {
    struct pool pool;
    struct map loads; /* of each value of each slot, the first */
};

/* A test's name may go on with its load, as "scaling (c=8)" does. */
static bool is_in_test_name(const struct field *field, const struct use *use) {
    return use->cause == IS_REQUEST_FIELD && !field_is_path(field) && field->phrase->count > 1;
}

static bool is_open(const struct field *field, const struct use *use) {
    bool may_leave = rank_is_paths(field->rank) || !field_is_path(field);
    return !isnan(use->word->number) &&
           (use->cause == UNEXPLAINED || use->cause == IS_ID || is_in_test_name(field, use)) &&
           (may_leave || use->word->meanings & MEANS_LENGTH);
}

static struct slot *slot_of(struct slots *slots, uint64_t hash) {
    struct slot *slot = pool_get(&slots->pool, hash, sizeof *slot);
    if (slots->pool.made) {
        *slot = (struct slot){.hash = hash, .least = INFINITY, .multiple = NAN};
    }
    return slot;
}

static void find_slots(struct slots *slots, struct form *form) {
    uint64_t shape = form->study->hash;
    for (size_t i = 0; i < form->path_parts; i++) {
        shape = mix(shape, form->fields[i].phrase->shape);
    }
    for (size_t i = 0; i < form->field_count; i++) {
        const struct field *field = &form->fields[i];
        uint64_t place = mix(field->key->hash, i < form->path_parts ? i : 0);
        for (size_t j = 0; j < field->phrase->count; j++) {
            struct use *use = &field->uses[j];
            if (is_open(field, use)) {
                uint64_t at = mix(place, j);
                use->slots[BY_SHAPE] = slot_of(slots, mix(mix(shape, field->phrase->shape), at));
                use->slots[BY_OUTLINE] =
                    slot_of(slots, mix(form->study->hash + field->phrase->outline, at));
                form->has_numbers = true;
            }
        }
    }
}

/* A run that mostly failed has no say on measured lengths. */
static bool is_length(const struct member *member, enum length length, double number,
                      bool in_thousands) {
    double asked = member->asked[length];
    return isnan(asked) ? member->mostly_failed ||
                              fabs(number - member->measured[length]) <= (NEAR - 1) * number
                        : fabs(number - asked) <= (in_thousands ? 0.03 * number : 0);
}

static bool is_about(double measured, double number) {
    return measured > 0.7 * number && measured < 1.1 * number;
}

/* A bit for each quantity that this run alone shows the word not to be. */
static unsigned refutes(const struct member *member, const struct word_info *word) {
    const struct run *run = member->run;
    double number = word->number;
    double x = member->load.x;
    bool single = isnan(word->second);
    bool is_input = is_length(member, LENGTH_IN, number, word->in_thousands);
    bool unloaded = single && isnan(x) && !member->load_is_stated && number > 0;
    const bool may[QUANTITIES] = {
        [Q_LOAD] = single && number == x,
        [Q_CONCURRENCY] = single && number == member->load.limits[0],
        [Q_RATE] = single && number == member->load.limits[1],
        [Q_BATCH] = single && number == member->load.limits[2],
        [Q_INPUT] = single && is_input,
        [Q_OUTPUT] = single && is_length(member, LENGTH_OUT, number, word->in_thousands),
        [Q_BOTH_LENGTHS] =
            !single && is_input && is_length(member, LENGTH_OUT, word->second, word->in_thousands),
        [Q_COUNT] = single && (number == member->sent || member->mostly_failed),
        [Q_MULTIPLE] = single && x > 0 && number > 0,
        [Q_IN_FLIGHT] = unloaded && number == floor(number),
        [Q_OFFERED_RATE] = unloaded && run_number(run, RUN_REQUEST_THROUGHPUT) < 1.1 * number,
        [Q_NAMED_BATCH] = unloaded && word->meanings & MEANS_BATCH && number == floor(number) &&
                          kind_has(run_text(run, RUN_KIND), KIND_ALL_AT_ONCE),
        [Q_COUNTER] = word->is_bare && number == floor(number)};
    unsigned refuted = 0;
    for (enum quantity i = 0; i < QUANTITIES; i++) {
        refuted |= (unsigned)!may[i] << i;
    }
    return refuted;
}

static void add_run(struct slots *slots, struct slot *slot, const struct member *member,
                    double number, unsigned refuted) {
    const struct run *run = member->run;
    double multiple = number / member->load.x;
    uint64_t value = mix(slot->hash, hash_number(number));
    size_t known = slots->loads.count;
    refuted |= (unsigned)map_differs(&slots->loads, value, member->load.hash) << Q_COUNTER;
    refuted |= (unsigned)(fabs(multiple - slot->multiple) > 1e-9 * multiple) << Q_MULTIPLE;
    slot->values += slots->loads.count > known;
    slot->refuted |= refuted;
    slot->multiple = multiple;
    slot->least = fmin(slot->least, number);
    slot->most = fmax(slot->most, number);
    slot->runs++;
    if (!(refuted & 1 << Q_IN_FLIGHT)) {
        slot->in_flight += is_about(requests_in_flight(member), number);
    }
    if (!(refuted & 1 << Q_OFFERED_RATE) &&
        run_number(run, RUN_REQUEST_THROUGHPUT) > 0.85 * number) {
        slot->served += !map_get(&slots->loads, ~value);
        *map_at(&slots->loads, ~value) = 1;
    }
}

static bool is_shown(const struct slot *slot, enum quantity quantity) {
    if (slot->refuted & 1U << quantity) {
        return false;
    }
    switch (quantity) {
    case Q_MULTIPLE:
        return slot->values > 2;
    case Q_COUNTER:
        return slot->values > 2 && slot->most - slot->least + 1 == (double)slot->values;
    case Q_IN_FLIGHT:
        return slot->values > 1 && 4 * slot->in_flight >= 3 * slot->runs;
    case Q_OFFERED_RATE: /* a server keeps up with the lower rates */
        return slot->served > 1;
    default:
        return slot->values > 1;
    }
}

/* A number that never changes may equal anything by chance, so its name has to bear it out. */
static bool is_named_so(const struct field *field, const struct use *use, enum quantity quantity) {
    unsigned meanings = use_meanings(field, use);
    bool is_bare = use->word->is_bare && field_is_path(field);
    if (quantity == Q_INPUT || quantity == Q_OUTPUT) {
        return meanings & MEANS_LENGTH ||
               (is_bare && (use->word->number >= LEAST_BARE_LENGTH ||
                            (use > field->uses && use[-1].cause == EQUALS_LENGTH)));
    }
    return (quantity <= Q_BATCH && is_bare && field->phrase->count == 1) ||
           quantity == Q_BOTH_LENGTHS || (quantity == Q_COUNT && meanings & MEANS_COUNT);
}

/* QUANTITIES for none. */
static enum quantity quantity_of(const struct field *field, const struct use *use) {
    const struct slot *own = use->slots[BY_SHAPE];
    unsigned refuted = use->slots[use->word->is_bare ? BY_OUTLINE : BY_SHAPE]->refuted;
    enum quantity end = is_in_test_name(field, use) ? Q_BATCH + 1 : QUANTITIES;
    for (enum quantity i = 0; i < end; i++) {
        if (i == Q_COUNTER && !field_is_path(field)) {
            continue;
        }
        if (is_shown(own, i) || is_shown(use->slots[BY_OUTLINE], i) ||
            (!(refuted & 1U << i) && is_named_so(field, use, i))) {
            return i;
        }
    }
    return QUANTITIES;
}

static enum cause cause_of(enum quantity quantity) {
    return quantity >= Q_INPUT && quantity <= Q_BOTH_LENGTHS ? EQUALS_LENGTH
           : quantity == Q_COUNT                             ? IS_COUNT
           : quantity == Q_COUNTER                           ? IS_COUNTER
                                                             : IS_LOAD;
}

static void take_load(struct form *form, const struct use *use, const char *name) {
    form->load_name = name;
    form->load = use->word->number;
}

/* Whether the word before a bare number only says what that is: "users 8", "c=8". */
static bool follows_its_key(const struct field *field, const struct use *use) {
    return use->word->is_bare && use > field->uses &&
           (use[-1].cause == UNEXPLAINED || is_in_test_name(field, use - 1)) &&
           (use[-1].word->meanings & MEANS_LOAD || memchr(use->at->gap, '=', use->at->gap_length));
}

static void explain_field(struct form *form, const struct field *field) {
    bool may_leave = !form->in_layout && (rank_is_paths(field->rank) || !field_is_path(field));
    for (struct use *use = field->uses; use < field->uses + field->phrase->count; use++) {
        enum quantity quantity = use->slots[BY_SHAPE] ? quantity_of(field, use) : QUANTITIES;
        bool gives_load = quantity >= Q_IN_FLIGHT && quantity <= Q_NAMED_BATCH;
        if (use->cause == BY_OWNER + ROLE_LOAD && !isnan(use->word->number)) {
            take_load(form, use, use->factor);
            form->load_is_owners = true;
        } else if (quantity == QUANTITIES || (gives_load && form->load_name) ||
                   (!may_leave && cause_of(quantity) != EQUALS_LENGTH)) {
            continue;
        } else {
            use_explain(use, cause_of(quantity));
            if (use->cause == IS_LOAD && follows_its_key(field, use)) {
                use_explain(use - 1, IS_LOAD);
                use[-1].factor = use->factor;
            }
            if (gives_load) {
                take_load(form, use, columns[RUN_CONCURRENCY + (quantity - Q_IN_FLIGHT)].name);
            }
        }
    }
}

static void put_found_load(struct member *member) {
    const struct form *form = member->form;
    struct run *run = member->run;
    enum column column = form->load_is_owners ? COLUMN_COUNT : column_find(form->load_name);
    if (column != COLUMN_COUNT) {
        run_set(run, column, form->load);
    }
    member->load_is_stated = true;
    put_load(member, member->load.x == form->load ? member->load.name : form->load_name,
             form->load);
}

void design_read_numbers(struct work *work) {
    struct slots slots = {0};
    for (size_t i = 0; i < work->forms.count; i++) {
        find_slots(&slots, work->forms.items[i]);
    }
    for (const struct member *member = work->members; member < work->members + work->count;
         member++) {
        const struct form *form = member->form;
        for (const struct use *use = form->uses;
             form->has_numbers && use < form->uses + form->use_count; use++) {
            unsigned refuted = use->slots[BY_SHAPE] ? refutes(member, use->word) : 0;
            for (size_t i = 0; i < COUNT(use->slots) && use->slots[i]; i++) {
                if (use->slots[i]->refuted != (1U << QUANTITIES) - 1) {
                    add_run(&slots, use->slots[i], member, use->word->number, refuted);
                }
            }
        }
    }
    for (size_t i = 0; i < work->forms.count; i++) {
        struct form *form = work->forms.items[i];
        for (size_t j = 0; j < form->field_count; j++) {
            explain_field(form, &form->fields[j]);
        }
    }
    for (size_t i = 0; i < work->count; i++) {
        if (work->members[i].form->load_name) {
            put_found_load(&work->members[i]);
        }
    }
    pool_free(&slots.pool);
    map_free(&slots.loads);
}
