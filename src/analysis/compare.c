#include "analysis/compare.h"

#include "analysis/compare_evidence.h"
#include "base/mem.h"
#include "model/spell.h"
#include "stats/family.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE 0.05
#define UNLIKE_LENGTHS 0.1
#define LEAST_CHANGE_PCT 1.0
/* The requests of one run share its luck, so they can't vouch for a change smaller than this. */
#define LEAST_SINGLE_CHANGE_PCT 5.0

static const char *const copied[] = {"profile", "sweep", "config", "model", "dataset",
                                     "isl",     "osl",   "x_name", "x"};
static const char computed[] =
    "metric,base,candidate,change_pct,p_value,verdict,base_n,candidate_n,findings";

/* One metric at one matched point: a row of the result. */
struct pair {
    const struct side_point *base;
    double medians[2];
    size_t counts[2];
    char *findings;
    bool is_blind;      /* a cache may have served a side's prompts */
    bool within_spread; /* of single runs, by what the tool says of its own repetitions */
};

struct work {
    const struct compare_request *request;
    struct comparison *result;
    struct rows repeats;
    struct rows checks; /* sorted by run */
    struct store *store;
    struct rows requests[2]; /* of the point at hand, where a side has only one run */
    struct column_list metrics;
    struct {
        struct pair *items;
        size_t count;
        size_t capacity;
    } pairs;
    struct family tests; /* one for each pair, whose kind is its place in `metrics` */
    size_t
        lacking[MOST_COLUMNS]; /* points at which the base has the metric, and the candidate not */
    double log_sums[MOST_COLUMNS];
    size_t log_counts[MOST_COLUMNS];
    size_t zero_counts[MOST_COLUMNS]; /* points that a geometric mean has to leave out */
    bool cache_in_doubt; /* at the point at hand, a cache may have served a side's prompts */
    size_t blind;        /* rows without a verdict for that reason */
    size_t untested;
    size_t by_requests;
    size_t by_size;
    size_t unsure_and_large;
};

struct sample {
    double *values;
    size_t count;
    double median;
};

static struct sample sample_of(const struct work *work, const struct side_point *point,
                               const char *name) {
    struct sample sample = {mem_zeroed(point->count, sizeof(double)), 0, NAN};
    for (size_t i = 0; i < point->count; i++) {
        double value = rows_number(&work->repeats, point->items[i], name);
        if (!isnan(value)) {
            sample.values[sample.count++] = value;
        }
    }
    sample.median = stats_quantile(sample.values, sample.count, 0.5);
    return sample;
}

static double median_of(const struct work *work, const struct side_point *point, const char *name) {
    struct sample sample = sample_of(work, point, name);
    free(sample.values);
    return sample.median;
}

/* "load/default c=8". The caller frees it. */
static char *describe(const struct work *work, const struct side_point *point) {
    struct text name = {0};
    for (size_t i = 0; i < 3; i++) {
        const char *label = rows_text(&work->repeats, point->items[0], copied[i]);
        if (label) {
            text_join(&name, "/", label);
        }
    }
    text_add_char(&name, ' ');
    spell_load(&name, &work->repeats, point->items[0], "x");
    double depth = rows_number(&work->repeats, point->items[0], "depth");
    if (depth > 0) {
        text_addf(&name, " depth %.0f", depth);
    }
    return text_take(&name);
}

static void add_findings(struct work *work, const struct side_point *point, const char *side,
                         struct text *findings) {
    struct strings codes = {0};
    for (size_t i = 0; i < point->count; i++) {
        double run_id = rows_number(&work->repeats, point->items[i], "run_id");
        for (size_t row = rows_search(&work->checks, "run_id", run_id);
             rows_number(&work->checks, row, "run_id") == run_id; row++) {
            const char *code = rows_text(&work->checks, row, "code");
            work->cache_in_doubt |=
                text_in(code, "cache_unknown warm_cache server_cache reused_prompts");
            if (!strings_contain(&codes, code)) {
                text_addf(findings, "%s%s %s", codes.count || !findings->length ? "" : "; ",
                          codes.count ? "" : side, code);
                strings_add(&codes, code);
            }
        }
    }
    strings_free(&codes);
}

