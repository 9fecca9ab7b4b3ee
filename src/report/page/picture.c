#include "report/page/picture.h"

#include "base/mem.h"
#include "report/page/chart.h"
#include "report/page/sections.h"
#include "report/pivot_forms.h"

#include <math.h>
#include <string.h>

enum { MOST_WORKLOADS = 12, FOOTER = 24 };

/* Users' text is escaped, so this starts a chart and nothing else. */
static const char opening[] = "<svg ";

bool picture_finish(struct text *out, struct text *charts, bool whole, struct error *error) {
    size_t count = 0;
    for (const char *at = text_string(charts); (at = strstr(at, opening)); at++) {
        count++;
    }
    size_t abreast = count > 4 ? 3 : count > 1 ? 2 : 1;
    struct text body = {0};
    double top = 0;
    double bottom = 0;
    const char *at = text_string(charts);
    for (size_t i = 0; i < count; i++) {
        const char *next = strstr(at + 1, opening);
        const char *size = strstr(at, "viewBox=\"0 0 ") + strlen("viewBox=\"0 0 ");
        double height = strtod(strchr(size, ' '), NULL);
        top = i % abreast ? top : bottom;
        bottom = fmax(bottom, top + height);
        text_addf(&body, "%sx=\"%zu\" y=\"%.0f\" width=\"%d\" height=\"%.0f\" ", opening,
                  i % abreast * CHART_WIDTH, top, CHART_WIDTH, height);
        at += strlen(opening);
        text_append(&body, at, next ? (size_t)(next - at) : strlen(at));
        at = next ? next : "";
    }
    if (!whole) {
        bottom += FOOTER;
        chart_text(&body, 14, bottom - 8, " font-family=\"sans-serif\" font-size=\"11.5\"",
                   "There is more than fits here; use a filter for the rest.");
    }
    text_addf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%.0f\" viewBox=\"0 0 %zu %.0f\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n%s</svg>\n",
        abreast * CHART_WIDTH, bottom, abreast * CHART_WIDTH, bottom, text_string(&body));
    text_free(&body);
    text_free(charts);
    return count || FAIL(error, "there is nothing to draw");
}

bool picture_add_lengths(struct text *charts, struct store *store, bool *whole,
                         struct error *error) {
    struct strings figures = strings_split("output_throughput,median_ttft_ms,mean_ttft_ms", ',');
    struct pivot_request request = {figures, pivot_axis_of(store), "setup", NULL};
    struct rows points = {0};
    bool by_length = !text_equal(request.rows, "x");
    bool ok = by_length ? pivot_read(store, &request, &points, error) : store_ok(store, error);
    for (size_t i = 0, before = 0; ok && by_length && i < figures.count; i++) {
        if (i == 2 && charts->length > before) { /* the mean only stands in for the median */
            break;
        }
        struct pivot pivot = {0};
        before = charts->length;
        request.figures = (struct strings){.items = &figures.items[i], .count = 1};
        if (pivot_make(&points, &request, &pivot, &(struct error){0})) {
            *whole &= pivot_draw(charts, &pivot, NULL);
        }
        pivot_free(&pivot);
    }
    rows_free(&points);
    strings_free(&figures);
    return ok;
}

static bool draw_workloads(struct text *out, struct store *store, double at_intvty,
                           struct error *error) {
    struct html_data data = {.request = &(struct html_request){.at_intvty = at_intvty}};
    struct strings drawings = {0};
    bool ok = html_data_read(&data, store, error);
    bool whole = true;
    for (size_t i = 0, drawn = 0; ok && i < data.workloads.count; i++) {
        struct html_workload workload = data.workloads.items[i];
        size_t start = drawings.count;
        bool has_room = drawn < MOST_WORKLOADS && i < HTML_MOST_WORKLOADS;
        whole = whole && has_room && workload.count <= HTML_MOST_SETUPS;
        workload.count = workload.count < HTML_MOST_SETUPS ? workload.count : HTML_MOST_SETUPS;
        if (has_room) {
            html_draw_curves(&drawings, NULL, &data, &workload, true);
            drawn += drawings.count > start;
        }
    }
    struct text charts = {0};
    for (size_t i = 0; i < drawings.count; i++) {
        text_add(&charts, drawings.items[i]);
    }
    strings_free(&drawings);
    ok = ok && picture_finish(out, &charts, whole, error);
    text_free(&charts);
    html_data_free(&data);
    return ok;
}

bool picture_of_report(struct text *out, struct store *store, double at_intvty,
                       struct error *error) {
    struct text charts = {0};
    bool whole = true;
    bool ok = picture_add_lengths(&charts, store, &whole, error) &&
              (charts.length ? picture_finish(out, &charts, whole, error)
                             : draw_workloads(out, store, at_intvty, error));
    text_free(&charts);
    return ok;
}
