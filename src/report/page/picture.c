#include "report/page/picture.h"

#include "base/mem.h"
#include "report/page/chart_parts.h"
#include "report/page/sections.h"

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

/* Returns whether all is drawn. */
static bool draw_workloads(struct strings *charts, const struct html_data *data) {
    bool whole = true;
    for (size_t i = 0, drawn = 0; i < data->workloads.count; i++) {
        struct html_workload workload = data->workloads.items[i];
        size_t start = charts->count;
        bool has_room = drawn < MOST_WORKLOADS && i < HTML_MOST_WORKLOADS;
        whole = whole && has_room && workload.count <= HTML_MOST_SETUPS;
        workload.count = workload.count < HTML_MOST_SETUPS ? workload.count : HTML_MOST_SETUPS;
        if (has_room) {
            html_draw_curves(charts, NULL, data, &workload, true);
            drawn += charts->count > start;
        }
    }
    return whole;
}

bool picture_of_report(struct text *out, struct store *store, double at_intvty,
                       struct error *error) {
    struct html_data data = {.request = &(struct html_request){.at_intvty = at_intvty}};
    bool ok = html_data_read(&data, store, error);
    if (ok) {
        struct strings drawings = {0};
        struct text charts = {0};
        bool whole = html_draw_lengths(&drawings, &data);
        whole = drawings.count ? whole : draw_workloads(&drawings, &data);
        for (size_t i = 0; i < drawings.count; i++) {
            text_add(&charts, drawings.items[i]);
        }
        strings_free(&drawings);
        ok = picture_finish(out, &charts, whole, error);
    }
    html_data_free(&data);
    return ok;
}
