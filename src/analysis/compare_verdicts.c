#include "analysis/compare_verdicts.h"

#include "analysis/compare_evidence.h"
#include "base/mem.h"

#include <math.h>

#define SIGNIFICANCE 0.05
/* The requests of one run share its luck, so they can't vouch for a change smaller than this. */
#define LEAST_SINGLE_CHANGE_PCT 5.0

#define LABELS "profile,sweep,config,model,dataset,isl,osl,x_name,x"
#define FIGURES "metric,base,candidate,change_pct,p_value,verdict,base_n,candidate_n,findings"

static const struct column_info *metric_at(const struct verdicts *verdicts, size_t place) {
    return verdicts->request->metrics->list.items[place];
}

static double change_pct(const struct pair *pair) {
    return pair->medians[1] == pair->medians[0] ? 0
                                                : 100 * (pair->medians[1] / pair->medians[0] - 1);
}

static bool is_single(const struct pair *pair) {
    return pair->counts[0] < 2 || pair->counts[1] < 2;
}

void verdicts_add(struct verdicts *verdicts, struct pair pair, const struct sample samples[2],
                  const struct rows requests[2]) {
    const struct column_info *metric = metric_at(verdicts, pair.metric);
    for (size_t side = 0; side < 2; side++) {
        pair.medians[side] = samples[side].median;
        pair.counts[side] = samples[side].count;
    }
    struct family_test test = {
        pair.metric,
        welch_difference(samples[0].values, samples[0].count, samples[1].values, samples[1].count),
        .is_loss = (pair.medians[1] < pair.medians[0]) == (metric->better == HIGHER)};
    test.p_value = welch_p_value(test.difference);
    if (is_single(&pair)) {
        test.p_value = evidence_of_requests(metric->name, &requests[0], &requests[1]);
        pair.within_spread =
            evidence_of_spreads(pair.medians[1] / pair.medians[0],
                                side_median(pair.base, "own_spread"),
                                side_median(pair.base->match, "own_spread")) >= SIGNIFICANCE;
    }
    verdicts->compared[pair.metric]++;
    *LIST_PUSH(&verdicts->pairs) = pair;
    *LIST_PUSH(&verdicts->tests) = test;
}

/* The base's label. People are shown both, where the sides differ. */
static void add_label(struct verdicts *verdicts, const struct side_point *base, const char *name) {
    const char *before = rows_text(base->repeats, base->items[0], name);
    const char *after = rows_text(base->match->repeats, base->match->items[0], name);
    if (!verdicts->request->for_people || text_equal(before, after)) {
        rows_add_copy(&verdicts->result->rows, rows_cell(base->repeats, base->items[0], name));
        return;
    }
    char *both = text_format("%s → %s", before ? before : "none", after ? after : "none");
    rows_add_text(&verdicts->result->rows, both);
    free(both);
}

/* For a side with one run: whether the requests or the sheer size show a change. */
static bool shows_without_repeats(struct verdicts *verdicts, const struct pair *pair,
                                  const struct family_test *test) {
    bool by_requests = test->holds && fabs(change_pct(pair)) >= LEAST_SINGLE_CHANGE_PCT;
    bool by_size = isnan(test->p_value) && !pair->within_spread && change_pct(pair) != 0 &&
                   evidence_is_beyond_noise(metric_at(verdicts, test->kind)->name, pair->medians[0],
                                            pair->medians[1]);
    verdicts->by_requests += by_requests;
    verdicts->by_size += by_size;
    verdicts->untested += !by_requests && !by_size;
    return by_requests || by_size;
}

static void add_row(struct verdicts *verdicts, const struct pair *pair,
                    const struct family_test *test, const char *verdict) {
    struct rows *rows = &verdicts->result->rows;
    for (size_t i = 0; !text_equal(rows->names.items[i], "metric"); i++) {
        add_label(verdicts, pair->base, rows->names.items[i]);
    }
    rows_add_text(rows, metric_at(verdicts, test->kind)->name);
    rows_add_real(rows, pair->medians[0]);
    rows_add_real(rows, pair->medians[1]);
    rows_add_real(rows, change_pct(pair));
    rows_add_real(rows, test->p_value);
    rows_add_text(rows, verdict);
    rows_add_integer(rows, (int64_t)pair->counts[0]);
    rows_add_integer(rows, (int64_t)pair->counts[1]);
    rows_add_text(rows, pair->findings);
    if (!verdicts->request->for_people) {
        add_label(verdicts, pair->base, "depth");
    }
}