static void check_lengths(struct work *work, const struct side_point *base, struct text *findings) {
    static const char *const lengths[][2] = {{"mean_input_tokens", "input"},
                                             {"mean_output_tokens", "output"}};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        double before = median_of(work, base, lengths[i][0]);
        double after = median_of(work, base->match, lengths[i][0]);
        if (fabs(after - before) > UNLIKE_LENGTHS * fmax(before, after)) {
            char *name = describe(work, base);
            strings_adopt(
                &work->result->notes,
                text_format(
                    "warning: at %s the measured %s lengths differ, %.0f against %.0f tokens, so the workloads do too",
                    name, lengths[i][1], before, after));
            text_addf(findings, "%s%s lengths differ", findings->length ? "; " : "", lengths[i][1]);
            free(name);
        }
    }
}

/* The base's label. People are shown both, where the sides differ. */
static void add_label(struct work *work, const struct side_point *base, const char *name) {
    const char *before = rows_text(&work->repeats, base->items[0], name);
    const char *after = rows_text(&work->repeats, base->match->items[0], name);
    if (!work->request->for_people || text_equal(before, after)) {
        rows_add_copy(&work->result->rows, rows_cell(&work->repeats, base->items[0], name));
        return;
    }
    char *both = text_format("%s → %s", before ? before : "none", after ? after : "none");
    rows_add_text(&work->result->rows, both);
    free(both);
}

/* Notes each difference between the tools once. */
static void check_tools(struct work *work, const struct side_point *base, const char *metric) {
    const char *before = rows_text(&work->repeats, base->items[0], "tool");
    const char *after = rows_text(&work->repeats, base->match->items[0], "tool");
    const char *difference = evidence_of_tools(metric, before, after);
    char *note = difference ? text_format("warning: %s and %s measure differently: %s", before,
                                          after, difference)
                            : NULL;
    if (note && !strings_contain(&work->result->notes, note)) {
        strings_add(&work->result->notes, note);
    }
    free(note);
}

static double change_pct(const struct pair *pair) {
    return pair->medians[1] == pair->medians[0] ? 0
                                                : 100 * (pair->medians[1] / pair->medians[0] - 1);
}

static bool is_single(const struct pair *pair) {
    return pair->counts[0] < 2 || pair->counts[1] < 2;
}

static void add_pair(struct work *work, const struct side_point *base, size_t index,
                     struct sample before, struct sample after, const char *findings) {
    const struct column_info *metric = work->metrics.items[index];
    struct pair pair = {base,
                        {before.median, after.median},
                        {before.count, after.count},
                        findings ? mem_strdup(findings) : NULL,
                        .is_blind = work->cache_in_doubt && !strstr(metric->name, "tpot") &&
                                    !strstr(metric->name, "itl") &&
                                    !strstr(metric->name, "intvty") &&
                                    column_named(metric->name) == metric};
    struct family_test test = {
        index, welch_difference(before.values, before.count, after.values, after.count),
        .is_loss = (after.median < before.median) == (metric->better == HIGHER)};
    test.p_value = welch_p_value(test.difference);
    if (is_single(&pair)) {
        test.p_value = evidence_of_requests(metric->name, &work->requests[0], &work->requests[1]);
        pair.within_spread =
            evidence_of_spreads(after.median / before.median, median_of(work, base, "own_spread"),
                                median_of(work, base->match, "own_spread")) >= SIGNIFICANCE;
    }
    check_tools(work, base, metric->name);
    *LIST_PUSH(&work->pairs) = pair;
    *LIST_PUSH(&work->tests) = test;
}

