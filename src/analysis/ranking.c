#include "analysis/ranking.h"

#include "analysis/findings.h"
#include "base/mem.h"
#include "model/spell.h"

#include <math.h>
#include <string.h>

#define CLOSE 1.1 /* a lead under this is worth a second run */
enum { MOST_NAMED = 3 };

static const struct limit {
    const char *code; /* as in failing_limit */
    const char *name;
    const char *column;
    const char *median;
    const char *tail;
} limits[] = {{"ttft", "TTFT", "ttft_ms", "median_ttft_ms", "p99_ttft_ms"},
              {"tpot", "TPOT", "tpot_ms", "median_tpot_ms", "p99_tpot_ms"},
              {"e2e", "e2e", "e2e_ms", "median_e2e_ms", "p99_e2e_ms"}};

struct contest {
    const struct ranking *ranking;
    size_t first; /* the winner, if there is one */
    size_t end;
    struct text out;
};

typedef bool row_test(const struct contest *contest, size_t row);

static double number(const struct contest *contest, size_t row, const char *column) {
    return rows_number(contest->ranking->rows, row, column);
}

static const char *words(const struct contest *contest, size_t row, const char *column) {
    return rows_text(contest->ranking->rows, row, column);
}

static const char *name_of(const struct contest *contest, size_t row) {
    return words(contest, row, "setup") ? words(contest, row, "setup") : "an unnamed set-up";
}

static void add_number(struct text *out, const char *before, double value, const char *after) {
    text_add(out, before);
    spell_number(out, value, value == trunc(value) ? 0 : spell_decimals(value));
    text_add(out, after);
}

static void add_dollars(struct text *out, const char *before, double dollars, const char *after) {
    text_addf(out, "%s$", before);
    spell_number(out, dollars, 2);
    text_add(out, after);
}

static void add_load(struct contest *contest, size_t row, const char *column) {
    const char *name = words(contest, row, "x_name");
    double x = number(contest, row, column);
    if (isnan(x)) {
        text_add(&contest->out, "unlimited load");
    } else if (text_equal(name, "request_rate")) {
        text_addf(&contest->out, "%g requests/s", x);
    } else {
        text_addf(&contest->out, "%s %g", name ? name : "load", x);
    }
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
    return text_in(words(contest, row, "verdict"), "meets borderline");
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

static bool lacks_throughput(const struct contest *contest, size_t row) {
    return meets(contest, row) && isnan(number(contest, row, "output_throughput"));
}

static bool lacks_gpus(const struct contest *contest, size_t row) {
    return meets(contest, row) && !is_ranked(contest, row) && !lacks_throughput(contest, row) &&
           isnan(number(contest, row, "gpus"));
}

static bool lacks_price(const struct contest *contest, size_t row) {
    return meets(contest, row) && !is_ranked(contest, row) && !lacks_throughput(contest, row) &&
           !lacks_gpus(contest, row);
}

static bool has_room(const struct contest *contest, size_t row) {
    return is_ranked(contest, row) && number(contest, row, "at_top") == 1 &&
           !isnan(number(contest, row, "x"));
}

static bool per_gpu(const struct contest *contest) {
    return !isnan(number(contest, contest->first, "output_tput_per_cluster_gpu"));
}

/* At a load where the SLO is neither proven nor refuted. */
static bool might_win(const struct contest *contest, size_t row) {
    double score = number(contest, row, "unsure_throughput") /
                   (per_gpu(contest) ? number(contest, row, "gpus") : 1) /
                   (contest->ranking->by_cost ? number(contest, row, "usd_per_gpu_hour") : 1);
    return score > number(contest, contest->first, "score");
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
    double lead = number(contest, contest->first, "score") / number(contest, rival, "score");
    bool by_cost = contest->ranking->by_cost;
    if (isfinite(lead)) {
        text_addf(&contest->out, " It %s %.0f%% %s than %s, %s.", by_cost ? "costs" : "serves",
                  100 * (by_cost ? 1 - 1 / lead : lead - 1), by_cost ? "less" : "more",
                  tied ? "the next after those" : "the next best", name_of(contest, rival));
    }
    if (!tied && lead < CLOSE &&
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
                 isnan(contest->ranking->demand_rps)
                     ? ""
                     : " Its results don't record requests/s, so it can't be sized.");
        return;
    }
    add_number(&contest->out, " A demand of ", contest->ranking->demand_rps, " requests/s takes ");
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

static void tell_winner(struct contest *contest) {
    struct text *out = &contest->out;
    size_t best = contest->first;
    bool alone = best + 1 == contest->end || !is_ranked(contest, best + 1);
    bool others_meet = false;
    for (size_t row = best + 1; row < contest->end; row++) {
        others_meet = others_meet || meets(contest, row);
    }
    text_addf(out, "%s %s ", name_of(contest, best),
              best + 1 == contest->end    ? "is the only set-up measured. Within"
              : !others_meet              ? "is the only set-up proven to meet"
              : alone                     ? "is the only set-up that can be ranked. Within"
              : contest->ranking->by_cost ? "is the cheapest set-up within"
                                          : "is the best set-up within");
    add_slo(contest);
    text_add(out,
             best + 1 == contest->end || (alone && others_meet) ? " it serves " : ". It serves ");
    add_number(out, "",
               number(contest, best,
                      per_gpu(contest) ? "output_tput_per_cluster_gpu" : "output_throughput"),
               per_gpu(contest) ? " output tokens/s per GPU at " : " output tokens/s at ");
    add_load(contest, best, "x");
    if (!isnan(number(contest, best, "usd_per_m_output_tokens"))) {
        add_dollars(out, ", for ", number(contest, best, "usd_per_m_output_tokens"),
                    " a million output tokens");
    }
    text_add(out, ".");
    tell_margin(contest);
    tell_size(contest);
    if (!per_gpu(contest) && !alone) {
        text_add(out,
                 " No GPU counts are known, so a larger deployment may lead by its size alone.");
    }
    if (text_equal(words(contest, best, "verdict"), "borderline")) {
        text_add(out, " It is borderline there, and could miss the SLO on another try.");
    }
    if (words(contest, best, "warnings")) {
        text_add(out, " Its figure has warnings: ");
        finding_add_names(out, words(contest, best, "warnings"));
        text_add(out, ".");
    }
    add_names(contest, might_win, " Summaries or short runs leave it open whether ",
              " does better at another load.", " do better at other loads.");
    add_names(contest, has_room, " The limit of ", " was not reached, so it may serve more.",
              " was not reached, so they may serve more.");
    add_names(contest, fails, " No measured load of ", " meets the SLO.", " meets the SLO.");
}

static const struct limit *broken_limit(const struct contest *contest, size_t row) {
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (text_equal(limits[i].code, words(contest, row, "failing_limit"))) {
            return &limits[i];
        }
    }
    return NULL;
}

