/* What each set-up serves at one speed per user, and which speed that is. */
#include "base/mem.h"
#include "report/page/data.h"

#include <math.h>

/* Tokens/s per user. Among equally good ones, the earlier wins. */
static const double round_speeds[] = {30,  20,  50,  10,  15,   40, 75, 100,
                                      150, 200, 300, 500, 1000, 5,  2,  1};

/* Until an estimate replaces them, the figures are those of the frontier's slow end. */
static void measure_frontier(const struct html_data *data, struct html_setup *setup) {
    const struct rows *points = &data->rows[HTML_POINTS];
    const struct rows *frontier = &data->rows[HTML_FRONTIER];
    setup->slowest = setup->fastest = setup->throughput = setup->per_gpu = NAN;
    for (size_t point = setup->points.first; point < setup->points.end; point++) {
        size_t row = html_frontier_row(data, point);
        double speed = rows_number(points, point, "median_intvty");
        if (rows_number(frontier, row, "on_frontier") != 1) {
            continue;
        }
        setup->fastest = fmax(setup->fastest, speed);
        if (!(speed >= setup->slowest)) {
            setup->slowest = speed;
            setup->throughput = rows_number(points, point, "output_throughput");
            setup->per_gpu = rows_number(frontier, row, "output_tput_per_cluster_gpu");
        }
    }
}

/* Of the round speeds from `least` up, the one that the most frontiers span, and then that the most
 * reach. NaN if none is reached. */
static double choose_speed(const struct html_data *data, double least) {
    double best = NAN;
    size_t best_score = 0;
    for (size_t i = 0; i < COUNT(round_speeds); i++) {
        double speed = round_speeds[i];
        size_t score = 0;
        for (size_t j = 0; j < data->setups.count; j++) {
            const struct html_setup *setup = &data->setups.items[j];
            if (setup->fastest >= speed) {
                score += setup->slowest <= speed ? data->setups.count + 1 : 1;
            }
        }
        if (speed >= least && score > best_score) {
            best = speed;
            best_score = score;
        }
    }
    return best;
}

/* One that meets the SLO's limit on TPOT, if some set-up is that fast. */
static double default_speed(const struct html_data *data) {
    double limit_ms = html_slo(data, "tpot_ms");
    double speed = choose_speed(data, limit_ms > 0 ? 1000 / limit_ms : 0);
    speed = isnan(speed) ? choose_speed(data, 0) : speed;
    return isnan(speed) ? round_speeds[0] : speed;
}

bool html_rank(struct html_data *data, struct store *store, double at_intvty, struct error *error) {
    for (size_t i = 0; i < data->setups.count; i++) {
        measure_frontier(data, &data->setups.items[i]);
    }
    data->speed_chosen = isnan(at_intvty);
    data->speed = data->speed_chosen ? default_speed(data) : at_intvty;
    struct view_request request = {.name = "at_intvty",
                                   .embedded = true,
                                   .whole = true,
                                   .parameter = data->speed,
                                   .sort = "series_id"};
    struct rows estimates = {0};
    bool ok = store_read(store, &request, &estimates, error);
    for (size_t i = 0; ok && i < data->setups.count; i++) {
        struct html_setup *setup = &data->setups.items[i];
        struct html_span found = html_rows_with(&estimates, "series_id", setup->series_id);
        setup->at_least = setup->slowest > data->speed;
        if (!setup->at_least && found.first < found.end) {
            setup->throughput = rows_number(&estimates, found.first, "output_throughput");
            setup->per_gpu = rows_number(&estimates, found.first, "output_tput_per_cluster_gpu");
        }
    }
    rows_free(&estimates);
    return ok;
}