/* For a side with one run: whether the requests or the sheer size show a change. */
static bool shows_without_repeats(struct work *work, const struct pair *pair,
                                  const struct family_test *test) {
    bool by_requests = test->holds && fabs(change_pct(pair)) >= LEAST_SINGLE_CHANGE_PCT;
    bool by_size = isnan(test->p_value) && !pair->within_spread && change_pct(pair) != 0 &&
                   evidence_is_beyond_noise(work->metrics.items[test->kind]->name, pair->medians[0],
                                            pair->medians[1]);
    work->by_requests += by_requests;
    work->by_size += by_size;
    work->untested += !by_requests && !by_size;
    return by_requests || by_size;
}

static void add_row(struct work *work, const struct pair *pair, const struct family_test *test,
                    const char *verdict) {
    struct rows *rows = &work->result->rows;
    for (size_t i = 0; i < COUNT(copied); i++) {
        add_label(work, pair->base, copied[i]);
    }
    if (work->request->for_people) {
        add_label(work, pair->base, "depth");
    }
    rows_add_text(rows, work->metrics.items[test->kind]->name);
    rows_add_real(rows, pair->medians[0]);
    rows_add_real(rows, pair->medians[1]);
    rows_add_real(rows, change_pct(pair));
    rows_add_real(rows, test->p_value);
    rows_add_text(rows, verdict);
    rows_add_integer(rows, (int64_t)pair->counts[0]);
    rows_add_integer(rows, (int64_t)pair->counts[1]);
    rows_add_text(rows, pair->findings);
    if (!work->request->for_people) {
        add_label(work, pair->base, "depth");
    }
}

static void judge(struct work *work, const struct pair *pair, const struct family_test *test) {
    const struct column_info *metric = work->metrics.items[test->kind];
    double loss = metric->better == HIGHER ? -change_pct(pair) : change_pct(pair);
    bool shows = is_single(pair) ? shows_without_repeats(work, pair, test) : test->holds;
    bool is_noise = is_single(pair) ? pair->within_spread : !test->holds && !isnan(test->p_value);
    work->blind += pair->is_blind;
    add_row(work, pair, test,
            !shows || pair->is_blind || fabs(loss) < LEAST_CHANGE_PCT ? "unsure"
            : loss > 0                                                ? "worse"
                                                                      : "better");
    if (pair->medians[0] > 0 && pair->medians[1] > 0) {
        work->log_sums[test->kind] += log(pair->medians[1] / pair->medians[0]);
        work->log_counts[test->kind]++;
    } else {
        work->zero_counts[test->kind]++;
    }
    work->unsure_and_large += is_noise && fabs(loss) > 5;
    if (loss > work->request->fail_over_pct && !is_noise) {
        char *name = describe(work, pair->base);
        strings_adopt(&work->result->regressions,
                      text_format("%s is %.1f%% worse at %s", metric->name, loss, name));
        free(name);
    }
}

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
    } else if (is_named && work->pairs.count && !work->log_counts[index] &&
               !work->zero_counts[index]) {
        strings_adopt(lines, text_format("the base has no %s to compare with", name));
    }
}

static bool is_wanted(const struct work *work, const struct side_point *base,
                      const struct column_info *metric) {
    if (!work->request->metrics->usual) {
        return true;
    }
    if (text_equal(metric->name, "tput_per_gpu")) { /* it tells more than throughput only then */
        return fabs(median_of(work, base, "gpus") - median_of(work, base->match, "gpus")) > 0;
    }
    bool is_wanted = metric->role & USUAL;
    for (size_t i = 0; is_wanted && i < work->metrics.count; i++) {
        const char *other = work->metrics.items[i]->name;
        is_wanted = !metric->stands_in_for || !text_in(other, metric->stands_in_for) ||
                    isnan(median_of(work, base, other) + median_of(work, base->match, other));
    }
    return is_wanted;
}

/* Of the requests that the point's runs sent, the percentage that failed; NaN if none is counted.
 */
static double failed_pct(const struct work *work, const struct side_point *point) {
    double failed = 0;
    double completed = 0;
    double shares = NAN; /* the sum of those that files give in place of counts */
    for (size_t i = 0; i < point->count; i++) {
        double share = rows_number(&work->repeats, point->items[i], "failed_share");
        shares = isnan(share) ? shares : fmax(shares, 0) + share;
        failed += fmax(rows_number(&work->repeats, point->items[i], "failed"), 0);
        completed += fmax(rows_number(&work->repeats, point->items[i], "completed"), 0);
    }
    return 100 * fmax(failed / (failed + completed), shares / (double)point->count);
}

