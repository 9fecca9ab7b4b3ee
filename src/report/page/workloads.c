/* The first part of the summary: a card for each model and workload, with its answer and charts. */
#include "base/mem.h"
#include "model/kinds.h"
#include "report/page/chart_style.h"
#include "report/page/grid.h"
#include "report/page/sections.h"
#include "report/page/words.h"
#include "report/text/display.h"

enum { OPEN_CARDS = 2, LISTED_CARDS = 8, CHARTED_CARDS = 12, MOST_POINTS = 48 };
enum { MOST_SHARED_LETTERS = 100 };

/* On paper, cards come whole until they have so many rows; the rest give their headline. */
enum { PRINTED_ROWS = 54, ROWS_AROUND_A_TABLE = 5 };

/* The labels that the set-ups agree in, which their names leave out. */
static void fill_shared(cJSON *card, const struct rows *points,
                        const struct html_workload *workload) {
    static const char *const labels[][2] = {{"hardware", ""},
                                            {"framework", ""},
                                            {"precision", ""},
                                            {"gpus", "GPUs: "},
                                            {"variant", ""}};
    struct text shared = {0};
    for (size_t i = 0; i < COUNT(labels); i++) {
        const struct cell *first = rows_cell(points, workload->setups->points.first, labels[i][0]);
        size_t same = 1;
        while (same < workload->count &&
               cell_equal(first,
                          rows_cell(points, workload->setups[same].points.first, labels[i][0]))) {
            same++;
        }
        if (same == workload->count && first->type != CELL_NULL) {
            text_join(&shared, HTML_DOT, labels[i][1]);
            cell_write(&shared, first);
        }
    }
    size_t fits = display_fit(text_string(&shared), MOST_SHARED_LETTERS);
    if (fits < shared.length) {
        text_truncate(&shared, fits);
        text_add(&shared, "…");
    }
    fill_take(card, "shared", &shared);
}

/* The figures at each load, for runs that no SLO is about, such as offline ones. */
static void fill_points(cJSON *card, const char *name, const struct rows *points,
                        const struct html_workload *workload) {
    static const struct grid_column parts[] = {
        {"output_throughput", "output", "tokens/s", "n"},
        {"total_throughput", "input and output", "tokens/s", "n"},
        {"mean_e2e_ms", "whole reply", "mean, ms", "n"},
        {"per_utt_ms", "per utterance", "ms", "n"},
        {"speedup", "speedup", "over the smallest batch", "n"},
        {NULL, "warnings", NULL, "words warning flag"},
    };
    struct grid grid = {.columns = parts, .width = COUNT(parts)};
    size_t count = 0;
    size_t all = 0;
    for (const struct html_setup *at = workload->setups; at < workload->setups + workload->count;
         at++) {
        all += at->points.end - at->points.first;
        for (size_t row = at->points.first; row < at->points.end && count < MOST_POINTS;
             row++, count++) {
            grid_add_row(&grid, at, html_load_name(points, row, "x"));
            grid_add_figures(&grid, points, row);
            grid_add_warnings(&grid, points, row);
        }
    }
    grid_finish(&grid, card, name, "load");
    if (count < all) {
        FILL_NOTE(card, "Left out of the table: the last %zu of %zu points.", all - count, all);
    }
}

static void fill_charts(cJSON *card, const struct html_data *data, struct html_workload workload) {
    size_t all = workload.count;
    struct strings charts = {0};
    workload.count = all < CHART_LINES ? all : CHART_LINES;
    html_draw_curves(&charts, card, data, &workload, false);
    for (size_t i = 0; i < charts.count; i++) {
        fill_text(i ? fill_list(card, "charts") : card, i ? NULL : "chart", charts.items[i]);
    }
    fill_flag(card, "has_charts", charts.count > 1);
    fill_flag(card, "loads_vary", workload.points > all);
    if (charts.count && workload.count < all) {
        FILL_NOTE(card, "The charts show the first %d of %zu set-ups.", CHART_LINES, all);
    }
    strings_free(&charts);
}

static void fill_card(cJSON *card, const struct html_data *data, size_t index) {
    const struct rows *points = &data->rows[HTML_POINTS];
    const struct html_workload *whole = &data->workloads.items[index];
    struct html_workload listed = *whole;
    while (listed.count && whole->setups[listed.count - 1].place == SIZE_MAX) {
        listed.count--;
    }
    size_t rivals = listed.count;
    listed.count = rivals < HTML_MOST_SETUPS ? rivals : HTML_MOST_SETUPS;
    fill_text(card, "title", whole->title);
    fill_flag(card, "is_open", index < OPEN_CARDS);
    fill_flag(card, "is_first", !index);
    fill_format(card, "point", "%.0f",
                rows_number(points, whole->setups->points.first, "point_id"));
    fill_shared(card, points, whole);
    if (!rivals) {
        fill_text(card, "no_winner", "Only earlier commits or versions of set-ups were measured");
        fill_points(card, "table", points, whole);
    } else {
        html_fill_verdict(card, data, &listed);
        html_fill_ranking(card, data, &listed);
        if (kind_has(rows_text(points, whole->setups->points.first, "kind"), KIND_SERVED)) {
            html_fill_capacity(card, data, &listed);
        } else {
            fill_points(card, "loads", points, &listed);
        }
        if (listed.count < rivals) {
            FILL_NOTE(card, "Left out of the tables: the last %zu of %zu set-ups.",
                      rivals - listed.count, rivals);
        }
        if (rivals < whole->count) {
            FILL_NOTE(card,
                      "Left out of the tables: %zu earlier commits or versions of these set-ups.",
                      whole->count - rivals);
        }
    }
    if (index < CHARTED_CARDS && whole->points > 1) {
        fill_charts(card, data, *whole);
    }
}

void html_fill_workloads(cJSON *section, const struct html_data *data) {
    size_t count = data->workloads.count;
    size_t rows = 0;
    for (size_t i = 0; i < count && i < HTML_MOST_WORKLOADS; i++) {
        cJSON *card = fill_foldable(section, i, LISTED_CARDS);
        size_t setups = data->workloads.items[i].count;
        rows += ROWS_AROUND_A_TABLE + (setups < GRID_ROWS_ON_PAPER ? setups : GRID_ROWS_ON_PAPER);
        fill_card(card, data, i);
        fill_flag(card, "is_printed", rows <= PRINTED_ROWS);
    }
    if (count > CHARTED_CARDS) {
        FILL_NOTE(section, "The summary has charts for the %d workloads with the most points.",
                  CHARTED_CARDS);
    }
    if (count > HTML_MOST_WORKLOADS) {
        FILL_NOTE(section, "Left out of the summary: the %zu smallest of %zu workloads.",
                  count - HTML_MOST_WORKLOADS, count);
    }
}
