/* The guard: no word leaves the labels if that pools runs which it alone tells apart, or if it is
 * an id that recurs across loads, and so names something. */
#include "runs/design/steps.h"

struct guard {
    struct work *work;
    struct map kept; /* the causes that words have in place of their own, by word_key() */
};

/* An id that has to stay does so in all of its study, and any other word on its draft curve. */
static uint64_t word_key(const struct member *member, const struct use *use) {
    return mix(use->cause == IS_ID ? member->form->study->hash : member->draft_curve,
               use->term->hash);
}

static bool is_in_doubt(const struct use *use) {
    return use->dropped && use_has(use, GUARDED);
}

static enum cause kind_of(const struct use *use) {
    return use->cause > IS_ID ? IS_LOAD : use->cause;
}

static void put_back(struct guard *guard) {
    struct work *work = guard->work;
    for (struct member *member = work->members;
         guard->kept.count && member < work->members + work->count; member++) {
        for (EACH_USE(use, member->form)) {
            int64_t kept = is_in_doubt(use) ? map_get(&guard->kept, word_key(member, use)) : 0;
            if (kept) {
                use_explain(use, (enum cause)(kept - 1));
            }
        }
    }
    map_free(&guard->kept);
}

static void keep(struct guard *guard, const struct member *member, const struct use *use,
                 enum cause cause) {
    *map_at(&guard->kept, word_key(member, use)) = cause + 1;
}

static void keep_recurring(struct guard *guard) {
    struct work *work = guard->work;
    struct map loads = {0};
    for (struct member *member = work->members; member < work->members + work->count; member++) {
        for (EACH_USE(use, member->form)) {
            if ((use->cause == IS_ID || use->cause == IS_COUNTER) &&
                map_differs(&loads, mix(member->draft_curve, use->term->hash), member->load.hash)) {
                keep(guard, member, use, use->cause == IS_ID ? UNEXPLAINED : TELLS_RUNS_APART);
            }
        }
    }
    map_free(&loads);
    put_back(guard);
}

/* Returns a hash of the run's point as things stand, and gives one of its words of that kind. Ids
 * that differ along with a repeat's mark are those of repeats. */
static uint64_t hash_point(const struct member *member, enum cause kind, uint64_t *words) {
    uint64_t point = mix(member->draft_curve, member->load.hash);
    *words = 0;
    for (EACH_USE(use, member->form)) {
        point += use->was_guarded && !use->dropped ? use->term->hash : 0;
        *words += is_in_doubt(use) && kind_of(use) == kind ? use->term->hash : 0;
    }
    return kind >= IS_COUNTER ? mix(point, member->repeat.hash) : point;
}

/* Where counts tell most of a study's counted runs apart, its owner swept them. They then describe
 * the requests, so that the set-ups meet at each count. */
static void keep_swept_counts(struct work *work, const struct map *mixed) {
    struct map leads = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (struct member *member = work->members; member < work->members + work->count;
             member++) {
            uint64_t words;
            uint64_t point = hash_point(member, IS_COUNT, &words);
            int64_t *lead = map_at(&leads, member->form->study->hash);
            *lead += pass || !words ? 0 : map_get(mixed, point) ? 1 : -1;
            for (EACH_USE(use, member->form)) {
                if (pass && *lead > 0 && use->cause == IS_COUNT) {
                    use_explain(use, IS_SWEPT_COUNT);
                }
            }
        }
    }
    map_free(&leads);
}

static void keep_telling(struct guard *guard, enum cause kind) {
    struct work *work = guard->work;
    struct map firsts = {0};
    struct map mixed = {0};
    uint64_t words;
    for (struct member *member = work->members; member < work->members + work->count; member++) {
        uint64_t point = hash_point(member, kind, &words);
        if (map_differs(&firsts, point, words)) {
            *map_at(&mixed, point) = 1;
        }
    }
    if (mixed.count && kind == IS_COUNT) {
        keep_swept_counts(work, &mixed);
    }
    for (struct member *member = work->members; mixed.count && member < work->members + work->count;
         member++) {
        if (map_get(&mixed, hash_point(member, kind, &words))) {
            for (EACH_USE(use, member->form)) {
                if (is_in_doubt(use) && kind_of(use) == kind) {
                    keep(guard, member, use, TELLS_RUNS_APART);
                }
            }
        }
    }
    map_free(&firsts);
    map_free(&mixed);
    put_back(guard);
}

/* An id or a count whose leaving joins nothing stays in a path, which it may be all of. */
static void keep_idle(struct work *work) {
    struct map firsts = {0};
    struct map joined = {0};
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work->count; i++) {
            struct form *form = work->members[i].form;
            if (map_differs(&firsts, work->members[i].draft_curve, form->hash)) {
                *map_at(&joined, work->members[i].draft_curve) = 1;
            }
            form->is_joined |= map_get(&joined, work->members[i].draft_curve) != 0;
        }
    }
    for (size_t i = 0; i < work->forms.count; i++) {
        struct form *form = work->forms.items[i];
        for (size_t part = 0; !form->is_joined && part < form->path_parts; part++) {
            for (size_t j = 0; j < form->fields[part].phrase->count; j++) {
                struct use *use = &form->fields[part].uses[j];
                use->dropped &=
                    use->cause != IS_ID && use->cause != IS_COUNT && use->cause != IS_COUNTER;
            }
        }
    }
    map_free(&firsts);
    map_free(&joined);
}

void design_guard(struct work *work) {
    unsigned kinds = 0;
    for (size_t i = 0; i < work->forms.count; i++) {
        struct form *form = work->forms.items[i];
        for (EACH_USE(use, form)) {
            use->was_guarded = is_in_doubt(use);
            form->has_guarded |= use->was_guarded;
            kinds |= (unsigned)use->was_guarded << kind_of(use);
        }
    }
    if (!kinds) {
        return;
    }
    struct guard guard = {.work = work};
    keep_recurring(&guard);
    for (enum cause kind = IS_LOAD; kind <= IS_ID; kind++) {
        if (kinds & 1U << kind) {
            keep_telling(&guard, kind);
        }
    }
    keep_idle(work);
    for (size_t i = 0; i < work->forms.count; i++) {
        struct form *form = work->forms.items[i];
        if (form->has_guarded) {
            form_spell(work, form);
        }
    }
}
