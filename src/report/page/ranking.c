/* A workload's ranking and its sentences, as `benchdb best` gives them. */
#include "analysis/sentences.h"
#include "base/mem.h"
#include "model/kinds.h"
#include "report/page/grid.h"
#include "report/page/sections.h"
#include "report/page/words.h"
#include "report/text/display.h"

#include <math.h>

struct ranking html_ranking(const struct html_data *data) {
    return (struct ranking){&data->rows[HTML_RANKING],
                            &data->rows[HTML_SUMMARY],
                            {.figure = data->request->by_cost ? COST_FIGURE : NULL,
                             .demand_rps = data->request->demand_rps}};
}

static void add_at_speed(struct grid *grid, const struct rows *rows, double series_id) {
    size_t row = html_row_with(rows, "series_id", series_id);
    double per_gpu = rows_number(rows, row, "output_tput_per_cluster_gpu");
    grid_add_figure(grid, rows_number(rows, row, "at_least") == 1 ? "≥ " : "",
                    isnan(per_gpu) ? rows_number(rows, row, "output_throughput") : per_gpu,
                    isnan(per_gpu) ? " in all" : "");
}

/* The set-up's best figure where the SLO keeps it from that, with its load if that is not the
 * row's. */
static void add_free_score(struct grid *grid, const struct ranking *ranking, size_t row) {
    const struct rows *rows = ranking->rows;
    double score = rows_number(rows, row, "free_score");
    score = score == rows_number(rows, row, "score") ? NAN : score;
    cJSON *cell = grid_add_figure(grid, ranking_is_by_cost(ranking) ? "$" : "", score, "");
    if (!isnan(score) &&
        !cell_equal(rows_cell(rows, row, "free_x"), rows_cell(rows, row, "judged_x"))) {
        char *load = html_load_name(rows, row, "free_x");
        fill_text(cell, "below", load);
        free(load);
    }
}

/* The load has a column of its own, so a row that doesn't meet the SLO needs fewer words than in
 * the terminal. */
static void add_remark(struct grid *grid, const struct ranking *ranking, size_t row) {
    const char *verdict = rows_text(ranking->rows, row, "verdict");
    const char *breach = html_breach(rows_text(ranking->rows, row, "failing_limit"));
    char *remark = text_equal(verdict, "fails")    ? text_format("fails: %s", breach)
                   : text_equal(verdict, "unsure") ? mem_strdup("not proven")
                                                   : ranking_remark(ranking, row);
    grid_add_text(grid, remark);
    free(remark);
}

/* The answer in a line, for a card that is folded. */
static void fill_headline(cJSON *card, const struct contest *contest,
                          const struct html_workload *workload) {
    const struct rows *rows = contest->rows;
    size_t row = contest->first;
    struct text figure = {0};
    if (isnan(rows_number(rows, row, "rank"))) {
        text_add(&figure, ranking_meets(rows, row) ? "No set-up can be ranked"
                                                   : "No set-up is shown to meet the SLO");
        if (rows_number(rows, row, "rank_without_slo") == 1) {
            text_addf(&figure, "; without it, %s %s ", workload->setups->name,
                      contest_is_solo(contest) ? "has" : "leads with");
            ranking_add_score(&figure, rows, row, "free_score");
        }
        fill_take(card, "no_winner", &figure);
        return;
    }
    ranking_add_score(&figure, rows, row, "score");
    ranking_add_load(&figure, rows, row, "x");
    if (kind_has(rows_text(rows, row, "kind"), KIND_SERVED) &&
        !isnan(rows_number(rows, row, "request_throughput"))) {
        text_add(&figure, ", serving ");
        html_number(&figure, rows_number(rows, row, "request_throughput"));
        text_add(&figure, " requests/s");
    }
    text_add(&figure, rows_number(rows, row, "tied") == 1 ? ", tied" : "");
    if (!text_equal(rows_text(rows, row, "verdict"), "meets")) {
        text_join(&figure, ", ", rows_text(rows, row, "verdict"));
    }
    text_add(&figure, rows_text(rows, row, "warnings") ? ", with warnings" : "");
    size_t unranked = 0;
    for (size_t at = row; at < contest->end; at++) {
        unranked += ranking_meets(rows, at) && isnan(rows_number(rows, at, "rank"));
    }
    if (unranked) {
        text_addf(&figure, "; %zu could not be ranked", unranked);
    }
    size_t fastest = contest_fastest_in_all(contest);
    if (fastest != row && fastest < contest->end) {
        text_addf(&figure, "; in total, %s is the fastest", contest_name(contest, fastest));
    }
    fill_flag(card, "is_solo", contest_is_solo(contest));
    fill_text(card, "winner", workload->setups->name);
    fill_take(card, "figure", &figure);
}

