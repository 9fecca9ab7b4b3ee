#include "runs/match.h"

#include "base/map.h"
#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"
#include "runs/agreement.h"
#include "runs/copies.h"

/* The widest tolerance of any format's identifying numbers. */
#define WIDEST_MS 0.01

/* A record's place in its set. Sets start as single records, and only grow. */
struct link {
    struct record *leader; /* or a record nearer to it */
    struct record *next;   /* in a ring of all members */
    bool is_copy;          /* an equal record of the set speaks for it */
};

struct edge {
    struct record *a; /* the one that leads */
    struct record *b;
    struct agreement agreement;
};

struct matcher {
    struct record *records;
    struct link *links;
    struct {
        struct edge *items;
        size_t count;
        size_t capacity;
    } edges;
};

static struct link *link_of(const struct matcher *matcher, const struct record *record) {
    return &matcher->links[record - matcher->records];
}

static struct record *leader_of(const struct matcher *matcher, struct record *record) {
    for (struct link *link; (link = link_of(matcher, record))->leader != record;) {
        record = link->leader = link_of(matcher, link->leader)->leader;
    }
    return record;
}

static void join(void *context, struct record *a, struct record *b) {
    struct matcher *matcher = context;
    a = leader_of(matcher, a);
    b = leader_of(matcher, b);
    if (a != b) {
        struct record *lesser = record_order(a, b) < 0 ? b : a;
        struct record *after = link_of(matcher, a)->next;
        link_of(matcher, lesser)->leader = lesser == a ? b : a;
        link_of(matcher, lesser)->is_copy = a->key == b->key;
        link_of(matcher, a)->next = link_of(matcher, b)->next;
        link_of(matcher, b)->next = after;
    }
}

static bool keeps_apart(const struct matcher *matcher, const struct record *a,
                        const struct record *b, struct agreement agreement) {
    int grade = a->run->identity.grade;
    bool is_alike = a->key != b->key && grade == b->run->identity.grade;
    if (is_alike && a->run->place.in_layout && b->run->place.in_layout) {
        return true;
    }
    if (is_alike && grade == GRADE_ORIGINAL) {
        return !records_are_resaved(a, b);
    }
    if (a->file == b->file && a->held && b->held) {
        return (!run_restates(a->run) && !run_restates(b->run)) ||
               agreement_of(a->run, b->run).digits <= SURE_DIGITS ||
               settings_differ(a->run, b->run);
    }
    return !link_of(matcher, a)->is_copy && !link_of(matcher, b)->is_copy &&
           labels_forbid(a, b, agreement);
}

/* Joins the sets of two records that agree, unless other members of them must stay apart. */
static bool try_to_join(struct matcher *matcher, const struct edge *edge) {
    struct record *first = leader_of(matcher, edge->a);
    struct record *second = leader_of(matcher, edge->b);
    if (first == second) {
        return true;
    }
    bool apart = (first != edge->a || second != edge->b) && first->key != second->key &&
                 (run_restates(first->run) || run_restates(second->run)) &&
                 agreement_of(first->run, second->run).contradicts;
    const struct record *a = first;
    do {
        const struct record *b = second;
        do {
            apart = apart || keeps_apart(matcher, a, b, edge->agreement);
        } while (!apart && (b = link_of(matcher, b)->next) != second);
    } while (!apart && (a = link_of(matcher, a)->next) != first);
    if (!apart) {
        join(matcher, first, second);
    }
    return !apart;
}

static int by_key(const void *left, const void *right) {
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    return a->key != b->key ? ORDER(a->key, b->key) : record_order(a, b);
}

/* Those of the records whose key another has too, with the equal ones together. */
static struct record_list repeated(struct record_list records) {
    struct map counts = {0};
    struct record_list list = {0};
    bool any = false;
    for (size_t i = 0; i < records.count; i++) {
        any |= ++*map_at(&counts, records.items[i]->key) > 1;
    }
    for (size_t i = 0; any && i < records.count; i++) {
        if (map_get(&counts, records.items[i]->key) > 1) {
            *LIST_PUSH(&list) = records.items[i];
        }
    }
    if (list.count) {
        qsort(list.items, list.count, sizeof(struct record *), by_key);
    }
    map_free(&counts);
    return list;
}