/* A candidate that answers fewer requests, or has no numbers at all, must not pass for one that is
 * no slower. */
static void check_failures(struct work *work, const struct side_point *base) {
    double limit = work->request->fail_over_pct;
    double before = fmax(failed_pct(work, base), 0);
    double after = failed_pct(work, base->match);
    char *name = describe(work, base->match);
    if (median_of(work, base->match, "worked") == 0 && median_of(work, base, "worked") > 0) {
        strings_adopt(isnan(limit) ? &work->result->notes : &work->result->regressions,
                      text_format("most or all runs failed at %s", name));
    } else if (after - before > fmin(limit, LEAST_CHANGE_PCT)) {
        strings_adopt(
            after - before > limit ? &work->result->regressions : &work->result->notes,
            text_format("failed requests rose from %.1f%% to %.1f%% at %s", before, after, name));
    }
    free(name);
}

/* Pools the requests of the runs that worked; none, unless all of those have them. A failure shows
 * in the store. */
static void read_requests(struct work *work, const struct side_point *point,
                          struct rows *requests) {
    for (size_t i = 0; i < point->count; i++) {
        if (rows_number(&work->repeats, point->items[i], "worked") == 0) {
            continue;
        }
        if (rows_number(&work->repeats, point->items[i], "has_requests") == 0) {
            rows_clear(requests);
            return;
        }
        struct view_request request = {.name = "compared_requests",
                                       .embedded = true,
                                       .whole = true,
                                       .parameter =
                                           rows_number(&work->repeats, point->items[i], "run_id")};
        (void)store_read(work->store, &request, requests, &(struct error){0});
    }
}

static void compare_point(struct work *work, const struct side_point *base) {
    struct text findings = {0};
    work->cache_in_doubt = false;
    add_findings(work, base, "base:", &findings);
    add_findings(work, base->match, "candidate:", &findings);
    check_lengths(work, base, &findings);
    if (base->count < 2 || base->match->count < 2) {
        read_requests(work, base, &work->requests[0]);
        read_requests(work, base->match, &work->requests[1]);
    }
    for (size_t i = 0; i < work->metrics.count; i++) {
        struct sample before = sample_of(work, base, work->metrics.items[i]->name);
        struct sample after = sample_of(work, base->match, work->metrics.items[i]->name);
        bool counts = before.count && is_wanted(work, base, work->metrics.items[i]);
        /* Goodput takes request data, and follows from the other metrics. */
        work->lacking[i] += counts && !after.count && median_of(work, base->match, "worked") > 0 &&
                            !(work->request->metrics->usual &&
                              text_equal(work->metrics.items[i]->name, "goodput_rps"));
        if (counts && after.count) {
            add_pair(work, base, i, before, after, findings.data);
            if (work->request->for_people) {
                text_free(&findings);
            }
        }
        free(before.values);
        free(after.values);
    }
    text_free(&findings);
    rows_free(&work->requests[0]);
    rows_free(&work->requests[1]);
    check_failures(work, base);
}

/* Returns how many they are. */
static size_t note_unmatched(struct work *work, const struct side *side, struct strings *lines) {
    size_t count = 0;
    for (size_t i = 0; i < side->points.count; i++) {
        const struct side_point *point = &side->points.items[i];
        if (!point->match) {
            char *name = describe(work, point);
            strings_adopt(lines,
                          text_format(point->ambiguous ? "%s has several matches; name more labels"
                                                       : "%s has no match on the other side",
                                      name));
            free(name);
            count++;
        }
    }
    return count;
}

