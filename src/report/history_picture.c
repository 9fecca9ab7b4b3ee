#include "report/history_picture.h"

#include "base/mem.h"
#include "report/page/chart.h"
#include "report/page/picture.h"
#include "report/text/display.h"

#include <math.h>
#include <time.h>

enum { MOST_LINES = 4 * CHART_LINES };

#define UNIX_EPOCH 2440587.5 /* as a Julian day */

static void write_date(char date[16], double day) {
    time_t seconds = (time_t)((day - UNIX_EPOCH) * 86400 + 0.5);
    struct tm parts;
    if (!gmtime_r(&seconds, &parts) || !strftime(date, 16, "%Y-%m-%d", &parts)) {
        *date = '\0';
    }
}

/* Returns whether all its lines are drawn. */
static bool draw_metric(struct text *out, const struct rows *levels, const char *metric,
                        double first_day, bool only_changed) {
    char date[16];
    write_date(date, first_day);
    char *x_label = text_format("days since %s", date);
    char *y_label = display_axis(metric);
    struct chart chart = {.title = y_label,
                          .x = {.label = x_label, .scale = CHART_FROM_ZERO},
                          .y = {.label = y_label, .scale = CHART_FROM_ZERO}};
    size_t lines = 0;
    double track = NAN;
    for (size_t row = 0; row < rows_count(levels); row++) {
        if (!text_equal(rows_text(levels, row, "metric"), metric) ||
            (only_changed && rows_number(levels, row, "changed") == 0)) {
            continue;
        }
        if (rows_number(levels, row, "track") != track) {
            track = rows_number(levels, row, "track");
            if (++lines > MOST_LINES) {
                break;
            }
            if ((lines - 1) % CHART_LINES == 0) {
                chart_add_panel(&chart, "");
            }
            chart_add_line(&chart, rows_text(levels, row, "name"), (lines - 1) % CHART_LINES);
        }
        struct chart_point point = {.x = rows_number(levels, row, "day") - first_day,
                                    .y = rows_number(levels, row, "value")};
        struct text tip = {0};
        write_date(date, rows_number(levels, row, "day"));
        text_addf(&tip, "%s: ", date);
        spell_figure(&tip, point.y);
        point.tip = text_take(&tip);
        chart_add_point(&chart, point);
    }
    chart_finish(out, &chart);
    free(x_label);
    free(y_label);
    return lines <= MOST_LINES;
}

bool history_draw(struct text *out, const struct rows *levels, struct error *error) {
    struct strings metrics = {0};
    double first_day = INFINITY;
    bool any_changed = false;
    for (size_t row = 0; row < rows_count(levels); row++) {
        first_day = fmin(first_day, rows_number(levels, row, "day"));
        any_changed = any_changed || rows_number(levels, row, "changed") == 1;
        if (!strings_contain(&metrics, rows_text(levels, row, "metric"))) {
            strings_add(&metrics, rows_text(levels, row, "metric"));
        }
    }
    struct text charts = {0};
    bool whole = true;
    for (size_t i = 0; i < metrics.count; i++) {
        whole &= draw_metric(&charts, levels, metrics.items[i], first_day, any_changed);
    }
    strings_free(&metrics);
    return picture_finish(out, &charts, whole, error);
}
