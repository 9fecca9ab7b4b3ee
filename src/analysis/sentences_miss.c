/* A contest without a winner: who leads without the SLO, and who came closest to it. */
#include "analysis/sentences.h"

#include <math.h>
#include <stdio.h>

static double limit_of(const struct contest *contest, const char *code) {
    char column[16];
    snprintf(column, sizeof column, "%s_ms", code ? code : "");
    return rows_number(contest->ranking->slo, 0, column);
}

/* Summaries whose medians are over a limit have much the same bound, so the distance decides. */
static double nearness(const struct contest *contest, size_t row) {
    double excess = contest_number(contest, row, "broken_median_ms") /
                    limit_of(contest, contest_text(contest, row, "failing_limit"));
    return contest_is_doubted(contest, row) ? -1
           : !contest_fails(contest, row)   ? 2 + contest_number(contest, row, "low")
           : excess >= 1                    ? 0.5 / excess
                                            : contest_number(contest, row, "high");
}

static void tell_breach(struct text *out, const struct contest *contest, size_t row) {
    const char *latency = ranking_latency_name(contest_text(contest, row, "failing_limit"));
    if (text_equal(contest_text(contest, row, "failing_limit"), "rate")) {
        ranking_add_number(out, ", of which it served only ",
                           contest_number(contest, row, "served_rps"), ".");
        return;
    }
    double good = floor(100 * contest_number(contest, row, "high") + 1e-9);
    bool is_bound = contest_number(contest, row, "low") < contest_number(contest, row, "high");
    text_addf(out, ", where %s%.0f%% of requests were good: ",
              !is_bound  ? ""
              : good > 0 ? "at most "
                         : "under ",
              is_bound ? fmax(good, 1) : good);
    if (!latency) {
        text_add(out, "requests failed.");
        return;
    }
    text_addf(out, "%s broke its limit", latency);
    bool has_median = !isnan(contest_number(contest, row, "broken_median_ms"));
    if (has_median) {
        ranking_add_number(out, ", with a median of ",
                           contest_number(contest, row, "broken_median_ms"), " ms");
    }
    if (!isnan(contest_number(contest, row, "broken_p99_ms"))) {
        ranking_add_number(out, has_median ? " and a p99 of " : ", with a p99 of ",
                           contest_number(contest, row, "broken_p99_ms"), " ms");
    }
    text_add(out, ".");
}

static void tell_closest(struct text *out, const struct contest *contest, size_t row) {
    text_addf(out, " The closest is %s", contest_name(contest, row));
    ranking_add_load(out, contest->rows, row, "judged_x");
    if (contest_fails(contest, row)) {
        tell_breach(out, contest, row);
    } else if (contest_number(contest, row, "pace") < 2) {
        text_add(out, ", but the run was too short to show that it keeps up. Run it for longer.");
    } else if (contest_text(contest, row, "unjudged")) {
        text_add(out, ", but nothing in its file tells its ");
        ranking_add_latencies(out, contest_text(contest, row, "unjudged"));
        text_add(out, ". ");
        ranking_add_waiver(out, contest_text(contest, row, "unjudged"));
    } else {
        text_addf(
            out,
            ", where the summary puts the good requests between %.0f%% and %.0f%%%s. Run it again with request data.",
            floor(100 * contest_number(contest, row, "low") + 1e-9),
            ceil(100 * contest_number(contest, row, "high") - 1e-9),
            contest_likely_fails(contest, row) ? ", and likely too few" : "");
    }
}

static void tell_leaders_without_slo(struct text *out, const struct contest *contest) {
    size_t most =
        contest_best_in(contest, "free_score", contest_number(contest, contest->first, "sign"));
    size_t fastest = contest_best_in(contest, "top_intvty", 1);
    bool alone = contest_is_solo(contest);
    if (most == contest->end) {
        return;
    }
    text_addf(out, " Without limits on latency, %s %s", contest_name(contest, most),
              alone                        ? (contest_is_amount(contest) ? "serves" : "has")
              : contest_is_amount(contest) ? "serves the most:"
                                           : "leads:");
    contest_add_result(out, contest, " ", most, "free_score", "free_x");
    text_add(out, ".");
    if (!alone && fastest < contest->end &&
        !text_ends_with(contest_text(contest, most, "figure"), "intvty")) {
        text_addf(out, " The fastest for %s user is %s",
                  contest_is_one_user(contest, fastest, "intvty_x") ? "one" : "each",
                  contest_name(contest, fastest));
        ranking_add_number(out, ", with ", contest_number(contest, fastest, "top_intvty"),
                           " tokens/s");
        ranking_add_load(out, contest->rows, fastest, "intvty_x");
        text_add(out, ".");
    }
}

void tell_no_winner(struct text *out, const struct contest *contest, enum telling how) {
    size_t closest = contest->first;
    for (size_t row = contest->first; row < contest->end; row++) {
        closest = nearness(contest, row) > nearness(contest, closest) ? row : closest;
    }
    if (contest_count(contest, contest_meets) || contest_is_doubted(contest, closest)) {
        text_add(out, "no set-up can be ranked.");
    } else if (!contest_is_served(contest)) {
        text_add(out, "no set-up worked.");
    } else {
        text_add(out, contest_fails(contest, closest) ? "no set-up meets "
                                                      : "no set-up is shown to meet ");
        tell_slo(out, contest, how);
        text_add(out, ".");
        tell_leaders_without_slo(out, contest);
        if (how == TELL_ALL || contest_fails(contest, closest)) {
            tell_closest(out, contest, closest);
        }
    }
}
