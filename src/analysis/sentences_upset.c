/* What could change a contest's winner, and the measurement that would settle it. */
#include "analysis/sentences.h"
#include "model/spell.h"

#include <math.h>

/* The command that measures the row's set-up at a load, with each request's times. */
static void add_command(struct text *out, const struct contest *contest, size_t row,
                        const char *column) {
    const char *name = contest_text(contest, row, "x_name");
    double x = contest_number(contest, row, column);
    bool is_rate = text_equal(name, "request_rate");
    text_addf(out, " To settle it, run on %s: benchdb collect http --url URL",
              contest_name(contest, row));
    if (isnan(x) || (!is_rate && !text_equal(name, "concurrency"))) {
        text_add(out, " --search concurrency");
    } else {
        text_add(out, is_rate ? " --rates " : " --concurrencies ");
        spell_plain(out, is_rate ? x : floor(x), text_equal(column, "estimated_x") ? 2 : 6);
    }
    if (!isnan(contest_number(contest, row, "input_length") +
               contest_number(contest, row, "output_length"))) {
        text_addf(out, " --isl %.0f --osl %.0f", contest_number(contest, row, "input_length"),
                  contest_number(contest, row, "output_length"));
    }
}

/* The row that leads if each stands at its estimated limit. */
static size_t leader_by_estimates(const struct contest *contest) {
    size_t leader = contest->first;
    double most = -INFINITY;
    for (size_t row = contest->first; row < contest->end; row++) {
        double sign = contest_number(contest, row, "sign");
        double merit = fmax(sign * contest_number(contest, row, "score"),
                            sign * contest_estimated_score(contest, row));
        leader = merit > most ? row : leader;
        most = fmax(most, merit);
    }
    return leader;
}

/* The first of three ways. */
void tell_upset(struct text *out, const struct contest *contest) {
    if (!contest->within_slo) {
        return;
    }
    size_t best = contest->first;
    double sign = contest_number(contest, best, "sign");
    size_t proven = contest_best_in(contest, "proven_score", sign);
    size_t estimated = leader_by_estimates(contest);
    size_t unsure = contest_best_in(contest, "unsure_score", sign);
    if (estimated != best) {
        text_addf(out, " Between the measured loads, %s would lead,",
                  contest_name(contest, estimated));
        contest_add_result(out, contest, " with an estimated ", estimated, "estimated_score",
                           "estimated_x");
        text_add(out, ".");
        add_command(out, contest, estimated, "estimated_x");
    } else if (proven != best && proven < contest->end &&
               text_equal(contest_text(contest, best, "verdict"), "likely")) {
        text_addf(out, " By proven loads alone, %s leads,", contest_name(contest, proven));
        contest_add_result(out, contest, " with ", proven, "proven_score", "proven_x");
        text_add(out, ".");
        add_command(out, contest, best, "x");
    } else if (unsure != best && unsure < contest->end &&
               sign * contest_number(contest, unsure, "unsure_score") >
                   sign * contest_number(contest, best, "score")) {
        text_addf(out, " %s has ", contest_name(contest, unsure));
        ranking_add_score(out, contest->rows, unsure, "unsure_score");
        text_add(out, " at a load that may or may not meet the SLO.");
        add_command(out, contest, unsure, "unsure_x");
    }
}
