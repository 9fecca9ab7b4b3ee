/* A run's kin are those that would share its curve if every word that may leave its labels left.
 * Together they show its load and its lengths, and then which of those words have to stay. */
#include "runs/design/steps.h"

/* Calls the step for the runs of each kin. */
static void for_each_kin(struct work *work, kin_step *step) {
    struct map numbers = {0};
    size_t *kin_of = mem_zeroed(work->count, sizeof *kin_of);
    size_t *ends = mem_zeroed(work->count + 2, sizeof *ends);
    struct member **sorted = mem_zeroed(work->count, sizeof(void *));
    for (size_t i = 0; i < work->count; i++) {
        kin_of[i] = (size_t)map_default(&numbers, work->members[i].kin, (int64_t)numbers.count + 1);
        ends[kin_of[i] + 1]++;
    }
    for (size_t kin = 1; kin <= numbers.count; kin++) {
        ends[kin] += ends[kin - 1];
    }
    for (size_t i = 0; i < work->count; i++) {
        sorted[ends[kin_of[i]]++] = &work->members[i];
    }
    for (size_t kin = 1; kin <= numbers.count; kin++) {
        step(sorted + ends[kin - 1], ends[kin] - ends[kin - 1]);
    }
    free(sorted);
    free(ends);
    free(kin_of);
    map_free(&numbers);
}

uint64_t hash_curve(const struct member *member) {
    return mix(mix(member->form->spelled, member->load.kind),
               hash_number(member->piece[LENGTH_IN]) + 3 * hash_number(member->piece[LENGTH_OUT]));
}

static void settle_lengths_and_loads(struct member **members, size_t count) {
    part_by_lengths(members, count, settle_missing_loads);
}

static void find_kin(struct work *work) {
    for (size_t i = 0; i < work->count; i++) {
        work->members[i].kin = hash_curve(&work->members[i]);
    }
}

void design_settle_kin(struct work *work) {
    for (size_t i = 0; i < work->forms.count; i++) {
        form_spell(work, work->forms.items[i]);
    }
    for (size_t i = 0; i < work->count; i++) {
        work->members[i].kin = work->members[i].form->spelled;
    }
    for_each_kin(work, choose_rate_or_cap);
    find_kin(work);
    for_each_kin(work, settle_lengths_and_loads);
    find_kin(work);
}
