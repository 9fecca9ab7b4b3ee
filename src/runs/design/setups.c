/* Which curves are one set-up: those of one model that agree in the labels and words that describe
 * what was under test. No two of its curves have one workload, unless they are its history. */
#include "base/order.h"
#include "runs/design/steps.h"

const struct tie_label tie_labels[TIE_LABELS] = {{RUN_FRAMEWORK_VERSION, ""},
                                                 {RUN_COMMIT_ID, "@"},
                                                 {RUN_KIND, ""},
                                                 {RUN_TOOL, "by "},
                                                 {RUN_X_NAME, "over "},
                                                 {RUN_CONCURRENCY, "cap"},
                                                 {RUN_REQUEST_RATE, "rate"},
                                                 {RUN_MODEL, ""},
                                                 {RUN_VARIANT, ""},
                                                 {RUN_CONFIG, ""},
                                                 {RUN_SWEEP, ""}};

enum { VERSION_TIES = 2, LABEL_TIES = 8 }; /* how many of those, from the first */

bool column_makes_setup(const struct form *form, enum column column) {
    switch (column) {
    case RUN_SWEEP:
    case RUN_CONFIG:
    case RUN_VARIANT:
    case RUN_X_NAME:
    case RUN_MODEL:
    case RUN_DATASET:
    case RUN_ISL:
    case RUN_OSL:
        return false;
    default:
        return (columns[column].role & SETUP) == SETUP &&
               !(form && form->has_rules &&
                 owners_role(form->run, columns[column].name) == ROLE_WORKLOAD);
    }
}

bool use_names_setup(const struct use *use) {
    const struct term *term = use->term;
    if (use_has(use, MAY_FOLLOW)) {
        return !term->varies_in_model || use->judged->is_setup;
    }
    return !use->dropped && (use_has(use, ALWAYS_NAMES) || term->needed);
}

/* A word counts once, wherever it stands. */
static uint64_t hash_words(const struct form *form, bool of_setup) {
    uint64_t hash = 0;
    for (EACH_USE(use, form)) {
        if (!use->dropped && !use->is_echo && use_names_setup(use) == of_setup) {
            hash += use->term->hash;
        }
    }
    return hash;
}

void find_bases(struct work *work) {
    for (size_t i = 0; i < work->curves.count; i++) {
        struct curve *curve = work->curves.items[i];
        curve->base = mix(hash_text(curve->model) + hash_text(curve->own_model),
                          hash_words(curve->form, true));
        for (enum column column = 0; column <= RUN_OSL; column++) {
            if (run_knows(curve->run, column) && column != RUN_COMMIT_ID &&
                column != RUN_FRAMEWORK_VERSION && column_makes_setup(curve->form, column)) {
                curve->base += mix(column, hash_column(curve->run, column));
            }
        }
    }
}

bool curve_has_tie(const struct curve *curve, size_t tie) {
    enum column column = tie_labels[tie].column;
    return run_knows(curve->run, column) &&
           (!(columns[column].role & IN_POINT) || column == curve->fixed_load);
}

static uint64_t hash_ties(const struct curve *curve, unsigned ties) {
    uint64_t hash = 0;
    for (size_t i = 0; ties >> i; i++) {
        if (ties >> i & 1 && curve_has_tie(curve, i)) {
            hash += mix(i, hash_column(curve->run, tie_labels[i].column));
        }
    }
    return hash;
}

/* Words that say nothing are part of a set-up where nothing else tells its curves apart. */
static bool find_needed_words(struct curve **curves, size_t count) {
    struct map counts = {0};
    uint64_t *groups = mem_zeroed(count, sizeof *groups);
    bool crowded = false;
    for (size_t i = 0; i < count; i++) {
        groups[i] =
            mix(curves[i]->base + curves[i]->contest, hash_ties(curves[i], (1U << LABEL_TIES) - 1));
        crowded |= ++*map_at(&counts, groups[i]) > 1;
    }
    for (size_t pass = 0; crowded && pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            const struct form *form = curves[i]->form;
            int64_t size = map_get(&counts, groups[i]);
            for (EACH_USE(use, form)) {
                uint64_t key = mix(groups[i], use->term->hash);
                if (size == 1 || use->dropped || use->is_echo) {
                    continue;
                }
                if (pass) {
                    use->term->needed |= map_get(&counts, key) < size;
                } else {
                    ++*map_at(&counts, key);
                }
            }
        }
    }
    free(groups);
    map_free(&counts);
    return crowded;
}