static void join_equal(struct matcher *matcher, struct record_list records) {
    struct record_list equal = repeated(records);
    if (equal.count) {
        copies_find(records, join, matcher);
    }
    for (size_t first = 0, i = 1; i < equal.count; i++) {
        struct record *record = equal.items[i];
        first = record->key == equal.items[first]->key ? first : i;
        struct edge edge = {.b = record, .agreement = agreement_of(record->run, record->run)};
        bool failed = run_number(record->run, RUN_COMPLETED) == 0;
        bool telling = !failed && agreement_is_telling(edge.agreement);
        for (size_t j = first; j < i && j < first + MOST_OVERLAPS; j++) {
            edge.a = equal.items[j];
            if (record->carried || edge.a->carried || record->file == edge.a->file ||
                (!failed && !run_restates(record->run))) {
                join(matcher, edge.a, record);
                break;
            }
            if (telling && try_to_join(matcher, &edge)) {
                break;
            }
        }
    }
    free(equal.items);
}

/* Joins each of the chosen records to a record that belonged to the same run. */
static void join_by_run(struct matcher *matcher, struct record_list chosen,
                        struct record_list among) {
    struct map places = {0};
    for (size_t i = 0; chosen.count && i < among.count; i++) {
        map_default(&places, (uint64_t)among.items[i]->run_id, (int64_t)i + 1);
    }
    for (size_t i = 0; i < chosen.count; i++) {
        if (chosen.items[i]->run_id > 0) {
            join(matcher, chosen.items[i],
                 among.items[map_get(&places, (uint64_t)chosen.items[i]->run_id) - 1]);
        }
    }
    map_free(&places);
}

static void add_edge(struct matcher *matcher, struct record *a, struct record *b,
                     struct agreement agreement) {
    bool leads = record_order(a, b) < 0;
    *LIST_PUSH(&matcher->edges) = (struct edge){leads ? a : b, leads ? b : a, agreement};
}

static int by_identity(const void *left, const void *right) {
    const struct identity *a = &(*(struct record *const *)left)->run->identity;
    const struct identity *b = &(*(struct record *const *)right)->run->identity;
    int order = ORDER(a->family, b->family);
    order = order ? order : ORDER(a->count, b->count);
    return order ? order : ORDER(a->first_ms, b->first_ms);
}

/* `records` all have a family, and are reordered. */
static void find_twins(struct matcher *matcher, struct record_list records) {
    qsort(records.items, records.count, sizeof(struct record *), by_identity);
    for (size_t i = 0; i < records.count; i++) {
        const struct run *run = records.items[i]->run;
        for (size_t j = i + 1;
             j < records.count && j <= i + MOST_OVERLAPS &&
             fabs(records.items[j]->run->identity.first_ms - run->identity.first_ms) <= WIDEST_MS;
             j++) {
            if (records_are_twins(run, records.items[j]->run)) {
                /* Of several twins, the one that agrees in the most is the right one. */
                double digits = SURE_DIGITS + agreement_of(run, records.items[j]->run).digits;
                add_edge(matcher, records.items[i], records.items[j],
                         (struct agreement){.digits = digits, .identical = true});
            }
        }
    }
}

static void find_resaved(struct matcher *matcher, struct record_list records) {
    struct map firsts = {0};
    for (size_t i = 0; i < records.count; i++) {
        const struct run *run = records.items[i]->run;
        struct key key = {0};
        key_add_bytes(&key,
                      (double[]){fmax(run_number(run, RUN_OUTPUT_THROUGHPUT), 0),
                                 fmax(run_number(run, RUN_DURATION_S), 0)},
                      2 * sizeof(double));
        int64_t place = run->identity.grade == GRADE_ORIGINAL
                            ? map_default(&firsts, key.low, (int64_t)i + 1)
                            : 0;
        struct record *first = place ? records.items[place - 1] : records.items[i];
        if (first != records.items[i] && records_are_resaved(first, records.items[i])) {
            add_edge(matcher, first, records.items[i], agreement_of(first->run, run));
        }
    }
    map_free(&firsts);
}

static void note_overlap(void *context, struct record *restating, struct record *other) {
    /* Two restating records find each other, and once is enough. */
    if (!(run_restates(other->run) && other < restating)) {
        struct agreement agreement = agreement_of(restating->run, other->run);
        if (agreement_is_telling(agreement) ||
            (agreement.figures >= 2 && restating->file != other->file)) {
            add_edge(context, restating, other, agreement);
        }
    }
}

/* The length of a record's path up to the last of these characters. */
static size_t path_before(const struct record *record, char mark) {
    const char *path = record->run->place.path;
    const char *last = path ? strrchr(path, mark) : NULL;
    return last ? (size_t)(last - path) : 0;
}

/* A hash of the lesser record's file and of where the other lies: in which table, or else folder.
 */
static uint64_t route_of(const struct edge *edge) {
    struct key key = {.low = (uint64_t)edge->b->file, .high = (uintptr_t)edge->a->run->study};
    size_t length = path_before(edge->a, run_is_graded(edge->a->run, GRADE_TABULATED) ? '\0' : '/');
    key_add_bytes(&key, length ? edge->a->run->place.path : "", length);
    return key.low;
}

