/* A contest's winner: its figure, its margin, and what that rests on. */
#include "analysis/findings.h"
#include "analysis/sentences.h"
#include "model/spell.h"

#include <math.h>

static void add_dollars(struct text *out, const char *before, double dollars, const char *after) {
    text_addf(out, "%s$", before);
    spell_number(out, dollars, 2);
    text_add(out, after);
}

static bool ties(const struct contest *contest, size_t row) {
    return row != contest->first && contest_is_tied(contest, row);
}

static void tell_margin(struct text *out, const struct contest *contest) {
    size_t rival = contest->first + 1;
    size_t tied = contest_add_names(out, contest, ties, " It is tied with ", "", "");
    double gap = 0;
    for (size_t row = rival; row < contest->end; row++) {
        gap = fmax(gap, ties(contest, row)
                            ? 1 - ranking_lead(contest->rows, row, contest->first, "score")
                            : 0);
    }
    if (tied && gap < 0.02) {
        text_add(out, ", within 2%.");
    } else if (tied) {
        text_addf(out, ": a gap of %s%.0f%% is within the noise of the repeats.",
                  tied > 1 ? "up to " : "", 100 * gap);
    }
    while (rival < contest->end && ties(contest, rival)) {
        rival++;
    }
    if (rival == contest->end || !contest_is_ranked(contest, rival)) {
        return;
    }
    double lead = ranking_lead(contest->rows, contest->first, rival, "score");
    bool lower = contest_number(contest, rival, "sign") < 0;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    if (lead >= 2 && isfinite(lead) && !lower) {
        text_addf(out, " It %s %.1f times as much as %s, %s.",
                  contest_is_amount(contest) ? "serves" : "has", lead,
                  tied ? "the next after those" : "the next best", contest_name(contest, rival));
    } else if (isfinite(lead)) {
        text_add(out, by_cost                      ? " It costs "
                      : contest_is_amount(contest) ? " It serves "
                                                   : " Its figure is ");
        spell_number(out, round(100 * (lower ? 1 - 1 / lead : lead - 1)), 0);
        text_addf(out, "%% %s than %s, %s.", lower ? "less" : "more",
                  tied ? "the next after those" : "the next best", contest_name(contest, rival));
    }
}

static void tell_size(struct text *out, const struct contest *contest) {
    size_t best = contest->first;
    double replicas = contest_number(contest, best, "replicas");
    double gpus = contest_number(contest, best, "gpus_needed");
    if (isnan(replicas)) {
        text_add(out, isnan(contest->ranking->question.demand_rps)
                          ? ""
                          : " Its results don't record requests/s, so it can't be sized.");
        return;
    }
    ranking_add_number(out, " A demand of ", contest->ranking->question.demand_rps,
                       " requests/s takes ");
    ranking_add_number(out, "", replicas, replicas == 1 ? " replica" : " replicas");
    if (!isnan(gpus)) {
        ranking_add_number(out, " with ", gpus, gpus == 1 ? " GPU" : " GPUs in all");
    }
    size_t cheapest = best;
    for (size_t row = best; row < contest->end; row++) {
        cheapest = contest_number(contest, row, "usd_per_hour") <
                           contest_number(contest, cheapest, "usd_per_hour")
                       ? row
                       : cheapest;
    }
    if (!isnan(contest_number(contest, best, "usd_per_hour"))) {
        add_dollars(out, ", at ", contest_number(contest, best, "usd_per_hour"), " an hour");
    }
    if (cheapest != best) {
        text_addf(out, "; %s would serve it for", contest_name(contest, cheapest));
        add_dollars(out, " ", contest_number(contest, cheapest, "usd_per_hour"), "");
    }
    text_add(out, ".");
}

/* What the winner's own figure rests on. */
static void tell_footing(struct text *out, const struct contest *contest) {
    size_t best = contest->first;
    double good = floor(100 * contest_number(contest, best, "low") + 1e-9);
    if (text_equal(contest_text(contest, best, "verdict"), "likely")) {
        text_add(out, " That load likely meets the SLO, by an estimate from its summary");
        if (!isnan(contest_number(contest, best, "proven_score"))) {
            contest_add_result(out, contest, "; what is proven is ", best, "proven_score",
                               "proven_x");
        } else if (good > 0) {
            text_addf(out, ", which proves only %.0f%% of requests good", good);
        }
        text_add(out, ".");
    } else if (text_equal(contest_text(contest, best, "verdict"), "borderline")) {
        text_addf(
            out,
            " It is borderline there: %.0f%% of requests are shown to be good, but another try could miss the SLO.",
            good);
    }
    if (pow(contest_estimated_score(contest, best) / contest_number(contest, best, "score"),
            contest_number(contest, best, "sign")) > 1.02) {
        contest_add_result(out, contest, " Its limit is estimated at ", best, "estimated_score",
                           "estimated_x");
        text_add(out, ".");
    }
    if (contest_text(contest, best, "warnings")) {
        text_add(out, " That run has warnings: ");
        finding_add_names(out, contest_text(contest, best, "warnings"));
        finding_add_detail(out, contest_text(contest, best, "warning_detail"));
        text_add(out, ".");
    }
}

static void tell_title(struct text *out, const struct contest *contest, enum telling how) {
    static const char *const best_titles[2][2] = {
        {"the best set-up", "one of the best set-ups"},
        {"the cheapest set-up", "one of the cheapest set-ups"}};
    size_t best = contest->first;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    const char *title = contest_is_solo(contest) ? "the only set-up measured"
                        : contest_count(contest, contest_is_ranked) > 1
                            ? best_titles[by_cost][contest_is_tied(contest, best)]
                        : contest_count(contest, contest_meets) > 1 || !contest_is_served(contest)
                            ? "the only set-up that can be ranked"
                            : "the only set-up";
    bool apart = contest_is_solo(contest) || text_ends_with(title, "ranked");
    text_addf(out, "%s is %s", contest_name(contest, best), title);
    if (contest_is_served(contest)) {
        text_add(out, apart ? ". Within " : " within ");
        tell_slo(out, contest, how);
    }
    text_add(out, apart && contest_is_served(contest) ? " it " : ". It ");
}

void tell_winner(struct text *out, const struct contest *contest, enum telling how) {
    size_t best = contest->first;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    tell_title(out, contest, how);
    if (by_cost) {
        ranking_add_number(out, "serves ",
                           contest_number(contest, best, "output_tput_per_cluster_gpu"),
                           " output tokens/s per GPU");
        ranking_add_load(out, contest->rows, best, "x");
    } else {
        contest_add_result(out, contest, contest_is_amount(contest) ? "serves " : "has ", best,
                           "score", "x");
    }
    if (!isnan(contest_number(contest, best, COST_FIGURE))) {
        add_dollars(out, ", for ", contest_number(contest, best, COST_FIGURE),
                    " a million output tokens");
    }
    text_add(out, ".");
    tell_footing(out, contest);
    tell_margin(out, contest);
    if (how == TELL_ALL && contest_is_close(contest) && !contest_is_tied(contest, best)) {
        text_add(out, " So small a lead needs repeats to be sure.");
    }
    tell_size(out, contest);
    if (how == TELL_ALL && contest_is_served(contest) && (contest_is_amount(contest) || by_cost)) {
        contest_add_names(out, contest, contest_has_room, " The limit of ",
                          " was not reached, so it may serve more.",
                          " was not reached, so they may serve more.");
    }
    contest_add_names(out, contest, contest_fails, " No measured load of ",
                      contest_is_served(contest) ? " meets the SLO." : " worked.",
                      contest_is_served(contest) ? " meets the SLO." : " worked.");
}
