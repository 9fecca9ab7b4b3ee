#include "analysis/compare.h"

#include "analysis/compare_sides.h"
#include "base/mem.h"
#include "base/suggest.h"
#include "report/text/display.h"
#include "stats/summary.h"
#include "stats/welch.h"

#include <math.h>
#include <string.h>

#define SIGNIFICANCE 0.05
#define UNLIKE_LENGTHS 0.1

/* Every pooled metric that has a better direction, the released ones in their released order. */
static void list_metrics(struct column_list *metrics) {
    struct column_list pooled;
    columns_select(
        "output_throughput total_throughput request_throughput tput_per_gpu "
        "output_tput_per_gpu input_tput_per_gpu output_tput_per_cluster_gpu goodput_rps "
        "median_intvty median_ttft_ms p99_ttft_ms mean_ttft_ms median_tpot_ms p99_tpot_ms "
        "mean_tpot_ms median_itl_ms p99_itl_ms median_e2e_ms p99_e2e_ms pooled",
        &pooled);
    metrics->count = 0;
    for (size_t i = 0; i < pooled.count; i++) {
        if (pooled.items[i]->better != NEITHER) {
            metrics->items[metrics->count++] = pooled.items[i];
        }
    }
}

static const char *const copied[] = {"profile", "sweep", "config", "model", "dataset",
                                     "isl",     "osl",   "x_name", "x"};
static const char computed[] =
    "metric,base,candidate,change_pct,p_value,verdict,base_n,candidate_n,findings";

struct work {
    const struct compare_request *request;
    struct comparison *result;
    struct rows repeats;
    struct rows checks; /* sorted by run */
    struct strings wanted;
    struct column_list metrics;
    double log_sums[MOST_COLUMNS];
    size_t log_counts[MOST_COLUMNS];
    size_t zero_counts[MOST_COLUMNS]; /* points that a geometric mean has to leave out */
    size_t untested;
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
    display_load(&name, &work->repeats, point->items[0], "x");
    return text_take(&name);
}