/* Summaries whose medians are over a limit have much the same bound, so the distance decides. */
static double nearness(const struct contest *contest, size_t row) {
    const struct limit *limit = broken_limit(contest, row);
    double excess = limit ? number(contest, row, limit->median) /
                                rows_number(contest->ranking->slo, 0, limit->column)
                          : NAN;
    return !fails(contest, row) ? 2 + number(contest, row, "low")
           : excess >= 1        ? 0.5 / excess
                                : number(contest, row, "high");
}

static void tell_breach(struct contest *contest, size_t row) {
    struct text *out = &contest->out;
    const struct limit *limit = broken_limit(contest, row);
    if (text_equal(words(contest, row, "failing_limit"), "rate")) {
        add_number(out, ", of which it served only ", number(contest, row, "served_rps"), ".");
        return;
    }
    text_addf(out, ", where %s%.0f%% of requests were good: ",
              number(contest, row, "low") < number(contest, row, "high") ? "at most " : "",
              floor(100 * number(contest, row, "high") + 1e-9));
    if (!limit) {
        text_add(out, "requests failed.");
        return;
    }
    text_addf(out, "%s broke its limit", limit->name);
    bool has_median = !isnan(number(contest, row, limit->median));
    if (has_median) {
        add_number(out, ", with a median of ", number(contest, row, limit->median), " ms");
    }
    if (!isnan(number(contest, row, limit->tail))) {
        add_number(out, has_median ? " and a p99 of " : ", with a p99 of ",
                   number(contest, row, limit->tail), " ms");
    }
    text_add(out, ".");
}

/* False if the row has a figure for every limit. */
static bool tell_unjudged(struct contest *contest, size_t row) {
    struct text names = {0};
    struct text remedy = {0};
    for (size_t i = 0; number(contest, row, "low") == 0 && i < COUNT(limits); i++) {
        if (!isnan(rows_number(contest->ranking->slo, 0, limits[i].column)) &&
            isnan(number(contest, row, limits[i].median)) &&
            isnan(number(contest, row, limits[i].tail))) {
            text_join(&names, " or ", limits[i].name);
            text_addf(&remedy, " %s=none", limits[i].column);
        }
    }
    bool any = names.length;
    if (any) {
        text_addf(&contest->out,
                  ", but it has no median or p99 of %s to be judged by. Measure or map that, or do "
                  "without the limit: \"benchdb slo%s\".",
                  names.data, remedy.data);
    }
    text_free(&names);
    text_free(&remedy);
    return any;
}

