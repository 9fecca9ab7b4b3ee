#include "analysis/contest.h"

#include "model/columns.h"
#include "model/kinds.h"

#include <math.h>

#define TIE 1.02 /* as in sql/internal/ranking.sql */
#define UNLIKE_LOADS 2.0
#define CLOSE 1.1 /* a lead under this is worth a second run */

struct contest contest_at(const struct ranking *ranking, size_t first) {
    const struct rows *rows = ranking->rows;
    bool within_slo = !isnan(rows_number(rows, first, "rank"));
    return (struct contest){ranking,
                            rows,
                            first,
                            first < rows_count(rows) ? ranking_contest_end(rows, first) : first,
                            within_slo,
                            within_slo ? "score" : "free_score",
                            within_slo ? "x" : "free_x"};
}

bool contest_meets(const struct contest *contest, size_t row) {
    return ranking_meets(contest->rows, row);
}

bool contest_is_ranked(const struct contest *contest, size_t row) {
    return !isnan(contest_number(contest, row, "rank"));
}

bool contest_fails(const struct contest *contest, size_t row) {
    return text_equal(contest_text(contest, row, "verdict"), "fails");
}

bool contest_is_doubted(const struct contest *contest, size_t row) {
    return text_equal(contest_text(contest, row, "verdict"), "doubted");
}

bool contest_likely_fails(const struct contest *contest, size_t row) {
    return text_equal(contest_text(contest, row, "verdict"), "unsure") &&
           contest_number(contest, row, "pace") == 2 && !contest_text(contest, row, "unjudged") &&
           !contest->ranking->question.only_proven;
}

bool contest_is_placed(const struct contest *contest, size_t row) {
    return !isnan(contest_number(contest, row, contest->score));
}

bool contest_lacks_gpus(const struct contest *contest, size_t row) {
    return contest_is_placed(contest, row) && isnan(contest_number(contest, row, "gpus"));
}

bool contest_is_tied(const struct contest *contest, size_t row) {
    if (contest->within_slo) {
        return contest_number(contest, row, "tied") == 1;
    }
    return (row == contest->first
                ? contest_lead(contest)
                : ranking_lead(contest->rows, contest->first, row, contest->score)) < TIE;
}

bool contest_has_room(const struct contest *contest, size_t row) {
    return contest_is_ranked(contest, row) && contest_number(contest, row, "at_top") == 1 &&
           !isnan(contest_number(contest, row, "x"));
}

/* The unlimited load is NULL. */
static double load_of(const struct contest *contest, size_t row) {
    return fmin(contest_number(contest, row, "judged_x"), INFINITY);
}

static bool figure_ends_with(const struct contest *contest, const char *suffix) {
    const char *figure = contest_text(contest, contest->first, "figure");
    return figure && text_ends_with(figure, suffix);
}

static bool has_leaders_kind_of_load(const struct contest *contest, size_t row) {
    return text_equal(contest_text(contest, row, "x_name"),
                      contest_text(contest, contest->first, "x_name"));
}

bool contest_stops_early(const struct contest *contest, size_t row) {
    return (contest_is_amount(contest) || ranking_is_by_cost(contest->ranking)) &&
           has_leaders_kind_of_load(contest, row) && contest_number(contest, row, "at_top") == 1 &&
           contest_number(contest, row, "pace") > 0 &&
           load_of(contest, row) == contest_number(contest, row, contest->load) &&
           contest_number(contest, row, contest->load) <
               contest_number(contest, contest->first, contest->load);
}

/* An amount grows with the load, and a speed falls with it. */
static bool is_held_back(const struct contest *contest, size_t row) {
    double ratio = contest_number(contest, row, contest->load) /
                   contest_number(contest, contest->first, contest->load);
    bool is_speed = figure_ends_with(contest, "_intvty") || figure_ends_with(contest, "_ms");
    return contest_is_served(contest) &&
           (is_speed ? has_leaders_kind_of_load(contest, row) && ratio > UNLIKE_LOADS
                     : contest_stops_early(contest, row) && ratio <= 1 / UNLIKE_LOADS);
}

bool contest_is_rival(const struct contest *contest, size_t row) {
    size_t first = contest->first;
    double most = contest_number(contest, row, "free_score");
    if (row == first || contest_is_placed(contest, row)) {
        return row != first && !is_held_back(contest, row);
    }
    return contest_number(contest, row, "sign") * (contest_number(contest, first, "score") - most) >
               0 ||
           (contest->within_slo && !isnan(most) && contest_fails(contest, row) &&
            has_leaders_kind_of_load(contest, row) &&
            load_of(contest, row) <= load_of(contest, first));
}

size_t contest_count(const struct contest *contest, row_test *test) {
    size_t count = 0;
    for (size_t row = contest->first; row < contest->end; row++) {
        count += test(contest, row);
    }
    return count;
}

