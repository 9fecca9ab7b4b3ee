#include "analysis/compare.h"

#include "analysis/compare_doubts.h"
#include "analysis/compare_evidence.h"
#include "analysis/compare_verdicts.h"
#include "base/mem.h"

#include <math.h>

struct work {
    const struct compare_request *request;
    struct comparison *result;
    struct store *store;
    struct rows repeats;
    struct rows checks; /* sorted by run */
    struct column_list metrics;
    struct verdicts verdicts;
    size_t
        lacking[MOST_COLUMNS]; /* points at which the base has the metric, and the candidate not */
};

/* A gate can't vouch for a metric that it never saw, and fails if it was told to watch that. */
static void check_lacking(struct work *work, size_t index) {
    const struct compare_request *request = work->request;
    bool is_named = !request->metrics->usual;
    size_t lacking = work->lacking[index];
    const char *name = work->metrics.items[index]->name;
    bool trips = request->require_all || (is_named && !isnan(request->fail_over_pct));
    struct strings *lines = trips ? &work->result->regressions : &work->result->notes;
    if (lacking && (trips || is_named || !isnan(request->fail_over_pct))) {
        strings_adopt(lines, text_format("the candidate lacks %s at %zu point%s", name, lacking,
                                         lacking == 1 ? "" : "s"));
    } else if (is_named && rows_count(&work->result->rows) && !work->verdicts.compared[index]) {
        strings_adopt(lines, text_format("the base has no %s to compare with", name));
    }
}

static bool is_wanted(const struct work *work, const struct side_point *base,
                      const struct column_info *metric) {
    if (!work->request->metrics->usual) {
        return true;
    }
    if (text_equal(metric->name, "tput_per_gpu")) { /* it tells more than throughput only then */
        return fabs(side_median(base, "gpus") - side_median(base->match, "gpus")) > 0;
    }
    bool is_wanted = metric->role & USUAL;
    for (size_t i = 0; is_wanted && i < work->metrics.count; i++) {
        const char *other = work->metrics.items[i]->name;
        is_wanted = !metric->stands_in_for || !text_in(other, metric->stands_in_for) ||
                    isnan(side_median(base, other) + side_median(base->match, other));
    }
    return is_wanted;
}

/* Pools the requests of the runs that worked; none, unless all of those have them. A failure shows
 * in the store. */
static void read_requests(struct store *store, const struct side_point *point,
                          struct rows *requests) {
    for (size_t i = 0; i < point->count; i++) {
        if (rows_number(point->repeats, point->items[i], "worked") == 0) {
            continue;
        }
        if (rows_number(point->repeats, point->items[i], "has_requests") == 0) {
            rows_clear(requests);
            return;
        }
        struct view_request request = {.name = "compared_requests",
                                       .embedded = true,
                                       .whole = true,
                                       .parameter =
                                           rows_number(point->repeats, point->items[i], "run_id")};
        (void)store_read(store, &request, requests, &(struct error){0});
    }
}

/* A cache spares work on the prompt, and none on the tokens after the first. */
static bool shows_cache(const struct column_info *metric) {
    return column_named(metric->name) == metric && !strstr(metric->name, "tpot") &&
           !strstr(metric->name, "itl") && !strstr(metric->name, "intvty");
}

static void compare_point(struct work *work, const struct side_point *base) {
    struct text findings = {0};
    struct rows requests[2] = {0};
    bool is_cached = doubts_of_point(work->result, base, &work->checks, &findings);
    if (base->count < 2 || base->match->count < 2) {
        read_requests(work->store, base, &requests[0]);
        read_requests(work->store, base->match, &requests[1]);
    }
    for (size_t i = 0; i < work->metrics.count; i++) {
        const struct column_info *metric = work->metrics.items[i];
        struct sample samples[2] = {side_sample(base, metric->name),
                                    side_sample(base->match, metric->name)};
        bool counts = samples[0].count && is_wanted(work, base, metric);
        /* Goodput takes request data, and follows from the other metrics. */
        work->lacking[i] +=
            counts && !samples[1].count && side_median(base->match, "worked") > 0 &&
            !(work->request->metrics->usual && text_equal(metric->name, "goodput_rps"));
        if (counts && samples[1].count) {
            struct pair pair = {base, i, findings.data ? mem_strdup(findings.data) : NULL,
                                .is_blind = is_cached && shows_cache(metric)};
            verdicts_add(&work->verdicts, pair, samples, requests);
            doubts_of_tools(work->result, base, metric->name);
            if (work->request->for_people) {
                text_free(&findings);
            }
        }
        free(samples[0].values);
        free(samples[1].values);
    }
    text_free(&findings);
    rows_free(&requests[0]);
    rows_free(&requests[1]);
    doubts_of_failures(work->result, base, work->request->fail_over_pct);
}

