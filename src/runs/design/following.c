/* Which unexplained words only follow the workload. Without such words, the curves of a set-up have
 * one name on all workloads, and no two curves of one workload have. */
#include "base/order.h"
#include "runs/design/steps.h"

enum { MOST_ROUNDS = 24 };

static bool is_candidate(const struct use *use) {
    return use_has(use, MAY_FOLLOW) && !use_names_setup(use);
}

static uint64_t rivals_of(const struct curve *curve) {
    return mix(curve->contest, curve->form->study->hash);
}

static uint64_t model_of(const struct curve *curve) {
    return mix(hash_text(curve->model), curve->form->study->hash);
}

static bool has_a_say(const struct curve *curve) {
    return curve->any_worked || curve->workload;
}

static void count_holders(struct map *counts, const struct curve *curve) {
    uint64_t groups[] = {model_of(curve), rivals_of(curve)};
    for (size_t i = 0; i < (has_a_say(curve) ? 2U : 1U); i++) {
        ++*map_at(counts, groups[i]);
        for (EACH_USE(use, curve->form)) {
            if (use_has(use, MAY_FOLLOW) && !use->is_echo) {
                ++*map_at(counts, mix(groups[i], use->term->hash));
            }
        }
    }
}

static void count_splits(struct map *counts, const struct curve *curve) {
    uint64_t model = model_of(curve);
    uint64_t rivals = rivals_of(curve);
    for (EACH_USE(use, curve->form)) {
        struct term *term = use->term;
        if (!use_has(use, MAY_FOLLOW)) {
            continue;
        }
        term->varies_in_model |= map_get(counts, mix(model, term->hash)) < map_get(counts, model);
        uint64_t key = mix(rivals, term->hash);
        int64_t holders = has_a_say(curve) ? map_get(counts, key) : 0;
        if (holders > 0) {
            term->splits += holders < map_get(counts, rivals);
            *map_at(counts, key) = -1; /* counted */
        }
    }
}

/* What stands in the place of a set-up's word, in a like name, is another set-up's. */
static void give_up_alternatives(struct work *work) {
    struct map places = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->curves.count; i++) {
            const struct form *form = ((struct curve *)work->curves.items[i])->form;
            for (size_t part = 0; part < form->path_parts; part++) {
                const struct field *field = &form->fields[part];
                uint64_t name = mix(mix(form->study->hash, form->path_parts),
                                    mix(part, field->phrase->outline));
                for (size_t j = 0; j < field->phrase->count; j++) {
                    const struct use *use = &field->uses[j];
                    if (!pass && use_has(use, MAY_FOLLOW) && use->judged->is_setup &&
                        use->term->splits) {
                        *map_at(&places, mix(name, j)) = 1;
                    } else if (pass && is_candidate(use) && map_get(&places, mix(name, j))) {
                        use->judged->is_setup = true;
                    }
                }
            }
        }
    }
    map_free(&places);
}

/* Returns whether any model has several workloads. */
static bool find_candidates(struct work *work) {
    struct curve **curves = (struct curve **)work->curves.items;
    struct map counts = {0};
    bool several = false;
    for (size_t i = 0; i < work->curves.count && !several; i++) {
        several = map_differs(&counts, model_of(curves[i]), curves[i]->contest);
    }
    map_free(&counts);
    for (size_t i = 0; several && i < work->curves.count; i++) {
        count_holders(&counts, curves[i]);
    }
    for (size_t i = 0; several && i < work->curves.count; i++) {
        count_splits(&counts, curves[i]);
    }
    map_free(&counts);
    return several;
}

enum difference { ALIKE, IN_REPLIES, IN_REQUESTS };

static bool lengths_differ(const struct curve *a, const struct curve *b, enum length i) {
    double ratio = fmax(a->lengths[i], 1) / fmax(b->lengths[i], 1);
    return isnan(a->asked[i] + b->asked[i])
               ? !isnan(a->lengths[i] + b->lengths[i]) && fmax(ratio, 1 / ratio) >= FAR
               : a->asked[i] != b->asked[i];
}

/* Replies of another length may be the set-up's doing. */
static enum difference difference(const struct curve *a, const struct curve *b) {
    if (lengths_differ(a, b, LENGTH_IN) || !text_equal(a->requests, b->requests) ||
        (a->dataset && b->dataset && !text_equal(a->dataset, b->dataset))) {
        return IN_REQUESTS;
    }
    return !lengths_differ(a, b, LENGTH_OUT)                    ? ALIKE
           : isnan(a->asked[LENGTH_OUT] + b->asked[LENGTH_OUT]) ? IN_REPLIES
                                                                : IN_REQUESTS;
}

/* Whether the word is a candidate that the other curve lacks. */
static bool is_own(const struct use *own, const struct curve *other) {
    bool lacks = is_candidate(own) && !own->is_echo;
    for (EACH_USE(use, other->form)) {
        lacks = lacks && (use->term->hash != own->term->hash || use->dropped);
    }
    return lacks;
}