size_t contest_best_in(const struct contest *contest, const char *column, double sign) {
    size_t best = contest->end;
    double most = -INFINITY;
    for (size_t row = contest->first; row < contest->end; row++) {
        if (sign * contest_number(contest, row, column) > most) {
            most = sign * contest_number(contest, row, column);
            best = row;
        }
    }
    return best;
}

bool contest_is_served(const struct contest *contest) {
    return kind_has(contest_text(contest, contest->first, "kind"), KIND_SERVED);
}

bool contest_misses_slo(const struct contest *contest) {
    return contest_is_served(contest) && !contest->within_slo &&
           !contest_meets(contest, contest->first) &&
           contest_number(contest, contest->first, "rank_without_slo") == 1;
}

bool contest_is_amount(const struct contest *contest) {
    return figure_ends_with(contest, "_throughput") || figure_ends_with(contest, "_gpu") ||
           figure_ends_with(contest, "goodput_rps");
}

bool contest_is_one_user(const struct contest *contest, size_t row, const char *load) {
    const char *name = contest_text(contest, row, "x_name");
    return name ? contest_number(contest, row, load) == 1 && !text_equal(name, "request_rate")
                : !contest_is_served(contest);
}

bool contest_is_for_one_user(const struct contest *contest) {
    return contest_is_one_user(contest, contest->first, contest->load);
}

double contest_estimated_score(const struct contest *contest, size_t row) {
    bool can_be_run =
        text_equal(contest_text(contest, row, "x_name"), "request_rate") ||
        floor(contest_number(contest, row, "estimated_x")) > contest_number(contest, row, "x");
    return can_be_run ? contest_number(contest, row, "estimated_score") : NAN;
}

double contest_lead(const struct contest *contest) {
    return contest_is_solo(contest)
               ? NAN
               : ranking_lead(contest->rows, contest->first, contest->first + 1, contest->score);
}

bool contest_is_close(const struct contest *contest) {
    return contest->within_slo && contest_lead(contest) < CLOSE &&
           fmin(contest_number(contest, contest->first, "n"),
                contest_number(contest, contest->first + 1, "n")) < 2;
}

static bool has_other_precision(const struct contest *contest, size_t row) {
    const char *ours = contest_text(contest, contest->first, "precision");
    const char *theirs = contest_text(contest, row, "precision");
    return ours && theirs && strcasecmp(ours, theirs) != 0 && contest_is_rival(contest, row);
}

bool contest_mixes_precisions(const struct contest *contest) {
    const struct question *question = &contest->ranking->question;
    bool may_heed_quality =
        question->requirement || (question->figure && !column_named(question->figure));
    return !may_heed_quality && contest_count(contest, has_other_precision);
}

double contest_score_in_all(const struct contest *contest, size_t row) {
    return contest_number(contest, row, contest->score) * contest_number(contest, row, "gpus");
}

size_t contest_fastest_in_all(const struct contest *contest) {
    size_t first = contest->first;
    if (!figure_ends_with(contest, "_gpu") || !contest_is_for_one_user(contest)) {
        return contest->end;
    }
    size_t fastest = first;
    double most = TIE * contest_score_in_all(contest, first);
    bool counts_differ = false;
    for (size_t row = first + 1; row < contest->end; row++) {
        double score = contest_score_in_all(contest, row);
        counts_differ |= score > 0 && contest_number(contest, row, "gpus") !=
                                          contest_number(contest, first, "gpus");
        fastest = score > most ? row : fastest;
        most = fmax(most, score);
    }
    return counts_differ ? fastest : contest->end;
}

void contest_add_list(struct text *out, const char *const *names, size_t count) {
    size_t named = count > MOST_NAMED ? MOST_NAMED - 1 : count;
    for (size_t i = 0; i < named; i++) {
        text_addf(out, "%s%s", !i ? "" : i + 1 == count ? " and " : ", ", names[i]);
    }
    if (count > named) {
        text_addf(out, " and %zu more", count - named);
    }
}

size_t contest_add_names(struct text *out, const struct contest *contest, row_test *test,
                         const char *before, const char *one, const char *several) {
    const char *names[MOST_NAMED];
    size_t count = 0;
    for (size_t row = contest->first; row < contest->end; row++) {
        if (test(contest, row) && count++ < MOST_NAMED) {
            names[count - 1] = contest_name(contest, row);
        }
    }
    if (count) {
        text_add(out, before);
        contest_add_list(out, names, count);
        text_add(out, count == 1 ? one : several);
    }
    return count;
}

void contest_add_result(struct text *out, const struct contest *contest, const char *before,
                        size_t row, const char *score, const char *load) {
    text_add(out, before);
    ranking_add_score(out, contest->rows, row, score);
    ranking_add_load(out, contest->rows, row, load);
}