bool compare_check(const struct compare_request *request, struct error *error) {
    return side_check_syntax(request->base, error) && side_check_syntax(request->candidate, error);
}

static bool compare_points(struct work *work, struct side *base, struct side *candidate,
                           struct error *error) {
    struct comparison *result = work->result;
    sides_match(base, candidate, &work->repeats);
    bool required = work->request->require_all;
    if (doubts_of_unmatched(base, required ? &result->regressions : &result->notes) && !required &&
        !isnan(work->request->fail_over_pct)) {
        strings_add(
            &result->notes,
            "the gate passes over points that the candidate lacks, unless you add --require-all");
    }
    doubts_of_unmatched(candidate, &result->notes);
    for (size_t i = 0; i < base->points.count; i++) {
        if (base->points.items[i].match) {
            compare_point(work, &base->points.items[i]);
        }
    }
    verdicts_conclude(&work->verdicts);
    for (size_t i = 0; i < work->metrics.count; i++) {
        check_lacking(work, i);
    }
    return store_ok(work->store, error) &&
           (rows_count(&result->rows) || result->regressions.count ||
            FAIL(error, "the two sides have no measured point in common"));
}

static bool compare_settings(struct work *work, const struct side *base,
                             const struct side *candidate, struct error *error) {
    struct rows documents = {0};
    bool ok = store_read(
        work->store,
        &(struct view_request){.name = "benchdb_settings", .whole = true, .sort = "run_id"},
        &documents, error);
    const char *lacking =
        evidence_of_settings(&work->result->settings, &documents, &work->repeats, base, candidate);
    if (ok && work->request->settings_only && !rows_count(&work->result->settings)) {
        strings_adopt(
            &work->result->notes,
            lacking
                ? text_format(
                      "no server settings are stored for %s; they come from a server.log beside the results, or SGLang's server_info",
                      lacking)
                : mem_strdup("the servers' settings are the same"));
    }
    rows_free(&documents);
    return ok;
}

bool compare_run(struct store *store, const struct compare_request *request,
                 struct comparison *result, struct error *error) {
    struct work work = {request, result, .store = store, .metrics = request->metrics->list,
                        .verdicts = {.request = request, .result = result}};
    struct side base = {.text = request->base};
    struct side candidate = {.text = request->candidate};
    bool ok =
        store_read(store,
                   &(struct view_request){.name = "compared_runs",
                                          .embedded = true,
                                          .for_people = request->for_people},
                   &work.repeats, error) &&
        store_read(
            store,
            &(struct view_request){.name = "checks", .columns = "run_id,code", .sort = "run_id"},
            &work.checks, error) &&
        side_select(&base, &work.repeats, error) && side_select(&candidate, &work.repeats, error) &&
        (!sides_share_runs(&base, &candidate, rows_count(&work.repeats)) ||
         FAIL(error, "some runs are on both sides; name labels that tell them apart")) &&
        (request->settings_only || compare_points(&work, &base, &candidate, error)) &&
        compare_settings(&work, &base, &candidate, error);
    side_free(&base);
    side_free(&candidate);
    rows_free(&work.repeats);
    rows_free(&work.checks);
    return ok;
}

void comparison_free(struct comparison *result) {
    rows_free(&result->rows);
    rows_free(&result->settings);
    strings_free(&result->means);
    strings_free(&result->notes);
    strings_free(&result->regressions);
}
