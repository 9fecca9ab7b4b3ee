/* One contest of the ranking, in sentences. */
#include "analysis/findings.h"
#include "analysis/ranking.h"
#include "base/mem.h"
#include "model/kinds.h"
#include "model/spell.h"

#include <math.h>
#include <stdio.h>

enum { MOST_NAMED = 3 };

struct contest {
    const struct ranking *ranking;
    const struct rows *rows;
    size_t first; /* the winner, if there is one */
    size_t end;
    struct text out;
};

typedef bool row_test(const struct contest *contest, size_t row);

static double number(const struct contest *contest, size_t row, const char *column) {
    return rows_number(contest->rows, row, column);
}

static const char *words(const struct contest *contest, size_t row, const char *column) {
    return rows_text(contest->rows, row, column);
}

static const char *name_of(const struct contest *contest, size_t row) {
    return ranking_setup(contest->rows, row);
}

static void add_number(struct text *out, const char *before, double value, const char *after) {
    text_add(out, before);
    spell_figure(out, value);
    text_add(out, after);
}

static void add_dollars(struct text *out, const char *before, double dollars, const char *after) {
    text_addf(out, "%s$", before);
    spell_number(out, dollars, 2);
    text_add(out, after);
}

/* "BEFORE 950 output tokens/s at concurrency 8" */
static void add_result(struct contest *contest, const char *before, size_t row, const char *score,
                       const char *load) {
    text_add(&contest->out, before);
    ranking_add_score(&contest->out, contest->rows, row, score);
    ranking_add_load(&contest->out, contest->rows, row, load);
}

/* Adds "BEFORE a, b and c" for the rows that pass, and then the ending for one or for several.
 * Returns how many they are. */
static size_t add_names(struct contest *contest, row_test *test, const char *before,
                        const char *one, const char *several) {
    size_t rows[MOST_NAMED];
    size_t count = 0;
    for (size_t row = contest->first; row < contest->end; row++) {
        if (test(contest, row) && count++ < MOST_NAMED) {
            rows[count - 1] = row;
        }
    }
    size_t named = count > MOST_NAMED ? MOST_NAMED - 1 : count;
    for (size_t i = 0; i < named; i++) {
        text_addf(&contest->out, "%s%s",
                  !i               ? before
                  : i + 1 == count ? " and "
                                   : ", ",
                  name_of(contest, rows[i]));
    }
    if (count > named) {
        text_addf(&contest->out, " and %zu more", count - named);
    }
    text_add(&contest->out, !count ? "" : count == 1 ? one : several);
    return count;
}

static bool meets(const struct contest *contest, size_t row) {
    return ranking_meets(contest->rows, row);
}

static bool is_ranked(const struct contest *contest, size_t row) {
    return !isnan(number(contest, row, "rank"));
}

static bool ties(const struct contest *contest, size_t row) {
    return row != contest->first && number(contest, row, "tied") == 1;
}

static bool fails(const struct contest *contest, size_t row) {
    return text_equal(words(contest, row, "verdict"), "fails");
}

static bool is_doubted(const struct contest *contest, size_t row) {
    return text_equal(words(contest, row, "verdict"), "doubted");
}

static bool has_doubted_loads(const struct contest *contest, size_t row) {
    return !is_doubted(contest, row) && number(contest, row, "points_set_aside") > 0;
}

static bool lacks_figure(const struct contest *contest, size_t row) {
    return meets(contest, row) && !is_ranked(contest, row);
}

static bool lacks_gpus(const struct contest *contest, size_t row) {
    return is_ranked(contest, row) && isnan(number(contest, row, "gpus"));
}

static bool is_served(const struct contest *contest) {
    return kind_has(words(contest, contest->first, "kind"), KIND_SERVED);
}

/* Whether the figure is an amount that a set-up serves, and so grows with the load. */
static bool is_amount(const struct contest *contest) {
    const char *figure = words(contest, contest->first, "figure");
    return figure && (text_ends_with(figure, "_throughput") || text_ends_with(figure, "_gpu") ||
                      text_equal(figure, "goodput_rps"));
}

static bool has_room(const struct contest *contest, size_t row) {
    return is_ranked(contest, row) && number(contest, row, "at_top") == 1 &&
           !isnan(number(contest, row, "x"));
}

