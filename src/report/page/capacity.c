/* The second answer: how much load each set-up takes within the SLO. */
#include "base/mem.h"
#include "report/page/sections.h"
#include "report/text/display.h"

#include <math.h>

enum { OPEN_ROWS = 10, MOST_ROWS = 200 };

static const char table_head[] =
    "<div class=\"card scroll\"><table><thead><tr><th>set-up</th><th class=\"n\">highest load<small>within the SLO</small></th>"
    "<th class=\"n\">goodput<small>req/s</small></th><th class=\"n\">good<small>%</small></th>"
    "<th class=\"n\">fails at<small>load</small></th><th class=\"n\">good there<small>%</small></th>"
    "<th>what broke</th><th>outcome</th></tr></thead>\n";

static void write_figure(struct text *out, double figure, int decimals) {
    text_add(out, "<td class=\"n\">");
    if (!isnan(figure)) {
        display_number(out, figure, decimals);
    }
    text_add(out, "</td>");
}

static void write_load(struct text *out, const struct rows *rows, size_t row, const char *column) {
    struct text load = {0};
    display_load(&load, rows, row, column);
    text_add(out, "<td class=\"n\">");
    html_text(out, text_string(&load));
    text_add(out, "</td>");
    text_free(&load);
}

static void write_row(struct text *out, const struct html_setup *setup, const struct rows *rows,
                      size_t row) {
    double met = rows_number(rows, row, "attainment");
    double failing = rows_number(rows, row, "failing_attainment");
    double goodput = rows_number(rows, row, "goodput_rps");
    text_add(out, "<tr>");
    html_element(out, "td class=\"words\"", setup->name);
    write_load(out, rows, row, "x");
    write_figure(out, goodput, display_decimals(goodput));
    write_figure(out, 100 * met, 1);
    write_load(out, rows, row, "failing_x");
    write_figure(out, 100 * failing, 1);
    text_add(out, "<td>");
    html_text(out, rows_text(rows, row, "failing_limit"));
    text_add(out, "</td>");
    html_element(out, "td", rows_text(rows, row, "outcome"));
    text_add(out, "</tr>\n");
}

void html_write_capacity(struct text *out, const struct html_data *data) {
    const struct rows *rows = &data->rows[HTML_CAPACITY];
    size_t judged = 0;
    text_add(out, "<h2>Capacity within the SLO</h2>\n");
    for (size_t w = 0; w < data->workloads.count; w++) {
        const struct html_workload *workload = &data->workloads.items[w];
        bool named = false;
        for (size_t i = 0; i < workload->count; i++) {
            struct html_span found =
                html_rows_with(rows, "series_id", workload->setups[i].series_id);
            if (found.first == found.end ||
                text_equal(rows_text(rows, found.first, "outcome"), "no request data") ||
                ++judged > MOST_ROWS) {
                continue;
            }
            if (judged == 1 || judged == OPEN_ROWS + 1) {
                text_addf(out, "%s%s",
                          judged == 1
                              ? ""
                              : "</table></div><details><summary>The other set-ups</summary>",
                          table_head);
                named = false;
            }
            if (!named) {
                html_write_band(out, workload, 8);
                named = true;
            }
            write_row(out, &workload->setups[i], rows, found.first);
        }
    }
    text_addf(out, "%s%s", judged ? "</table></div>\n" : "",
              judged > OPEN_ROWS ? "</details>\n" : "");
    if (judged > MOST_ROWS) {
        html_note(out, "Left out: %zu of %zu set-ups. \"benchdb report capacity\" has them all.",
                  judged - MOST_ROWS, judged);
    }
    if (!rows_count(rows)) {
        html_note(out, "Capacity is about serving runs, and there are none.");
    } else if (judged < rows_count(rows)) {
        html_note(
            out,
            "No capacity or goodput for %zu of %zu serving set-up%s: that takes complete per-request data "
            "(--output-details in SGLang, --save-detailed in vLLM).",
            rows_count(rows) - judged, rows_count(rows), html_plural(rows_count(rows)));
    }
}