static void tell_no_winner(struct contest *contest) {
    size_t closest = contest->first;
    for (size_t row = contest->first; row < contest->end; row++) {
        if (meets(contest, row)) {
            text_add(&contest->out, "no set-up within ");
            add_slo(contest);
            text_add(&contest->out, " can be ranked.");
            return;
        }
        closest = nearness(contest, row) > nearness(contest, closest) ? row : closest;
    }
    text_add(&contest->out,
             fails(contest, closest) ? "no set-up meets " : "no set-up is proven to meet ");
    add_slo(contest);
    text_addf(&contest->out, ". The closest is %s at ", name_of(contest, closest));
    add_load(contest, closest, "judged_x");
    if (fails(contest, closest)) {
        tell_breach(contest, closest);
    } else if (number(contest, closest, "pace") < 2) {
        text_add(&contest->out,
                 ", but the run was too short to show that it keeps up. Run it for longer.");
    } else if (!tell_unjudged(contest, closest)) {
        text_addf(
            &contest->out,
            ", where the summary puts the good requests between %.0f%% and %.0f%%. Run it again with request data.",
            floor(100 * number(contest, closest, "low") + 1e-9),
            ceil(100 * number(contest, closest, "high") - 1e-9));
    }
}

size_t ranking_contest_end(const struct rows *rows, size_t first) {
    size_t model = rows_find(rows, "model");
    size_t workload = rows_find(rows, "workload");
    size_t end = first + 1;
    while (end < rows_count(rows) &&
           cell_equal(rows_at(rows, first, model), rows_at(rows, end, model)) &&
           cell_equal(rows_at(rows, first, workload), rows_at(rows, end, workload))) {
        end++;
    }
    return end;
}

char *ranking_tell(const struct ranking *ranking, size_t first, size_t end) {
    struct contest contest = {ranking, first, end, {0}};
    const char *model = words(&contest, first, "model");
    const char *workload = words(&contest, first, "workload");
    text_addf(&contest.out, "For %s on %s%s, ", model ? model : "an unknown model",
              workload ? "the workload " : "an unknown workload", workload ? workload : "");
    (is_ranked(&contest, first) ? tell_winner : tell_no_winner)(&contest);
    add_names(&contest, lacks_gpus, " Not ranked for lack of a GPU count: ", ".", ".");
    add_names(&contest, lacks_price, " Not ranked for lack of a price: ", ".", ".");
    add_names(&contest, lacks_throughput, " Not ranked for lack of output throughput: ", ".", ".");
    if (end - first > 1 && (!model || !workload)) {
        text_addf(&contest.out, " These runs don't record their %s, so they may not be comparable.",
                  model      ? "lengths"
                  : workload ? "model"
                             : "model or lengths");
    }
    return text_take(&contest.out);
}

char *ranking_remark(const struct ranking *ranking, size_t row) {
    const struct contest contest = {.ranking = ranking};
    struct text out = {0};
    text_add(&out, number(&contest, row, "tied") == 1 ? "tied" : "");
    if (!text_equal(words(&contest, row, "verdict"), "meets")) {
        text_join(&out, ", ", words(&contest, row, "verdict"));
    }
    if (words(&contest, row, "failing_limit")) {
        text_join(&out, ": ", words(&contest, row, "failing_limit"));
    }
    if (!meets(&contest, row)) {
        text_add(&out, " at ");
        spell_load(&out, ranking->rows, row, "judged_x");
        text_truncate(&out, out.length - (text_ends_with(out.data, " at ") ? strlen(" at ") : 0));
    }
    if (meets(&contest, row) && !is_ranked(&contest, row)) {
        text_join(&out, ", ",
                  lacks_gpus(&contest, row)    ? "no GPU count"
                  : lacks_price(&contest, row) ? "no price"
                                               : "no throughput");
    }
    if (!out.length) {
        text_free(&out);
    }
    return out.data;
}

void ranking_describe_slo(struct text *out, const struct rows *slo) {
    const char *joint = " with";
    text_addf(out, "%g%% of requests succeed", 100 * rows_number(slo, 0, "attainment"));
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (!isnan(rows_number(slo, 0, limits[i].column))) {
            text_addf(out, "%s %s under %g ms", joint, limits[i].name,
                      rows_number(slo, 0, limits[i].column));
            joint = " and";
        }
    }
}