static size_t count_of(const struct contest *contest, row_test *test) {
    size_t count = 0;
    for (size_t row = contest->first; row < contest->end; row++) {
        count += test(contest, row);
    }
    return count;
}

/* The row that is best in a column of scores; `end` if none has one. */
static size_t best_in(const struct contest *contest, const char *column, double sign) {
    size_t best = contest->end;
    double most = -INFINITY;
    for (size_t row = contest->first; row < contest->end; row++) {
        if (sign * number(contest, row, column) > most) {
            most = sign * number(contest, row, column);
            best = row;
        }
    }
    return best;
}

static void add_slo(struct contest *contest) {
    text_add(&contest->out, "the SLO (");
    ranking_describe_slo(&contest->out, contest->ranking->slo);
    text_add(&contest->out, ")");
}

static void tell_margin(struct contest *contest) {
    size_t rival = contest->first + 1;
    size_t tied = add_names(contest, ties, " It is tied with ",
                            ": the difference is under 2% or within the noise.",
                            ": the differences are under 2% or within the noise.");
    while (rival < contest->end && ties(contest, rival)) {
        rival++;
    }
    if (rival == contest->end || !is_ranked(contest, rival)) {
        return;
    }
    double lead = ranking_lead(contest->rows, contest->first, rival, "score");
    bool lower = number(contest, rival, "sign") < 0;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    if (lead >= 2 && isfinite(lead) && !lower) {
        text_addf(&contest->out, " That is %.1f times as much as %s, %s.", lead,
                  tied ? "the next after those" : "the next best", name_of(contest, rival));
    } else if (isfinite(lead)) {
        text_add(&contest->out, by_cost              ? " It costs "
                                : is_amount(contest) ? " It serves "
                                                     : " That is ");
        spell_number(&contest->out, round(100 * (lower ? 1 - 1 / lead : lead - 1)), 0);
        text_addf(&contest->out, "%% %s than %s, %s.", lower ? "less" : "more",
                  tied ? "the next after those" : "the next best", name_of(contest, rival));
    }
    if (!tied && lead < RANKING_CLOSE &&
        fmin(number(contest, contest->first, "n"), number(contest, rival, "n")) < 2) {
        text_add(&contest->out, " So small a lead needs repeats to be sure.");
    }
}

static void tell_size(struct contest *contest) {
    size_t best = contest->first;
    double replicas = number(contest, best, "replicas");
    double gpus = number(contest, best, "gpus_needed");
    if (isnan(replicas)) {
        text_add(&contest->out,
                 isnan(contest->ranking->question.demand_rps)
                     ? ""
                     : " Its results don't record requests/s, so it can't be sized.");
        return;
    }
    add_number(&contest->out, " A demand of ", contest->ranking->question.demand_rps,
               " requests/s takes ");
    add_number(&contest->out, "", replicas, replicas == 1 ? " replica" : " replicas");
    if (!isnan(gpus)) {
        add_number(&contest->out, " with ", gpus, gpus == 1 ? " GPU" : " GPUs in all");
    }
    size_t cheapest = best;
    for (size_t row = best; row < contest->end; row++) {
        cheapest = number(contest, row, "usd_per_hour") < number(contest, cheapest, "usd_per_hour")
                       ? row
                       : cheapest;
    }
    if (!isnan(number(contest, best, "usd_per_hour"))) {
        add_dollars(&contest->out, ", at ", number(contest, best, "usd_per_hour"), " an hour");
    }
    if (cheapest != best) {
        text_addf(&contest->out, "; %s would serve it for", name_of(contest, cheapest));
        add_dollars(&contest->out, " ", number(contest, cheapest, "usd_per_hour"), "");
    }
    text_add(&contest->out, ".");
}

/* The command that measures the row's set-up at a load, with each request's times. */
static void add_command(struct contest *contest, size_t row, const char *column) {
    struct text *out = &contest->out;
    const char *name = words(contest, row, "x_name");
    double x = number(contest, row, column);
    bool is_rate = text_equal(name, "request_rate");
    text_addf(out, " To settle it, run on %s: benchdb collect http --url URL",
              name_of(contest, row));
    if (isnan(x) || (!is_rate && !text_equal(name, "concurrency"))) {
        text_add(out, " --search concurrency");
    } else {
        text_add(out, is_rate ? " --rates " : " --concurrencies ");
        spell_plain(out, is_rate ? x : floor(x), text_equal(column, "estimated_x") ? 2 : 6);
    }
    if (!isnan(number(contest, row, "input_length") + number(contest, row, "output_length"))) {
        text_addf(out, " --isl %.0f --osl %.0f", number(contest, row, "input_length"),
                  number(contest, row, "output_length"));
    }
}

