#include "runs/summaries.h"

#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"
#include "runs/agreement.h"
#include "runs/overlaps.h"
#include "stats/summary.h"

/* What a point's repeats, or a file's runs, come to, as a record with the labels of the first. */
struct pooled {
    struct record record; /* first, so that the search hands back the whole */
    struct record **repeats;
    size_t count;
};

static bool is_row(const struct record *record) {
    return run_is_graded(record->run, GRADE_TABULATED);
}

bool summaries_are_possible(const struct groups *groups) {
    const struct record *row = NULL;
    bool several_files = false;
    for (size_t i = 0; i < groups->count; i++) {
        const struct record *leader = groups->items[i].members[0];
        row = groups->items[i].state == GROUP_CURRENT && is_row(leader) ? leader : row;
        several_files |= leader->file != groups->items[0].members[0]->file;
    }
    return row && several_files && groups->count > 2;
}

/* A row may lie on the point that it sums up, so rows and other records are pooled apart. */
static int by_point(const void *left, const void *right) {
    const struct record *a = *(struct record *const *)left;
    const struct record *b = *(struct record *const *)right;
    int order = strcmp(a->run->grouping.point, b->run->grouping.point);
    return order ? order : ORDER(is_row(a), is_row(b));
}

static int by_file(const void *left, const void *right) {
    return ORDER((*(struct record *const *)left)->file, (*(struct record *const *)right)->file);
}

enum pooling { BY_MEAN, BY_MEDIAN, BY_REQUESTS };

static double pool_values(double *values, struct record **repeats, size_t count, enum pooling how) {
    double sum = 0;
    double requests = 0;
    for (size_t i = 0; how == BY_REQUESTS && i < count; i++) {
        sum += values[i] * run_number(repeats[i]->run, RUN_COMPLETED);
        requests += run_number(repeats[i]->run, RUN_COMPLETED);
    }
    return how == BY_REQUESTS ? sum / requests
           : how == BY_MEAN   ? stats_mean(values, count)
                              : stats_median(values, count);
}

/* Only a mean over all requests follows from the runs' own. A count may be their sum, and so may a
 * duration. */
static bool can_pool(size_t axis, enum pooling how) {
    return how == BY_REQUESTS
               ? axis == RUN_MEAN_TTFT_MS || axis == RUN_MEAN_TPOT_MS || axis == RUN_MEAN_E2E_MS
               : axis >= COLUMN_COUNT || column_has((enum column)axis, IS_LATENCY | IS_THROUGHPUT);
}

static struct pooled *pool(struct record **repeats, size_t count, enum pooling how) {
    struct pooled *pooled = mem_zeroed(1, sizeof *pooled);
    const struct run *first = repeats[0]->run;
    struct run *run = run_new_finished();
    *pooled = (struct pooled){{.run = run, .was = repeats[0]->was}, repeats, count};
    run->identity.grade = GRADE_TABULATED;
    evidence_add_all(&run->evidence, &first->evidence);
    double *ends[] = {mem_resize(NULL, count, sizeof(double)),
                      mem_resize(NULL, count, sizeof(double))};
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        run_set(run, column, column_has(column, IN_POINT) ? run_number(first, column) : NAN);
    }
    for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
        size_t known = 0;
        for (struct figure figure;
             known < count && figure_on_axis(repeats[known]->run, axis, &figure); known++) {
            ends[0][known] = figure.low;
            ends[1][known] = figure.high;
        }
        if (known == count && can_pool(axis, how)) {
            figures_add(&run->figures, figure_axis_name(axis),
                        pool_values(ends[0], repeats, count, how),
                        pool_values(ends[1], repeats, count, how));
        }
    }
    free(ends[0]);
    free(ends[1]);
    return pooled;
}

static void judge(void *found_any, struct record *row, struct record *record) {
    const struct pooled *pooled = (struct pooled *)record;
    bool apart = true;
    for (size_t i = 0; i < pooled->count; i++) {
        apart &= pooled->repeats[i] != row && pooled->repeats[i]->group->state != GROUP_SUMMARY;
    }
    struct agreement agreement = agreement_of(row->run, record->run);
    bool same_file = row->file == pooled->repeats[0]->file;
    if (apart && agreement_is_telling(agreement) && !labels_forbid(row, record, agreement) &&
        !(same_file && settings_differ(row->run, record->run))) {
        row->group->state = GROUP_SUMMARY;
        *(bool *)found_any = true;
    }
}

/* Adds a pool of each several records that `order` takes for equal. */
static void add_pools(struct record_list *pools, struct record_list records,
                      int (*order)(const void *, const void *), enum pooling how) {
    order_items(records.items, records.count, sizeof(struct record *), order);
    for (size_t first = 0, end = 1; first < records.count; first = end++) {
        while (end < records.count && !order(&records.items[first], &records.items[end])) {
            end++;
        }
        if (end - first > 1) {
            *LIST_PUSH(pools) = &pool(&records.items[first], end - first, how)->record;
        }
    }
}

bool summaries_mark(struct groups *groups) {
    struct record_list runs = {0};
    struct record_list lists = {0}; /* of requests */
    struct record_list rows = {0};
    struct record_list pools = {0};
    for (const struct group *group = groups->items; group < groups->items + groups->count;
         group++) {
        if (group->members[0]->held && run_number(group_run(group), RUN_COMPLETED) != 0) {
            *LIST_PUSH(&runs) = group->members[0];
        }
        for (size_t i = 0; i < group->count && group->members[i]->held; i++) {
            if (run_is_graded(group->members[i]->run, GRADE_LISTED)) {
                *LIST_PUSH(&lists) = group->members[i];
            }
        }
        if (group->state == GROUP_CURRENT && is_row(group->members[0])) {
            *LIST_PUSH(&rows) = group->members[0];
        }
    }
    add_pools(&pools, runs, by_point, BY_MEAN);
    add_pools(&pools, runs, by_point, BY_MEDIAN);
    add_pools(&pools, lists, by_file, BY_REQUESTS);
    bool found_any = false;
    overlaps_find(rows, pools, judge, &found_any);
    for (size_t i = 0; i < pools.count; i++) {
        run_free(pools.items[i]->run);
        free(pools.items[i]);
    }
    free(pools.items);
    free(rows.items);
    free(lists.items);
    free(runs.items);
    return found_any;
}