void html_fill_verdict(cJSON *card, const struct html_data *data,
                       const struct html_workload *workload) {
    const struct ranking ranking = html_ranking(data);
    const struct contest contest = contest_at(&ranking, workload->setups->place);
    char *verdict = tell_contest(&contest, TELL_ALL);
    fill_headline(card, &contest, workload);
    fill_text(card, "verdict", verdict);
    free(verdict);
}

void html_fill_ranking(cJSON *card, const struct html_data *data,
                       const struct html_workload *workload) {
    const struct ranking ranking = html_ranking(data);
    const struct rows *rows = ranking.rows;
    size_t winner = workload->setups->place;
    size_t end = ranking_contest_end(rows, winner);
    const char *figure = rows_text(rows, winner, "figure");
    char *score_title = display_words(figure ? figure : "score");
    bool has_own_column =
        !figure || text_in(figure, "output_tput_per_cluster_gpu output_throughput " COST_FIGURE);
    char *speed = text_format("%g tokens/s per user", data->request->at_intvty);
    const char *unit = html_unit(figure ? figure : "score");
    char *free_title = text_format("%s without the SLO", score_title);
    bool all_meet = true;
    for (size_t row = winner; row < end; row++) {
        all_meet = all_meet && ranking_meets(rows, row);
    }
    const struct grid_column parts[] = {
        {has_own_column ? "" : "score", score_title, unit, "n"},
        {"output_tput_per_cluster_gpu", "output per GPU", "tokens/s", "n"},
        {"output_throughput", "output", "tokens/s", "n"},
        {"usd_per_m_output_tokens", "cost", "1M output tokens", "n"},
        {"replicas", "replicas", NULL, "n"},
        {"gpus_needed", "GPUs", "needed", "n"},
        {"usd_per_hour", "cost", "an hour", "n"},
        {NULL, "per GPU at", speed, "n"},
        {NULL, free_title, unit, "n"},
        {NULL, "remark", NULL, "words flag"},
        {NULL, "warnings", NULL, "words warning flag"},
    };
    struct grid grid = {.columns = parts, .width = COUNT(parts)};
    for (const struct html_setup *at = workload->setups; at < workload->setups + workload->count;
         at++) {
        cJSON *row = grid_add_row(&grid, at, html_load_name(rows, at->place, "judged_x"));
        double share = ranking_lead(rows, at->place, winner, "score");
        if (!isnan(rows_number(rows, at->place, "rank")) && end > winner + 1) {
            fill_format(row, "rank", "%.0f", rows_number(rows, at->place, "rank"));
            fill_format(row, "share", "%.0f", 100 * (isnan(share) ? 1 : share));
        }
        grid_add_figures(&grid, rows, at->place);
        add_at_speed(&grid, &data->at_speed, at->series_id);
        if (all_meet) {
            grid_add_text(&grid, NULL);
        } else {
            add_free_score(&grid, &ranking, at->place);
        }
        add_remark(&grid, &ranking, at->place);
        grid_add_warnings(&grid, rows, at->place);
    }
    grid_finish(&grid, card, "table", "load");
    free(score_title);
    free(free_title);
    free(speed);
}