static int by_base(const void *left, const void *right) {
    return ORDER((*(struct curve *const *)left)->base, (*(struct curve *const *)right)->base);
}

static int by_base_and_time(const void *left, const void *right) {
    int order = by_base(left, right);
    order = order ? order
                  : ORDER((*(struct curve *const *)left)->first_time,
                          (*(struct curve *const *)right)->first_time);
    return order ? order : curve_by_key(left, right);
}

/* Whether each version or commit begins after the one before has ended. The curves are in the order
 * of their first runs. */
static bool is_history(struct curve **curves, size_t count) {
    const unsigned versions = (1U << VERSION_TIES) - 1;
    uint64_t end = 0;
    struct map seen = {0};
    bool follows = true;
    for (size_t i = 0; i < count && follows; i++) {
        uint64_t version = hash_ties(curves[i], versions);
        bool begins = !i || version != hash_ties(curves[i - 1], versions);
        follows = curves[i]->first_time &&
                  (!begins || (curves[i]->first_time > end && ++*map_at(&seen, version) == 1));
        end = curves[i]->last_time > end ? curves[i]->last_time : end;
    }
    map_free(&seen);
    return follows;
}

static void break_ties(struct curve **curves, size_t count) {
    unsigned seen = 0; /* the labels that have told curves apart so far */
    bool crowded = count > 1;
    for (size_t tie = 0; tie < TIE_LABELS && crowded; tie++) {
        struct map firsts = {0};
        bool tells = false;
        for (size_t i = 0; i < count; i++) {
            tells |= map_differs(&firsts, mix(curves[i]->contest, hash_ties(curves[i], seen)),
                                 hash_ties(curves[i], 1U << tie));
        }
        crowded = firsts.count < count;
        seen |= (unsigned)tells << tie;
        map_free(&firsts);
    }
    const unsigned versions = (1U << VERSION_TIES) - 1;
    unsigned ties = seen & versions && is_history(curves, count) ? seen & ~versions : seen;
    for (size_t i = 0; i < count; i++) {
        curves[i]->ties = ties;
        curves[i]->identity = mix(curves[i]->base, hash_ties(curves[i], ties));
    }
}

/* What a failed curve's words say beyond its set-up, the same words say in curves that worked. */
static void place_failed(struct curve **curves, size_t count) {
    struct map siblings = {0}; /* the place of one, or -1 if they disagree */
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            struct curve *curve = curves[i];
            uint64_t words = hash_words(curve->form, false);
            uint64_t key = mix(mix(hash_text(curve->model), curve->form->study->hash), words);
            int64_t place = map_get(&siblings, key);
            if (!pass && curve->any_worked && words) {
                bool agrees = !place || (place > 0 && curves[place - 1]->contest == curve->contest);
                *map_at(&siblings, key) = agrees ? (int64_t)i + 1 : -1;
            } else if (pass && !curve->any_worked && !curve->workload && place > 0) {
                curve->workload = curves[place - 1]->workload;
                curve->contest = curves[place - 1]->contest;
                memcpy(curve->lengths, curves[place - 1]->lengths, sizeof curve->lengths);
            }
        }
    }
    map_free(&siblings);
}

void design_find_setups(struct work *work) {
    size_t count = work->curves.count;
    struct curve **curves = (struct curve **)work->curves.items;
    bool any_failed = false;
    for (size_t i = 0; i < count; i++) {
        any_failed |= !curves[i]->any_worked;
    }
    if (any_failed) {
        place_failed(curves, count);
    }
    find_bases(work);
    if (find_needed_words(curves, count)) {
        find_bases(work);
    }
    pool_sort(&work->curves, by_base_and_time);
    for (size_t first = 0, end; first < count; first = end) {
        end = group_end(work->curves.items, first, count, by_base);
        break_ties(curves + first, end - first);
    }
    join_restated_setups(work);
}