/* The row that leads if each stands at its estimated limit. */
static size_t leader_by_estimates(const struct contest *contest) {
    size_t leader = contest->first;
    double most = -INFINITY;
    for (size_t row = contest->first; row < contest->end; row++) {
        double sign = number(contest, row, "sign");
        double merit = fmax(sign * number(contest, row, "score"),
                            sign * number(contest, row, "estimated_score"));
        leader = merit > most ? row : leader;
        most = fmax(most, merit);
    }
    return leader;
}

/* Says what could change the winner, if anything could: the first of three ways. */
static void tell_upset(struct contest *contest) {
    size_t best = contest->first;
    double sign = number(contest, best, "sign");
    size_t proven = best_in(contest, "proven_score", sign);
    size_t estimated = leader_by_estimates(contest);
    size_t unsure = best_in(contest, "unsure_score", sign);
    if (estimated != best) {
        text_addf(&contest->out, " Between the measured loads, %s would lead,",
                  name_of(contest, estimated));
        add_result(contest, " with an estimated ", estimated, "estimated_score", "estimated_x");
        text_add(&contest->out, ".");
        add_command(contest, estimated, "estimated_x");
    } else if (proven != best && proven < contest->end &&
               text_equal(words(contest, best, "verdict"), "likely")) {
        text_addf(&contest->out, " By proven loads alone, %s leads,", name_of(contest, proven));
        add_result(contest, " with ", proven, "proven_score", "proven_x");
        text_add(&contest->out, ".");
        add_command(contest, best, "x");
    } else if (unsure != best && unsure < contest->end &&
               sign * number(contest, unsure, "unsure_score") >
                   sign * number(contest, best, "score")) {
        text_addf(&contest->out, " %s has ", name_of(contest, unsure));
        ranking_add_score(&contest->out, contest->rows, unsure, "unsure_score");
        text_add(&contest->out, " at a load that may or may not meet the SLO.");
        add_command(contest, unsure, "unsure_x");
    }
}

/* What the winner's own figure rests on. */
static void tell_footing(struct contest *contest) {
    struct text *out = &contest->out;
    size_t best = contest->first;
    if (text_equal(words(contest, best, "verdict"), "likely")) {
        text_add(out, " That load likely meets the SLO, by an estimate from its summary");
        if (!isnan(number(contest, best, "proven_score"))) {
            add_result(contest, "; what is proven is ", best, "proven_score", "proven_x");
        }
        text_add(out, ".");
    } else if (text_equal(words(contest, best, "verdict"), "borderline")) {
        text_add(out, " It is borderline there, and could miss the SLO on another try.");
    }
    if (pow(number(contest, best, "estimated_score") / number(contest, best, "score"),
            number(contest, best, "sign")) > 1.02) {
        add_result(contest, " Its limit is estimated at ", best, "estimated_score", "estimated_x");
        text_add(out, ".");
    }
    if (words(contest, best, "warnings")) {
        text_add(out, " Its figure has warnings: ");
        finding_add_names(out, words(contest, best, "warnings"));
        text_add(out, ".");
    }
}

static void tell_title(struct contest *contest) {
    size_t best = contest->first;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    const char *title =
        best + 1 == contest->end           ? "the only set-up measured"
        : count_of(contest, is_ranked) > 1 ? (by_cost ? "the cheapest set-up" : "the best set-up")
        : count_of(contest, meets) > 1 || !is_served(contest) ? "the only set-up that can be ranked"
                                                              : "the only set-up";
    bool apart = best + 1 == contest->end || text_ends_with(title, "ranked");
    text_addf(&contest->out, "%s is %s", name_of(contest, best), title);
    if (is_served(contest)) {
        text_add(&contest->out, apart ? ". Within " : " within ");
        add_slo(contest);
    }
    text_add(&contest->out, apart && is_served(contest) ? " it " : ". It ");
}