static void conclude(struct work *work) {
    family_decide(&work->tests, work->metrics.count, SIGNIFICANCE);
    for (size_t i = 0; i < work->pairs.count; i++) {
        judge(work, &work->pairs.items[i], &work->tests.items[i]);
        free(work->pairs.items[i].findings);
    }
    for (size_t i = 0; i < work->metrics.count; i++) {
        check_lacking(work, i);
        size_t count = work->log_counts[i];
        if (count) {
            struct text line = {0};
            text_addf(&line, "%s %+.1f%% over %zu point%s", work->metrics.items[i]->name,
                      100 * expm1(work->log_sums[i] / (double)count), count, count == 1 ? "" : "s");
            if (work->zero_counts[i]) {
                text_addf(&line, ", leaving out %zu where a side is 0", work->zero_counts[i]);
            }
            strings_adopt(&work->result->means, text_take(&line));
        }
    }
    const struct {
        size_t count;
        const char *note;
    } notes[] = {
        {work->blind,
         "a prefix cache may have served the prompts of one side, so TTFT, e2e and throughput have no verdict there"},
        {work->by_size,
         "with one run a side, a verdict without a p-value is a change far beyond ordinary noise"},
        {work->by_requests,
         "with one run a side, the p-values come from its requests, and leave out the noise between runs"},
        {work->untested,
         "with one repeat a small change can't be told from noise; more repeats are needed, 3 or more a side"},
        {work->unsure_and_large,
         "some changes of over 5% lie within the noise; more repeats are needed to tell"}};
    for (size_t i = 0; i < COUNT(notes); i++) {
        if (notes[i].count) {
            strings_add(&work->result->notes, notes[i].note);
        }
    }
}

static bool share_runs(const struct side *base, const struct side *candidate, size_t rows) {
    bool *taken = mem_zeroed(rows, sizeof(bool));
    bool shared = false;
    for (const struct side *side = base; side; side = side == base ? candidate : NULL) {
        for (size_t i = 0; i < side->points.count; i++) {
            for (size_t j = 0; j < side->points.items[i].count; j++) {
                shared = shared || taken[side->points.items[i].items[j]];
                taken[side->points.items[i].items[j]] = true;
            }
        }
    }
    free(taken);
    return shared;
}

bool compare_check(const struct compare_request *request, struct error *error) {
    return side_check_syntax(request->base, error) && side_check_syntax(request->candidate, error);
}

static bool compare_points(struct work *work, struct side *base, struct side *candidate,
                           struct error *error) {
    struct comparison *result = work->result;
    char *rest = text_format(work->request->for_people ? "depth,%s" : "%s,depth", computed);
    struct strings names = strings_split(rest, ',');
    free(rest);
    for (size_t i = 0; i < COUNT(copied) + names.count; i++) {
        strings_add(&result->rows.names,
                    i < COUNT(copied) ? copied[i] : names.items[i - COUNT(copied)]);
    }
    strings_free(&names);
    sides_match(base, candidate, &work->repeats);
    bool required = work->request->require_all;
    if (note_unmatched(work, base, required ? &result->regressions : &result->notes) && !required &&
        !isnan(work->request->fail_over_pct)) {
        strings_add(
            &result->notes,
            "the gate passes over points that the candidate lacks, unless you add --require-all");
    }
    note_unmatched(work, candidate, &result->notes);
    for (size_t i = 0; i < base->points.count; i++) {
        if (base->points.items[i].match) {
            compare_point(work, &base->points.items[i]);
        }
    }
    conclude(work);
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
    struct work work = {request, result, .store = store, .metrics = request->metrics->list};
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
        (!share_runs(&base, &candidate, rows_count(&work.repeats)) ||
         FAIL(error, "some runs are on both sides; name labels that tell them apart")) &&
        (request->settings_only || compare_points(&work, &base, &candidate, error)) &&
        compare_settings(&work, &base, &candidate, error);
    side_free(&base);
    side_free(&candidate);
    rows_free(&work.repeats);
    rows_free(&work.checks);
    free(work.pairs.items);
    free(work.tests.items);
    return ok;
}

void comparison_free(struct comparison *result) {
    rows_free(&result->rows);
    rows_free(&result->settings);
    strings_free(&result->means);
    strings_free(&result->notes);
    strings_free(&result->regressions);
}