static void add_findings(const struct work *work, const struct side_point *point, const char *side,
                         struct text *findings) {
    struct strings codes = {0};
    for (size_t i = 0; i < point->count; i++) {
        double run_id = rows_number(&work->repeats, point->items[i], "run_id");
        for (size_t row = rows_search(&work->checks, "run_id", run_id);
             rows_number(&work->checks, row, "run_id") == run_id; row++) {
            const char *code = rows_text(&work->checks, row, "code");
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

static void judge(struct work *work, const struct side_point *base, size_t index,
                  struct sample before, struct sample after, const char *findings) {
    struct rows *rows = &work->result->rows;
    const struct column_info *metric = work->metrics.items[index];
    double change = after.median == before.median ? 0 : 100 * (after.median / before.median - 1);
    double p = welch_on_logarithms(before.values, before.count, after.values, after.count);
    double loss = metric->better == HIGHER ? -change : change;
    for (size_t i = 0; i < COUNT(copied); i++) {
        add_label(work, base, copied[i]);
    }
    rows_add_text(rows, metric->name);
    rows_add_real(rows, before.median);
    rows_add_real(rows, after.median);
    rows_add_real(rows, change);
    rows_add_real(rows, p);
    rows_add_text(rows, !(p < SIGNIFICANCE) || loss == 0 ? "unsure"
                        : loss > 0                       ? "worse"
                                                         : "better");
    rows_add_integer(rows, (int64_t)before.count);
    rows_add_integer(rows, (int64_t)after.count);
    rows_add_text(rows, findings);
    if (before.median > 0 && after.median > 0) {
        work->log_sums[index] += log(after.median / before.median);
        work->log_counts[index]++;
    } else {
        work->zero_counts[index]++;
    }
    work->untested += before.count < 2 || after.count < 2;
    work->unsure_and_large += p >= SIGNIFICANCE && fabs(change) > 5;
    if (loss > work->request->fail_over_pct && !(p >= SIGNIFICANCE)) {
        char *name = describe(work, base);
        strings_adopt(&work->result->regressions,
                      text_format("%s is %.1f%% worse at %s", metric->name, loss, name));
        free(name);
    }
}

static bool is_wanted(const struct work *work, const struct side_point *base,
                      const struct column_info *metric) {
    if (work->request->metrics) {
        return strings_contain(&work->wanted, metric->name);
    }
    if (text_equal(metric->name, "tput_per_gpu")) { /* it tells more than throughput only then */
        return fabs(median_of(work, base, "gpus") - median_of(work, base->match, "gpus")) > 0;
    }
    return metric->role & USUAL &&
           (!metric->stands_in_for || isnan(median_of(work, base, metric->stands_in_for) +
                                            median_of(work, base->match, metric->stands_in_for)));
}

static void compare_point(struct work *work, const struct side_point *base) {
    struct text findings = {0};
    add_findings(work, base, "base:", &findings);
    add_findings(work, base->match, "candidate:", &findings);
    check_lengths(work, base, &findings);
    for (size_t i = 0; i < work->metrics.count; i++) {
        struct sample before = sample_of(work, base, work->metrics.items[i]->name);
        struct sample after = sample_of(work, base->match, work->metrics.items[i]->name);
        if (before.count && after.count && is_wanted(work, base, work->metrics.items[i])) {
            judge(work, base, i, before, after, findings.data);
            if (work->request->for_people) {
                text_free(&findings);
            }
        }
        free(before.values);
        free(after.values);
    }
    text_free(&findings);
    /* A candidate that has no numbers at all must not pass for one that is no slower. */
    if (median_of(work, base->match, "worked") == 0 && median_of(work, base, "worked") > 0) {
        char *name = describe(work, base->match);
        strings_adopt(isnan(work->request->fail_over_pct) ? &work->result->notes
                                                          : &work->result->regressions,
                      text_format("most or all runs failed at %s", name));
        free(name);
    }
}

static void note_unmatched(struct work *work, const struct side *side) {
    for (size_t i = 0; i < side->points.count; i++) {
        const struct side_point *point = &side->points.items[i];
        if (!point->match) {
            char *name = describe(work, point);
            strings_adopt(&work->result->notes,
                          text_format(point->ambiguous ? "%s has several matches; name more labels"
                                                       : "%s has no match on the other side",
                                      name));
            free(name);
        }
    }
}

static void conclude(struct work *work) {
    for (size_t i = 0; i < work->metrics.count; i++) {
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
    if (work->untested) {
        strings_add(
            &work->result->notes,
            "with one repeat a change can't be told from noise; more repeats are needed, 3 or more a side");
    }
    if (work->unsure_and_large) {
        strings_add(
            &work->result->notes,
            "some changes of over 5% lie within the noise; more repeats are needed to tell");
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
    struct column_list metrics;
    list_metrics(&metrics);
    struct strings wanted =
        strings_split(request->metrics ? request->metrics : metrics.items[0]->name, ',');
    for (size_t i = 0; i < wanted.count; i++) {
        struct suggestion suggestion = {.typed = wanted.items[i]};
        for (size_t j = 0; j < metrics.count; j++) {
            suggest_offer(&suggestion, metrics.items[j]->name);
        }
        if (!text_equal(suggestion.best, wanted.items[i])) {
            error_set(error, 0, "no metric \"%s\"%s", wanted.items[i],
                      suggest_phrase(&suggestion, ""));
        }
    }
    strings_free(&wanted);
    return !error_is_set(error) && side_check_syntax(request->base, error) &&
           side_check_syntax(request->candidate, error);
}

bool compare_run(struct store *store, const struct compare_request *request,
                 struct comparison *result, struct error *error) {
    struct work work = {request, result,
                        .wanted = strings_split(request->metrics ? request->metrics : "", ',')};
    list_metrics(&work.metrics);
    struct side base = {.text = request->base};
    struct side candidate = {.text = request->candidate};
    bool ok =
        store_read(store, &(struct view_request){.name = "repeats"}, &work.repeats, error) &&
        store_read(
            store,
            &(struct view_request){.name = "checks", .columns = "run_id,code", .sort = "run_id"},
            &work.checks, error) &&
        side_select(&base, &work.repeats, error) && side_select(&candidate, &work.repeats, error) &&
        (!share_runs(&base, &candidate, rows_count(&work.repeats)) ||
         FAIL(error, "some runs are on both sides; name labels that tell them apart"));
    if (ok) {
        struct strings names = strings_split(computed, ',');
        for (size_t i = 0; i < COUNT(copied) + names.count; i++) {
            strings_add(&result->rows.names,
                        i < COUNT(copied) ? copied[i] : names.items[i - COUNT(copied)]);
        }
        strings_free(&names);
        sides_match(&base, &candidate, &work.repeats);
        note_unmatched(&work, &base);
        note_unmatched(&work, &candidate);
        for (size_t i = 0; i < base.points.count; i++) {
            if (base.points.items[i].match) {
                compare_point(&work, &base.points.items[i]);
            }
        }
        conclude(&work);
        ok = rows_count(&result->rows) || result->regressions.count ||
             FAIL(error, "the two sides have no measured point in common");
    }
    side_free(&base);
    side_free(&candidate);
    rows_free(&work.repeats);
    rows_free(&work.checks);
    strings_free(&work.wanted);
    return ok;
}

void comparison_free(struct comparison *result) {
    rows_free(&result->rows);
    strings_free(&result->means);
    strings_free(&result->notes);
    strings_free(&result->regressions);
}