static bool has_own(const struct curve *curve, const struct curve *other) {
    bool found = false;
    for (EACH_USE(use, curve->form)) {
        found = found || is_own(use, other);
    }
    return found;
}

/* Whether each has a word in the place of the other's, on other requests. */
static bool is_swap(const struct curve *a, const struct curve *b) {
    return difference(a, b) == IN_REQUESTS && has_own(a, b) && has_own(b, a);
}

/* `swaps` counts those of the set-up if this pair is one, and is 0 otherwise. A word that also
 * tells rivals apart takes more than one. Of the words that tell two rivals apart, those that do so
 * on the most workloads are needed, and the others may only restate them. */
static void judge(const struct curve *curve, const struct curve *neighbour, size_t setup,
                  size_t swaps) {
    enum difference how = difference(curve, neighbour);
    bool alike = how == ALIKE;
    size_t most = 0;
    for (EACH_USE(use, curve->form)) {
        most = use->term->splits > most && is_own(use, neighbour) ? use->term->splits : most;
    }
    for (EACH_USE(use, curve->form)) {
        struct trial *trial = &use->judged->trial;
        if (is_own(use, neighbour)) {
            trial->is_needed |= curve->contest == neighbour->contest && use->term->splits == most;
            trial->in_requests |= how == IN_REQUESTS;
            trial->balance += alike ? -1 : 1;
            trial->swapped |= swaps > (use->term->splits ? 1U : 0U);
            trial->setups += !alike && trial->last_setup != setup;
            trial->last_setup = alike ? trial->last_setup : setup;
        }
    }
}

static int by_base(const void *left, const void *right) {
    const struct curve *a = *(struct curve *const *)left;
    const struct curve *b = *(struct curve *const *)right;
    return a->base == b->base ? !a->workload - !b->workload : ORDER(a->base, b->base);
}

static int by_base_and_lengths(const void *left, const void *right) {
    const struct curve *a = *(struct curve *const *)left;
    const struct curve *b = *(struct curve *const *)right;
    int order = by_base(left, right);
    for (enum length i = 0; i < LENGTH_COUNT && !order; i++) {
        order = order_numbers(a->lengths[i], b->lengths[i]);
    }
    order = order ? order : ORDER(a->contest, b->contest);
    return order ? order : curve_by_key(left, right);
}

/* Lays the curves of each would-be set-up side by side. */
static void compare_neighbours(struct work *work) {
    struct curve **curves = (struct curve **)work->curves.items;
    for (size_t i = 0; i < work->terms.count; i++) {
        ((struct term *)work->terms.items[i])->trial = (struct trial){0};
    }
    find_bases(work);
    pool_sort(&work->curves, by_base_and_lengths);
    for (size_t first = 0, end; first < work->curves.count; first = end) {
        end = group_end(work->curves.items, first, work->curves.count, by_base);
        size_t swaps = 0;
        for (size_t i = first + 1; curves[first]->workload && i < end; i++) {
            swaps += is_swap(curves[i - 1], curves[i]);
        }
        for (size_t i = first + 1; curves[first]->workload && i < end; i++) {
            size_t counted = is_swap(curves[i - 1], curves[i]) ? swaps : 0;
            judge(curves[i - 1], curves[i], end, counted);
            judge(curves[i], curves[i - 1], end, counted);
        }
    }
}

static bool is_needed(const struct trial *trial) {
    return trial->is_needed;
}

static bool is_refuted(const struct trial *trial) {
    return trial->balance < 0;
}

/* A word that one set-up merely adds on another workload may as well be a setting. */
static bool is_unproven(const struct trial *trial) {
    return !trial->swapped && trial->setups < 2;
}

/* Returns whether any candidate fails the test. */
static bool give_up_all(struct work *work, bool (*fails)(const struct trial *trial)) {
    bool any = false;
    for (size_t i = 0; i < work->curves.count; i++) {
        const struct form *form = ((struct curve *)work->curves.items[i])->form;
        for (EACH_USE(use, form)) {
            struct term *term = use->judged;
            if (is_candidate(use) && fails(&term->trial)) {
                term->may_follow =
                    term->trial.in_requests && !use->term->splits && fails == is_unproven;
                use->judged->is_setup = true;
                any = true;
            }
        }
    }
    return any;
}

void design_find_following(struct work *work) {
    bool open = find_candidates(work);
    for (size_t round = 0; open && round < MOST_ROUNDS; round++) {
        compare_neighbours(work);
        if (give_up_all(work, is_needed)) {
            give_up_alternatives(work);
        } else {
            open = give_up_all(work, is_refuted) || give_up_all(work, is_unproven);
        }
    }
    for (size_t i = 0; i < work->forms.count; i++) {
        for (EACH_USE(use, (struct form *)work->forms.items[i])) {
            use->judged->is_setup |= open; /* the rounds ran out */
            use->cause = is_candidate(use) ? FOLLOWS_LENGTHS : use->cause;
        }
    }
}
