#include "runs/work_out.h"

#include "base/map.h"
#include "base/mem.h"
#include "runs/lineage.h"
#include "runs/match.h"
#include "runs/merge.h"
#include "runs/studies.h"
#include "runs/summaries.h"

struct run_list {
    struct run **items;
    size_t count;
    size_t capacity;
};

static struct run_list runs_of(const struct groups *groups, bool removed_too) {
    struct run_list runs = {0};
    for (const struct group *group = groups->items; group < groups->items + groups->count;
         group++) {
        if (group->state == GROUP_CURRENT ||
            (removed_too && group->state == GROUP_REMOVED && group->members[0]->held)) {
            *LIST_PUSH(&runs) = group_run(group);
        }
    }
    return runs;
}

/* A table sums up the runs that its owner had, so those that were removed since count for finding
 * it. The design is then made again without them and without the table. */
static bool design_groups(struct groups *groups, struct design *design, struct error *error) {
    bool seeks_summaries = summaries_are_possible(groups);
    struct run_list all = runs_of(groups, seeks_summaries);
    struct error fault = {0}; /* only that of the last design counts */
    bool ok = design_runs(all.items, all.count, design, &fault);
    if (seeks_summaries) {
        summaries_mark(groups);
    }
    struct run_list current = runs_of(groups, false);
    if (current.count != all.count) {
        fault = (struct error){0};
        ok = design_runs(current.items, current.count, design, &fault);
    }
    if (studies_tell_apart(current.items, current.count)) {
        fault = (struct error){0};
        ok = design_runs(current.items, current.count, design, &fault);
    }
    free(current.items);
    free(all.items);
    return ok || FAIL(error, "%s", fault.message);
}

/* Two set-ups may have an equal row. The later one's run has its path in its key. */
static void make_keys_distinct(struct groups *groups) {
    struct map owners = {0};
    for (size_t i = 0; i < groups->count; i++) {
        const struct record *leader = groups->items[i].count ? groups->items[i].members[0] : NULL;
        if (!leader || groups->items[i].state != GROUP_CURRENT ||
            leader->run->identity.grade == GRADE_ORIGINAL) {
            continue;
        }
        int64_t *owner = map_at(&owners, key_number(leader->run->identity.key));
        const struct record *other = *owner ? groups->items[*owner - 1].members[0] : NULL;
        bool is_first = !other || record_order(leader, other) < 0;
        *owner = is_first ? (int64_t)i + 1 : *owner;
        if (other) {
            struct run *later = is_first ? other->run : leader->run;
            struct key key = {.low = leader->key};
            key_add_text(&key, later->place.path);
            key_to_text(&key, later->identity.key);
        }
    }
    map_free(&owners);
}

bool runs_work_out(struct record *records, size_t count, int64_t *last_id, struct groups *groups,
                   struct design *design, struct error *error) {
    lineage_adopt(records, count);
    *groups = match_records(records, count);
    lineage_set_states(groups);
    struct run_list superseded = {0};
    for (struct group *group = groups->items; group < groups->items + groups->count; group++) {
        group_merge(group);
        if (group->state == GROUP_SUPERSEDED) {
            *LIST_PUSH(&superseded) = group_run(group);
        }
    }
    (void)design_runs(superseded.items, superseded.count, design, &(struct error){0});
    free(superseded.items);
    bool ok = design_groups(groups, design, error);
    lineage_set_ids(groups, last_id);
    make_keys_distinct(groups);
    return ok;
}
