/* A draft curve has the runs that would share a curve if every word that may leave their labels
 * left. Together they show their loads and lengths, and then which of those words have to stay. */
#include "runs/design/steps.h"

/* Calls the step for the runs of each draft curve. */
static void for_each_draft(struct work *work, curve_step *step) {
    struct map numbers = {0};
    size_t *draft_of = mem_zeroed(work->count, sizeof *draft_of);
    size_t *ends = mem_zeroed(work->count + 2, sizeof *ends);
    struct member **sorted = mem_zeroed(work->count, sizeof(void *));
    for (size_t i = 0; i < work->count; i++) {
        draft_of[i] =
            (size_t)map_default(&numbers, work->members[i].draft_curve, (int64_t)numbers.count + 1);
        ends[draft_of[i] + 1]++;
    }
    for (size_t draft = 1; draft <= numbers.count; draft++) {
        ends[draft] += ends[draft - 1];
    }
    for (size_t i = 0; i < work->count; i++) {
        sorted[ends[draft_of[i]]++] = &work->members[i];
    }
    for (size_t draft = 1; draft <= numbers.count; draft++) {
        step(sorted + ends[draft - 1], ends[draft] - ends[draft - 1]);
    }
    free(sorted);
    free(ends);
    free(draft_of);
    map_free(&numbers);
}

uint64_t hash_curve(const struct member *member) {
    return mix(mix(member->form->spelled, member->load.kind),
               hash_number(member->piece[LENGTH_IN]) + 3 * hash_number(member->piece[LENGTH_OUT]));
}

static void settle_lengths_and_loads(struct member **members, size_t count) {
    part_by_lengths(members, count, settle_missing_loads);
}

static void hash_drafts(struct work *work) {
    for (size_t i = 0; i < work->count; i++) {
        work->members[i].draft_curve = hash_curve(&work->members[i]);
    }
}

void design_draft_curves(struct work *work) {
    for (size_t i = 0; i < work->forms.count; i++) {
        form_spell(work, work->forms.items[i]);
    }
    for (size_t i = 0; i < work->count; i++) {
        work->members[i].draft_curve = work->members[i].form->spelled;
    }
    for_each_draft(work, choose_rate_or_cap);
    hash_drafts(work);
    for_each_draft(work, settle_lengths_and_loads);
    hash_drafts(work);
}