static void tell_winner(struct contest *contest) {
    struct text *out = &contest->out;
    size_t best = contest->first;
    bool by_cost = ranking_is_by_cost(contest->ranking);
    tell_title(contest);
    if (by_cost) {
        add_number(out, "serves ", number(contest, best, "output_tput_per_cluster_gpu"),
                   " output tokens/s per GPU");
        ranking_add_load(out, contest->rows, best, "x");
    } else {
        add_result(contest, is_amount(contest) ? "serves " : "has ", best, "score", "x");
    }
    if (!isnan(number(contest, best, COST_FIGURE))) {
        add_dollars(out, ", for ", number(contest, best, COST_FIGURE), " a million output tokens");
    }
    text_add(out, ".");
    tell_margin(contest);
    tell_size(contest);
    tell_footing(contest);
    size_t uncounted = count_of(contest, lacks_gpus);
    if (is_amount(contest) && uncounted && uncounted < count_of(contest, is_ranked)) {
        add_names(contest, lacks_gpus, " Totals are compared, since no GPU count is known for ",
                  ".", ".");
    } else if (is_amount(contest) && uncounted > 1) {
        text_add(out,
                 " No GPU counts are known, so a larger deployment may lead by its size alone.");
    }
    if (is_served(contest) && (is_amount(contest) || by_cost)) {
        add_names(contest, has_room, " The limit of ", " was not reached, so it may serve more.",
                  " was not reached, so they may serve more.");
    }
    add_names(contest, fails, " No measured load of ",
              is_served(contest) ? " meets the SLO." : " worked.",
              is_served(contest) ? " meets the SLO." : " worked.");
}

static double limit_of(const struct contest *contest, const char *code) {
    char column[16];
    snprintf(column, sizeof column, "%s_ms", code ? code : "");
    return rows_number(contest->ranking->slo, 0, column);
}

/* Summaries whose medians are over a limit have much the same bound, so the distance decides. */
static double nearness(const struct contest *contest, size_t row) {
    double excess = number(contest, row, "broken_median_ms") /
                    limit_of(contest, words(contest, row, "failing_limit"));
    return is_doubted(contest, row) ? -1
           : !fails(contest, row)   ? 2 + number(contest, row, "low")
           : excess >= 1            ? 0.5 / excess
                                    : number(contest, row, "high");
}

static void tell_breach(struct contest *contest, size_t row) {
    struct text *out = &contest->out;
    const char *latency = ranking_latency_name(words(contest, row, "failing_limit"));
    if (text_equal(words(contest, row, "failing_limit"), "rate")) {
        add_number(out, ", of which it served only ", number(contest, row, "served_rps"), ".");
        return;
    }
    text_addf(out, ", where %s%.0f%% of requests were good: ",
              number(contest, row, "low") < number(contest, row, "high") ? "at most " : "",
              floor(100 * number(contest, row, "high") + 1e-9));
    if (!latency) {
        text_add(out, "requests failed.");
        return;
    }
    text_addf(out, "%s broke its limit", latency);
    bool has_median = !isnan(number(contest, row, "broken_median_ms"));
    if (has_median) {
        add_number(out, ", with a median of ", number(contest, row, "broken_median_ms"), " ms");
    }
    if (!isnan(number(contest, row, "broken_p99_ms"))) {
        add_number(out, has_median ? " and a p99 of " : ", with a p99 of ",
                   number(contest, row, "broken_p99_ms"), " ms");
    }
    text_add(out, ".");
}

static void tell_unjudged(struct contest *contest, size_t row) {
    struct strings codes = strings_split(words(contest, row, "unjudged"), ',');
    struct text remedy = {0};
    text_add(&contest->out, ", but nothing in its file tells its ");
    for (size_t i = 0; i < codes.count; i++) {
        text_addf(&contest->out, "%s%s", i ? " or " : "", ranking_latency_name(codes.items[i]));
        text_addf(&remedy, " %s_ms=none", codes.items[i]);
    }
    text_addf(&contest->out, ". Measure or map that, or do without the limit: \"benchdb slo%s\".",
              text_string(&remedy));
    text_free(&remedy);
    strings_free(&codes);
}