/* Like bench.json and bench.txt. */
static bool are_named_alike(const struct record *a, const struct record *b) {
    size_t length = path_before(a, '.');
    return length > path_before(a, '/') && length == path_before(b, '.') &&
           a->run->study == b->run->study &&
           strncmp(a->run->place.path, b->run->place.path, length) == 0;
}

/* Few digits are enough where the files' names, or the telling rows of a file, have shown what it
 * restates. */
static void join_along_edges(struct matcher *matcher) {
    const struct edge *end = matcher->edges.items + matcher->edges.count;
    struct map routes = {0};
    for (const struct edge *edge = matcher->edges.items; edge < end; edge++) {
        if (agreement_is_telling(edge->agreement) && try_to_join(matcher, edge)) {
            *map_at(&routes, route_of(edge)) = 1;
        }
    }
    for (const struct edge *edge = matcher->edges.items; edge < end; edge++) {
        if (!agreement_is_telling(edge->agreement) &&
            (are_named_alike(edge->a, edge->b) || map_get(&routes, route_of(edge)))) {
            try_to_join(matcher, edge);
        }
    }
    map_free(&routes);
}

static int by_strength(const void *left, const void *right) {
    const struct edge *a = left;
    const struct edge *b = right;
    int order = ORDER(b->a->run->identity.grade, a->a->run->identity.grade);
    order = order ? order : ORDER(b->agreement.digits, a->agreement.digits);
    order = order ? order : record_order(a->a, b->a);
    return order ? order : record_order(a->b, b->b);
}

static void join_by_figures(struct matcher *matcher, struct record_list records) {
    struct record_list distinct = {0};
    struct record_list restating = {0};
    struct record_list identified = {0};
    bool any_twin = false;
    for (size_t i = 0; i < records.count; i++) {
        struct record *record = records.items[i];
        if (link_of(matcher, record)->is_copy) {
            continue;
        }
        *LIST_PUSH(&distinct) = record;
        if (run_restates(record->run)) {
            *LIST_PUSH(&restating) = record;
        } else if (record->run->identity.family) {
            *LIST_PUSH(&identified) = record;
            any_twin |= record->run->identity.grade != GRADE_ORIGINAL;
        }
    }
    if (any_twin) {
        find_twins(matcher, identified);
    }
    find_resaved(matcher, distinct);
    overlaps_find(restating, distinct, note_overlap, matcher);
    if (matcher->edges.count) {
        qsort(matcher->edges.items, matcher->edges.count, sizeof(struct edge), by_strength);
        join_along_edges(matcher);
    }
    free(distinct.items);
    free(restating.items);
    free(identified.items);
}

static int by_order(const void *a, const void *b) {
    return record_order(*(struct record *const *)a, *(struct record *const *)b);
}

static struct groups gather(const struct matcher *matcher, size_t count) {
    struct groups groups = {.items = mem_zeroed(count, sizeof(struct group)),
                            .members = mem_resize(NULL, count, sizeof(struct record *))};
    struct record **free_place = groups.members;
    for (size_t i = 0; i < count; i++) {
        struct record *first = &matcher->records[i];
        if (first->group) {
            continue;
        }
        struct group *group = &groups.items[groups.count++];
        group->members = free_place;
        for (struct record *member = first; !member->group;
             member = link_of(matcher, member)->next) {
            member->group = group;
            group->members[group->count++] = member;
        }
        free_place += group->count;
        if (group->count > 1) {
            qsort(group->members, group->count, sizeof(struct record *), by_order);
        }
    }
    return groups;
}

struct groups match_records(struct record *records, size_t count) {
    struct matcher matcher = {records, mem_resize(NULL, count, sizeof(struct link)), {0}};
    struct record_list matched = {0};
    struct record_list carried = {0};
    struct record_list lost = {0};
    for (size_t i = 0; i < count; i++) {
        struct record *record = &records[i];
        *link_of(&matcher, record) = (struct link){record, record, false};
        record->group = NULL;
        struct record_list *list = record->held || record->removed ? &matched : &lost;
        *LIST_PUSH(list) = record;
        if (list == &matched && record->carried) {
            *LIST_PUSH(&carried) = record;
        }
    }
    join_equal(&matcher, matched);
    join_by_run(&matcher, carried, matched);
    join_by_figures(&matcher, matched);
    join_by_run(&matcher, lost, lost);
    struct groups groups = gather(&matcher, count);
    free(matched.items);
    free(carried.items);
    free(lost.items);
    free(matcher.edges.items);
    free(matcher.links);
    return groups;
}
