#include "analysis/sentences.h"

#include "analysis/findings.h"
#include "base/mem.h"

#include <math.h>

static bool has_doubted_loads(const struct contest *contest, size_t row) {
    return !contest_is_doubted(contest, row) &&
           contest_number(contest, row, "points_set_aside") > 0;
}

static bool lacks_figure(const struct contest *contest, size_t row) {
    return contest_meets(contest, row) && !contest_is_ranked(contest, row);
}

static size_t first_that(const struct contest *contest, row_test *test) {
    size_t row = contest->first;
    while (row < contest->end && !test(contest, row)) {
        row++;
    }
    return row;
}

/* The figures are those of the first that is named. */
static void tell_doubted(struct text *out, const struct contest *contest, row_test *test,
                         const char *before, const char *after) {
    if (contest_add_names(out, contest, test, before, after, after)) {
        finding_add_detail(out, contest_text(contest, first_that(contest, test), "doubt_detail"));
        text_add(out, ".");
    }
}

static void tell_unranked(struct text *out, const struct contest *contest) {
    size_t row = first_that(contest, lacks_figure);
    if (row < contest->end) {
        const char *lack = ranking_lack(contest->rows, row);
        char *before = text_format(
            " Not ranked for lack of %s%s: ",
            text_equal(lack, "GPU count") || text_equal(lack, "price") ? "a " : "", lack);
        contest_add_names(out, contest, lacks_figure, before, ".", ".");
        free(before);
    }
    tell_doubted(out, contest, contest_is_doubted,
                 " Not ranked, since a warning says that the runs can't be believed: ", "");
    tell_doubted(out, contest, has_doubted_loads, " A load of ",
                 " was set aside, since a warning says that it can't be believed");
}

void tell_slo(struct text *out, const struct contest *contest, enum telling how) {
    text_add(out, "the SLO");
    if (how == TELL_ALL) {
        text_add(out, " (");
        ranking_describe_slo(out, contest->ranking->slo);
        text_add(out, ")");
    }
}

static void tell_fastest_in_all(struct text *out, const struct contest *contest) {
    size_t row = contest_fastest_in_all(contest);
    if (row < contest->end) {
        double gpus = contest_number(contest, row, "gpus");
        text_addf(out, " That is one user's speed, divided by the GPUs. In total, %s is %s fastest",
                  contest_name(contest, row), row == contest->first ? "also the" : "the");
        ranking_add_number(out, ", with ", contest_score_in_all(contest, row), " tokens/s");
        ranking_add_number(out, " on ", gpus, gpus == 1 ? " GPU." : " GPUs.");
    }
}

/* How the rivals differ, or may, other than in speed. */
static void tell_unlikeness(struct text *out, const struct contest *contest) {
    const char *model = contest_text(contest, contest->first, "model");
    const char *workload = contest_text(contest, contest->first, "workload");
    size_t uncounted = contest_count(contest, contest_lacks_gpus);
    if (contest_is_amount(contest) && uncounted &&
        uncounted < contest_count(contest, contest_is_placed)) {
        contest_add_names(out, contest, contest_lacks_gpus,
                          " Totals are compared, since no GPU count is known for ", ".", ".");
    } else if (contest_is_amount(contest) && uncounted > 1) {
        text_add(out,
                 " No GPU counts are known, so a larger deployment may lead by its size alone.");
    }
    tell_fastest_in_all(out, contest);
    if (contest_mixes_precisions(contest)) {
        text_add(out, " The rivals differ in precision, which may cost quality.");
    }
    if (!contest_is_solo(contest) && (!model || !workload)) {
        text_addf(out, " These runs don't record their %s, so they may not be comparable.",
                  model      ? "lengths"
                  : workload ? "model"
                             : "model or lengths");
    }
}

char *tell_contest(const struct contest *contest, enum telling how) {
    const char *model = contest_text(contest, contest->first, "model");
    const char *workload = contest_text(contest, contest->first, "workload");
    struct text out = {0};
    text_addf(&out, "For %s on %s%s, ", model ? model : "an unknown model",
              workload ? "the workload " : "an unknown workload", workload ? workload : "");
    (contest->within_slo ? tell_winner : tell_no_winner)(&out, contest, how);
    tell_unlikeness(&out, contest);
    tell_unranked(&out, contest);
    if (how == TELL_ALL) {
        tell_upset(&out, contest);
    }
    return text_take(&out);
}
