#include "runs/merge.h"

#include "base/mem.h"
#include "model/figures.h"
#include "read/json.h"
#include "runs/design.h"

/* Adds the members that the JSON object in `*text` lacks. */
static void fill_object(char **text, const char *other) {
    if (!*text || !other || text_equal(*text, other)) {
        *text = *text ? *text : mem_strdup(other);
        return;
    }
    cJSON *own = cJSON_Parse(*text);
    cJSON *more = cJSON_Parse(other);
    if (cJSON_IsObject(own) && cJSON_IsObject(more)) {
        for (const cJSON *item = more->child; item; item = item->next) {
            if (!json_has(own, item->string)) {
                json_put(own, item->string, cJSON_Duplicate(item, true));
            }
        }
        struct text joined = {0};
        json_write(&joined, own, 0);
        free(*text);
        *text = text_take(&joined);
    }
    cJSON_Delete(own);
    cJSON_Delete(more);
}

static void take_value(struct run *run, const struct run *other, enum column column) {
    if (run_knows(other, column)) {
        struct value value = run_value(other, column);
        run_put(run, column, value_copy(&value));
    }
}

void merge_fill(struct run *run, const struct run *other) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!run_knows(run, column) && !column_is_resolved(column)) {
            take_value(run, other, column);
        }
    }
    for (size_t i = 0; i < other->measures.count; i++) {
        run_add_measure(run, other->measures.items[i].name, other->measures.items[i].value);
    }
    fill_object(&run->extra_text, other->extra_text);
    fill_object(&run->settings_text, other->settings_text);
}

/* The rank at which a lesser record's claim counts for the run; 0 if it doesn't. */
static enum rank lent_rank(const struct claim *claim, const struct run *lesser, bool fills) {
    if (claim->rank == RANK_YAML) {
        return RANK_YAML;
    }
    if (!fills || rank_names_the_run(claim->rank)) {
        return 0;
    }
    if (!run_restates(lesser)) {
        /* What surrounds the record in one file keeps it apart from others in every file. */
        return claim->rank == RANK_RECORD && !text_equal(claim->key, "section") ? 0 : claim->rank;
    }
    /* A table's other columns would split the curve of the runs that it doesn't list. */
    bool is_stated = claim->rank == RANK_RECORD || claim->rank == RANK_RESTATED;
    return is_stated && claim->column != COLUMN_COUNT ? RANK_RESTATED : 0;
}

static void lend_claims(struct run *run, const struct run *lesser, bool fills) {
    for (size_t i = 0; i < lesser->evidence.count; i++) {
        const struct claim *claim = &lesser->evidence.items[i];
        enum rank rank = lent_rank(claim, lesser, fills);
        if (rank && !evidence_find(&run->evidence, claim->key, rank)) {
            evidence_put(&run->evidence, rank, claim->key, value_copy(&claim->value));
        }
    }
}

static bool has_users_claim(const struct evidence *evidence, const char *key) {
    const struct claim *best = evidence_best(evidence, key);
    return best && rank_is_users(best->rank);
}

/* What was said in this warehouse goes before what was said in another. */
static void gather_said(struct group *group) {
    for (size_t i = group->count; i--;) {
        if (group->members[i]->was) {
            evidence_add_all(&group->said, &group->members[i]->was->said);
        }
    }
    for (size_t i = 0; i < group->count; i++) {
        if (group->members[i]->flags) {
            evidence_add_all(&group->said, group->members[i]->flags);
        }
    }
    struct evidence theirs = {0};
    for (size_t i = group->count; i--;) {
        const struct evidence *merged = group->members[i]->merged;
        for (size_t j = 0; merged && j < merged->count; j++) {
            const struct claim *claim = &merged->items[j];
            bool ours = has_users_claim(&group->said, claim->key);
            for (size_t k = 0; k < group->count; k++) {
                ours |= group->members[k]->was &&
                        has_users_claim(&group->members[k]->run->evidence, claim->key);
            }
            evidence_put(&theirs, claim->rank, claim->key,
                         ours ? VALUE_NULL : value_copy(&claim->value));
        }
    }
    evidence_add_all(&group->said, &theirs);
    evidence_free(&theirs);
}

void group_merge(struct group *group) {
    const struct record *leader = group->members[0];
    const struct record *with_requests = leader;
    struct run *run = leader->run;
    if (leader->first_key && strlen(leader->first_key) < KEY_TEXT_SIZE) {
        memcpy(run->identity.key, leader->first_key, strlen(leader->first_key) + 1);
    }
    run->row_labels = 0;
    for (size_t i = 0; i < group->count && !run->row_labels; i++) {
        run->row_labels = design_hash_row(group->members[i]->run);
    }
    gather_said(group);
    memcpy(group->bulk, leader->bulk, sizeof group->bulk);
    for (size_t i = 1; i < group->count && group->members[i]->held == leader->held; i++) {
        const struct record *member = group->members[i];
        bool may_give = run_restates(run) || !run_restates(member->run);
        /* What an earlier version read gives way whole to today's reading of the same record. */
        bool is_outdated = false;
        for (size_t j = 0; member->carried && j < i; j++) {
            is_outdated |= member->key == group->members[j]->key;
        }
        lend_claims(run, member->run, may_give && !is_outdated);
        if (may_give && !is_outdated) {
            merge_fill(run, member->run);
        }
        if (may_give && member->requests > with_requests->requests) {
            with_requests = member;
        }
        if (may_give && !group->bulk[BULK_SERVER_SAMPLES]) {
            group->bulk[BULK_SERVER_SAMPLES] = member->bulk[BULK_SERVER_SAMPLES];
        }
    }
    group->bulk[BULK_REQUESTS] = with_requests->bulk[BULK_REQUESTS];
    /* Latencies that were worked out from the requests go before a table's rounded ones. */
    for (enum column column = 0;
         with_requests != leader && run_restates(run) && column < COLUMN_COUNT; column++) {
        if (column_has(column, IS_LATENCY)) {
            take_value(run, with_requests->run, column);
        }
    }
    evidence_add_all(&run->evidence, &group->said);
}
