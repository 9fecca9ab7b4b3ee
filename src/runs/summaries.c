#include "runs/summaries.h"

#include "base/mem.h"
#include "base/order.h"
#include "model/figures.h"
#include "runs/agreement.h"
#include "runs/overlaps.h"
#include "runs/subsets.h"
#include "stats/summary.h"

/* What some runs come to, as a record with the labels of the first. */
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

static double pool_values(double *values, const double *requests, size_t count, enum pooling how) {
    double sum = 0;
    double all_requests = 0;
    for (size_t i = 0; how == BY_REQUESTS && i < count; i++) {
        sum += values[i] * requests[i];
        all_requests += requests[i];
    }
    return how == BY_REQUESTS ? sum / all_requests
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

/* As in a spreadsheet, a run that lacks a figure is left out of that one. */
static struct pooled *pool(struct record **repeats, size_t count, enum pooling how) {
    struct pooled *pooled = mem_zeroed(1, sizeof *pooled);
    const struct run *first = repeats[0]->run;
    struct run *run = run_new_finished();
    *pooled = (struct pooled){{.run = run, .was = repeats[0]->was}, repeats, count};
    run->identity.grade = GRADE_TABULATED;
    evidence_add_all(&run->evidence, &first->evidence);
    double *lows = mem_resize(NULL, 3 * count, sizeof(double));
    double *highs = lows + count;
    double *requests = highs + count;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        run_set(run, column, column_has(column, IN_POINT) ? run_number(first, column) : NAN);
    }
    for (size_t axis = 0; axis < FIGURE_AXES; axis++) {
        size_t known = 0;
        for (size_t i = 0, end = can_pool(axis, how) ? count : 0; i < end; i++) {
            struct figure figure;
            if (figure_on_axis(repeats[i]->run, axis, &figure)) {
                lows[known] = figure.low;
                highs[known] = figure.high;
                requests[known++] = run_number(repeats[i]->run, RUN_COMPLETED);
            }
        }
        if (known) {
            figures_add(&run->figures, figure_axis_name(axis),
                        pool_values(lows, requests, known, how),
                        pool_values(highs, requests, known, how));
        }
    }
    free(lows);
    return pooled;
}

static void judge(void *unused, struct record *row, struct record *record) {
    (void)unused;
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
    }
}

/* A file has many subsets, so more digits must agree. Runs that all timed out have only the few
 * digits of the time limit. A subset's records may be summaries themselves. */
static void judge_subset(void *unused, struct record *row, struct record *record) {
    (void)unused;
    const struct pooled *pooled = (struct pooled *)record;
    bool all_failed = true;
    for (size_t i = 0; all_failed && i < pooled->count; i++) {
        all_failed = run_text(pooled->repeats[i]->run, RUN_ERROR) != NULL;
    }
    struct agreement agreement = agreement_of(row->run, record->run);
    bool agrees = agreement.identical || agreement.digits >= SURE_DIGITS ||
                  (all_failed && agreement.figures && !run_text(row->run, RUN_ERROR));
    if (agrees && !labels_forbid(row, record, agreement)) {
        row->group->state = GROUP_SUMMARY;
    }
}

/* Frees the pools. */
static void seek(struct record_list rows, struct record_list pools, overlap_found *found) {
    overlaps_find(rows, pools, found, NULL);
    for (size_t i = 0; i < pools.count; i++) {
        run_free(pools.items[i]->run);
        free(pools.items[i]);
    }
    free(pools.items);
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

static struct record_list current_rows(const struct groups *groups) {
    struct record_list rows = {0};
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i].state == GROUP_CURRENT && is_row(groups->items[i].members[0])) {
            *LIST_PUSH(&rows) = groups->items[i].members[0];
        }
    }
    return rows;
}

static bool has_figures(const struct record *record) {
    return record->held && run_number(record->run, RUN_COMPLETED) != 0;
}

static void seek_in_subsets(struct record_list rows, struct record_list *subsets, size_t count) {
    struct record_list pools = {0};
    for (size_t i = 0; i < count; i++) {
        for (enum pooling how = BY_MEAN; how <= BY_REQUESTS; how++) {
            *LIST_PUSH(&pools) = &pool(subsets[i].items, subsets[i].count, how)->record;
        }
    }
    seek(rows, pools, judge_subset);
}

static void mark_by_subsets(const struct groups *groups) {
    struct record_list rows = current_rows(groups);
    struct record_list records = {0};
    for (size_t i = 0; i < groups->count; i++) {
        for (size_t j = 0; j < groups->items[i].count; j++) {
            if (has_figures(groups->items[i].members[j])) {
                *LIST_PUSH(&records) = groups->items[i].members[j];
            }
        }
    }
    subsets_find(rows, records, seek_in_subsets);
    free(records.items);
    free(rows.items);
}

static void mark_by_points_and_files(const struct groups *groups) {
    struct record_list rows = current_rows(groups);
    struct record_list runs = {0};
    struct record_list lists = {0}; /* of requests */
    struct record_list pools = {0};
    for (const struct group *group = groups->items; group < groups->items + groups->count;
         group++) {
        if (has_figures(group->members[0])) {
            *LIST_PUSH(&runs) = group->members[0];
        }
        for (size_t i = 0; i < group->count && group->members[i]->held; i++) {
            if (run_is_graded(group->members[i]->run, GRADE_LISTED)) {
                *LIST_PUSH(&lists) = group->members[i];
            }
        }
    }
    add_pools(&pools, runs, by_point, BY_MEAN);
    add_pools(&pools, runs, by_point, BY_MEDIAN);
    add_pools(&pools, lists, by_file, BY_REQUESTS);
    seek(rows, pools, judge);
    free(lists.items);
    free(runs.items);
    free(rows.items);
}

void summaries_mark(struct groups *groups) {
    mark_by_subsets(groups);
    mark_by_points_and_files(groups);
}