static void judge(struct verdicts *verdicts, const struct pair *pair,
                  const struct family_test *test) {
    const struct column_info *metric = metric_at(verdicts, test->kind);
    double loss = metric->better == HIGHER ? -change_pct(pair) : change_pct(pair);
    bool shows = is_single(pair) ? shows_without_repeats(verdicts, pair, test) : test->holds;
    bool is_noise = is_single(pair) ? pair->within_spread : !test->holds && !isnan(test->p_value);
    verdicts->blind += pair->is_blind;
    add_row(verdicts, pair, test,
            !shows || pair->is_blind || fabs(loss) < LEAST_CHANGE_PCT ? "unsure"
            : loss > 0                                                ? "worse"
                                                                      : "better");
    if (pair->medians[0] > 0 && pair->medians[1] > 0) {
        verdicts->log_sums[test->kind] += log(pair->medians[1] / pair->medians[0]);
        verdicts->log_counts[test->kind]++;
    } else {
        verdicts->zero_counts[test->kind]++;
    }
    verdicts->unsure_and_large += is_noise && fabs(loss) > 5;
    if (loss > verdicts->request->fail_over_pct && !is_noise) {
        char *name = side_describe(pair->base);
        strings_adopt(&verdicts->result->regressions,
                      text_format("%s is %.1f%% worse at %s", metric->name, loss, name));
        free(name);
    }
}

static void add_means(struct verdicts *verdicts) {
    for (size_t i = 0; i < verdicts->request->metrics->list.count; i++) {
        size_t count = verdicts->log_counts[i];
        if (count) {
            struct text line = {0};
            text_addf(&line, "%s %+.1f%% over %zu point%s", metric_at(verdicts, i)->name,
                      100 * expm1(verdicts->log_sums[i] / (double)count), count,
                      count == 1 ? "" : "s");
            if (verdicts->zero_counts[i]) {
                text_addf(&line, ", leaving out %zu where a side is 0", verdicts->zero_counts[i]);
            }
            strings_adopt(&verdicts->result->means, text_take(&line));
        }
    }
}

static void add_notes(struct verdicts *verdicts) {
    const struct {
        size_t count;
        const char *note;
    } notes[] = {
        {verdicts->blind,
         "a prefix cache may have served the prompts of one side, so TTFT, e2e and throughput have no verdict there"},
        {verdicts->by_size,
         "with one run a side, a verdict without a p-value is a change far beyond ordinary noise"},
        {verdicts->by_requests,
         "with one run a side, the p-values come from its requests, and leave out the noise between runs"},
        {verdicts->untested,
         "with one repeat a small change can't be told from noise; more repeats are needed, 3 or more a side"},
        {verdicts->unsure_and_large,
         "some changes of over 5% lie within the noise; more repeats are needed to tell"}};
    for (size_t i = 0; i < COUNT(notes); i++) {
        if (notes[i].count) {
            strings_add(&verdicts->result->notes, notes[i].note);
        }
    }
}

void verdicts_conclude(struct verdicts *verdicts) {
    verdicts->result->rows.names = strings_split(
        verdicts->request->for_people ? LABELS ",depth," FIGURES : LABELS "," FIGURES ",depth",
        ',');
    family_decide(&verdicts->tests, verdicts->request->metrics->list.count, SIGNIFICANCE);
    for (size_t i = 0; i < verdicts->pairs.count; i++) {
        judge(verdicts, &verdicts->pairs.items[i], &verdicts->tests.items[i]);
        free(verdicts->pairs.items[i].findings);
    }
    free(verdicts->pairs.items);
    free(verdicts->tests.items);
    add_means(verdicts);
    add_notes(verdicts);
}
