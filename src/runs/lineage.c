#include "runs/lineage.h"

#include "base/map.h"
#include "base/mem.h"
#include "model/figures.h"
#include "runs/agreement.h"

struct succession {
    struct map places; /* of the later records, by address */
    struct map taken;  /* earlier records, by address */
    struct record **predecessors;
};

static void succeed(struct succession *succession, const struct record *later,
                    struct record *earlier) {
    struct record **slot =
        &succession->predecessors[map_get(&succession->places, (uintptr_t)later) - 1];
    if (!*slot && !map_get(&succession->taken, (uintptr_t)earlier)) {
        *slot = earlier;
        *map_at(&succession->taken, (uintptr_t)earlier) = 1;
    }
}

static void succeed_if_same(void *context, struct record *later, struct record *earlier) {
    const char *then = run_text(earlier->run, RUN_MEASURED_AT);
    const char *now = run_text(later->run, RUN_MEASURED_AT);
    if (earlier->held && !loads_differ(later->run, earlier->run) &&
        (!then || !now || text_equal(then, now)) &&
        agreement_of(later->run, earlier->run).figures) {
        succeed(context, later, earlier);
    }
}

struct record **lineage_predecessors(struct record_list earlier, struct record_list later) {
    struct succession succession = {.predecessors =
                                        mem_zeroed(later.count, sizeof(struct record *))};
    struct map by_key = {0};
    struct map by_position = {0};
    struct record_list unmatched = {0};
    for (size_t i = 0; i < earlier.count; i++) {
        int64_t *place = map_at(&by_key, earlier.items[i]->key);
        *place = *place && !earlier.items[i]->held ? *place : (int64_t)i + 1;
        if (earlier.items[i]->held) {
            *map_at(&by_position, (uint64_t)earlier.items[i]->run->record) = (int64_t)i + 1;
        }
    }
    for (size_t i = 0; earlier.count && i < later.count; i++) {
        int64_t equal = map_get(&by_key, later.items[i]->key);
        *map_at(&succession.places, (uintptr_t)later.items[i]) = (int64_t)i + 1;
        if (equal) {
            succeed(&succession, later.items[i], earlier.items[equal - 1]);
        } else {
            *LIST_PUSH(&unmatched) = later.items[i];
        }
    }
    /* Of rows with the same figures, the one in the same place comes first. */
    for (size_t i = 0; i < unmatched.count; i++) {
        int64_t place = map_get(&by_position, (uint64_t)unmatched.items[i]->run->record);
        if (place) {
            succeed_if_same(&succession, unmatched.items[i], earlier.items[place - 1]);
        }
    }
    overlaps_find(unmatched, earlier, succeed_if_same, &succession);
    free(unmatched.items);
    map_free(&by_key);
    map_free(&by_position);
    map_free(&succession.places);
    map_free(&succession.taken);
    return succession.predecessors;
}

void lineage_adopt(struct record *records, size_t count) {
    struct map lost = {0};
    for (size_t i = 0; i < count; i++) {
        if (!records[i].held && records[i].was) {
            *map_at(&lost, records[i].key) = (int64_t)i + 1;
        }
    }
    for (struct record *record = records; lost.count && record < records + count; record++) {
        int64_t place =
            record->held && record->is_new && !record->was ? map_get(&lost, record->key) : 0;
        if (place && (!run_restates(record->run) ||
                      agreement_is_telling(agreement_of(record->run, record->run)))) {
            record->was = records[place - 1].was;
        }
    }
    map_free(&lost);
}

void lineage_set_states(struct groups *groups) {
    for (struct group *group = groups->items; group < groups->items + groups->count; group++) {
        bool removed = false;
        bool kept = false;
        for (size_t i = 0; i < group->count; i++) {
            removed |= group->members[i]->removed;
            kept |= group->members[i]->was || group->members[i]->forced;
        }
        group->state = removed && !kept          ? GROUP_REMOVED
                       : group->members[0]->held ? GROUP_CURRENT
                                                 : GROUP_SUPERSEDED;
    }
}

/* Which of its members' runs a group may go on as. Each step is tried for all groups before the
 * next, so that a run which splits stays with the record that it has its key from. */
enum claim_step { OWN_KEY, ANY_STORED, WITH_REQUESTS, ANY_SET_ASIDE, CLAIM_STEPS };

static int64_t id_offered(const struct record *member, enum claim_step step) {
    if (step == OWN_KEY || step == ANY_STORED) {
        return member->was && (step == ANY_STORED ||
                               member->was->key == key_number(record_run_key(member)))
                   ? member->was->id
                   : 0;
    }
    bool has_requests = member->bulk[BULK_REQUESTS] == member->group->bulk[BULK_REQUESTS];
    return !member->was && !member->removed && (step == ANY_SET_ASIDE || has_requests)
               ? member->run_id
               : 0;
}

static void claim_ids(struct groups *groups, enum group_state state, struct map *claimed) {
    for (enum claim_step step = 0; step < CLAIM_STEPS; step++) {
        for (struct group *group = groups->items; group < groups->items + groups->count; group++) {
            for (size_t i = 0; group->state == state && !group->run_id && i < group->count; i++) {
                int64_t id = id_offered(group->members[i], step);
                if (id && !(*map_at(claimed, (uint64_t)id))++) {
                    group->run_id = id;
                    group->was = group->members[i]->was;
                }
            }
        }
    }
}

void lineage_set_ids(struct groups *groups, int64_t *last_id) {
    struct map claimed = {0};
    claim_ids(groups, GROUP_CURRENT, &claimed);
    claim_ids(groups, GROUP_SUPERSEDED, &claimed);
    for (struct group *group = groups->items; group < groups->items + groups->count; group++) {
        const struct stored_run *was = group->members[0]->was;
        if (group->state == GROUP_CURRENT && !group->run_id) {
            group->run_id = ++*last_id;
        } else if (group->state == GROUP_SUMMARY && was && !map_get(&claimed, (uint64_t)was->id)) {
            group->run_id = was->id; /* which it gets back if the runs that it sums up go */
        }
        while (group->state == GROUP_SUPERSEDED && !group->run_id && group->count) {
            group->members[--group->count]->group = NULL;
        }
    }
    map_free(&claimed);
}
