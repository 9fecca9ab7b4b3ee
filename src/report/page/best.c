/* The first answer: the ranking, as `benchdb best` gives it. */
#include "analysis/ranking.h"
#include "base/mem.h"
#include "report/page/sections.h"

#include <math.h>

enum { OPEN_WORKLOADS = 3, MOST_WORKLOADS = 60, OPEN_ROWS = 5, MOST_ROWS = 48 };

static void fill_figure(cJSON *item, const char *name, const char *before, double figure,
                        const char *after) {
    struct text text = {0};
    if (!isnan(figure)) {
        text_add(&text, before);
        html_number(&text, figure);
        text_add(&text, after);
    }
    fill_take(item, name, &text);
}

static void fill_at_speed(cJSON *item, const struct html_data *data,
                          const struct html_setup *setup) {
    const struct rows *rows = &data->at_speed;
    struct html_span found = html_rows_with(rows, "series_id", setup->series_id);
    size_t row = found.first < found.end ? found.first : rows_count(rows);
    double per_gpu = rows_number(rows, row, "output_tput_per_cluster_gpu");
    fill_figure(item, "at_speed", rows_number(rows, row, "at_least") == 1 ? "≥ " : "",
                isnan(per_gpu) ? rows_number(rows, row, "output_throughput") : per_gpu,
                isnan(per_gpu) ? " in all" : "");
}

static void fill_row(cJSON *item, const struct ranking *ranking, size_t row, size_t winner) {
    const struct rows *rows = ranking->rows;
    double share = rows_number(rows, row, "score") / rows_number(rows, winner, "score");
    char *remark = ranking_remark(ranking, row);
    char *load = html_load_name(rows, row);
    fill_text(item, "name", rows_text(rows, row, "setup"));
    fill_figure(item, "per_gpu", "", rows_number(rows, row, "output_tput_per_cluster_gpu"), "");
    fill_figure(item, "throughput", "", rows_number(rows, row, "output_throughput"), "");
    fill_text(item, "load", isnan(rows_number(rows, row, "output_throughput")) ? NULL : load);
    if (share > 0 && ranking_contest_end(rows, winner) > winner + 1) {
        fill_format(item, "share", "%.0f", 100 * share);
    }
    fill_text(item, "remark", remark);
    fill_text(item, "warnings", rows_text(rows, row, "warnings"));
    free(remark);
    free(load);
}

/* The labels that the set-ups agree in, which their names leave out. */
static void fill_shared(cJSON *card, const struct rows *points,
                        const struct html_workload *workload) {
    static const char *const labels[][2] = {
        {"hardware", ""}, {"framework", ""}, {"precision", ""}, {"gpus", "GPUs "}, {"variant", ""}};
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
    fill_take(card, "shared", &shared);
}

static void fill_card(cJSON *card, const struct html_data *data,
                      const struct html_workload *workload) {
    const struct ranking ranking = {&data->rows[HTML_RANKING], &data->rows[HTML_SUMMARY], false,
                                    NAN};
    size_t winner = workload->setups->place;
    char *verdict = ranking_tell(&ranking, winner, ranking_contest_end(ranking.rows, winner));
    fill_text(card, "title", workload->title);
    fill_text(card, "verdict", verdict);
    fill_shared(card, &data->rows[HTML_POINTS], workload);
    for (size_t i = 0; i < workload->count && i < MOST_ROWS; i++) {
        cJSON *item = fill_foldable(card, i, OPEN_ROWS);
        fill_row(item, &ranking, workload->setups[i].place, winner);
        fill_at_speed(item, data, &workload->setups[i]);
    }
    if (workload->count > MOST_ROWS) {
        FILL_NOTE(card, "Left out: the last %zu of %zu set-ups.", workload->count - MOST_ROWS,
                  workload->count);
    }
    free(verdict);
}

void html_fill_best(cJSON *section, const struct html_data *data) {
    size_t count = 0;
    for (size_t i = 0; i < data->workloads.count; i++) {
        if (data->workloads.items[i].setups->place != SIZE_MAX && ++count <= MOST_WORKLOADS) {
            fill_card(fill_foldable(section, count - 1, OPEN_WORKLOADS), data,
                      &data->workloads.items[i]);
        }
    }
    if (!isnan(data->speed)) {
        fill_format(section, "speed", "%g", data->speed);
    }
    if (count > MOST_WORKLOADS) {
        FILL_NOTE(section, "Left out: the %zu smallest of %zu workloads.", count - MOST_WORKLOADS,
                  count);
    }
    if (count && count < data->workloads.count) {
        FILL_NOTE(section, "Not ranked, since the SLO is about serving runs: %zu of %zu workloads.",
                  data->workloads.count - count, data->workloads.count);
    }
}