static void tell_closest(struct contest *contest, size_t row) {
    text_addf(&contest->out, " The closest is %s", name_of(contest, row));
    ranking_add_load(&contest->out, contest->rows, row, "judged_x");
    if (fails(contest, row)) {
        tell_breach(contest, row);
    } else if (number(contest, row, "pace") < 2) {
        text_add(&contest->out,
                 ", but the run was too short to show that it keeps up. Run it for longer.");
    } else if (words(contest, row, "unjudged")) {
        tell_unjudged(contest, row);
    } else {
        text_addf(
            &contest->out,
            ", where the summary puts the good requests between %.0f%% and %.0f%%. Run it again with request data.",
            floor(100 * number(contest, row, "low") + 1e-9),
            ceil(100 * number(contest, row, "high") - 1e-9));
    }
}

static void tell_leaders_without_slo(struct contest *contest) {
    size_t most = best_in(contest, "free_score", number(contest, contest->first, "sign"));
    size_t fastest = best_in(contest, "top_intvty", 1);
    bool alone = contest->first + 1 == contest->end;
    if (most == contest->end) {
        return;
    }
    text_addf(&contest->out, " Without limits on latency, %s %s", name_of(contest, most),
              alone                ? (is_amount(contest) ? "serves" : "has")
              : is_amount(contest) ? "serves the most:"
                                   : "leads:");
    add_result(contest, " ", most, "free_score", "free_x");
    text_add(&contest->out, ".");
    if (!alone && fastest < contest->end &&
        !text_ends_with(words(contest, most, "figure"), "intvty")) {
        text_addf(&contest->out, " The fastest for one user is %s", name_of(contest, fastest));
        add_number(&contest->out, ", with ", number(contest, fastest, "top_intvty"), " tokens/s");
        ranking_add_load(&contest->out, contest->rows, fastest, "intvty_x");
        text_add(&contest->out, ".");
    }
}

static void tell_no_winner(struct contest *contest) {
    size_t closest = contest->first;
    for (size_t row = contest->first; row < contest->end; row++) {
        closest = nearness(contest, row) > nearness(contest, closest) ? row : closest;
    }
    if (count_of(contest, meets) || is_doubted(contest, closest)) {
        text_add(&contest->out, "no set-up can be ranked.");
    } else if (!is_served(contest)) {
        text_add(&contest->out, "no set-up worked.");
    } else {
        text_add(&contest->out,
                 fails(contest, closest) ? "no set-up meets " : "no set-up is shown to meet ");
        add_slo(contest);
        text_add(&contest->out, ".");
        tell_leaders_without_slo(contest);
        tell_closest(contest, closest);
    }
}

static void tell_unranked(struct contest *contest) {
    size_t row = contest->first;
    while (row < contest->end && !lacks_figure(contest, row)) {
        row++;
    }
    if (row < contest->end) {
        const char *lack = ranking_lack(contest->rows, row);
        char *before = text_format(
            " Not ranked for lack of %s%s: ",
            text_equal(lack, "GPU count") || text_equal(lack, "price") ? "a " : "", lack);
        add_names(contest, lacks_figure, before, ".", ".");
        free(before);
    }
    add_names(contest, is_doubted,
              " Not ranked, since a warning says that the runs can't be believed: ", ".", ".");
    add_names(contest, has_doubted_loads, " A load of ",
              " was set aside, since a warning says that it can't be believed.",
              " was set aside, since a warning says that it can't be believed.");
}

char *ranking_tell(const struct ranking *ranking, size_t first, size_t end) {
    struct contest contest = {ranking, ranking->rows, first, end, {0}};
    const char *model = words(&contest, first, "model");
    const char *workload = words(&contest, first, "workload");
    text_addf(&contest.out, "For %s on %s%s, ", model ? model : "an unknown model",
              workload ? "the workload " : "an unknown workload", workload ? workload : "");
    (is_ranked(&contest, first) ? tell_winner : tell_no_winner)(&contest);
    tell_unranked(&contest);
    if (end - first > 1 && (!model || !workload)) {
        text_addf(&contest.out, " These runs don't record their %s, so they may not be comparable.",
                  model      ? "lengths"
                  : workload ? "model"
                             : "model or lengths");
    }
    if (is_ranked(&contest, first)) {
        tell_upset(&contest);
    }
    return text_take(&contest.out);
}

char *ranking_next_step(const struct ranking *ranking, size_t first, size_t end) {
    struct contest contest = {ranking, ranking->rows, first, end, {0}};
    if (is_ranked(&contest, first)) {
        tell_upset(&contest);
    }
    char *step = contest.out.length ? mem_strdup(contest.out.data + 1) : NULL;
    text_free(&contest.out);
    return step;
}
