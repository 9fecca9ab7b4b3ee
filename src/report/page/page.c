/* The frame of the page: its style, its heading and the order of its sections. */
#include "report/page/page.h"

#include "base/mem.h"
#include "report/page/chart_style.h"
#include "report/page/sections.h"

#include <math.h>

/* The policy is a second guard: even a label that escaped could run and load nothing. */
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
    "<meta name=\"generator\" content=\"benchdb " BENCHDB_VERSION "\">\n"
    "<title>Benchmark report</title>\n";

static const char style[] =
    ":root{color-scheme:light dark;--page:#f4f5f7;--paper:#fff;--ink:#1f2328;--faint:#59636e;"
    "--rule:#dde1e6;--accent:#0072b2;--warning:#a84400}\n"
    "body{margin:0 auto;max-width:1380px;padding:16px 24px 48px;background:var(--page);color:var(--ink);"
    "font:14px/1.45 system-ui,Helvetica,Arial,sans-serif;overflow-wrap:anywhere}\n"
    "h1{font-size:26px;margin:12px 0 4px}h2{font-size:19px;margin:30px 0 6px}\n"
    "h3{font-size:14px;margin:10px 0 2px}p{margin:6px 0}a{color:var(--accent)}nav a{margin-right:16px}\n"
    "small{font-size:12px;font-weight:400;color:var(--faint)}h3 small,summary small{margin-left:10px}\n"
    ".note{color:var(--faint);max-width:110ch}.warning{color:var(--warning)}.verdict{font-size:17px}\n"
    ".card{background:var(--paper);border:1px solid var(--rule);border-radius:8px;padding:0 14px 8px;margin:10px 0}\n"
    ".scroll{overflow:auto}.long{max-height:80vh}.long thead{position:sticky;top:0;background:var(--paper)}\n"
    "summary{cursor:pointer;font-weight:600;padding:6px 0}\n"
    "table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:4px 8px;text-align:left;white-space:nowrap}th{vertical-align:bottom;padding-top:10px}\n"
    "td{border-top:1px solid var(--rule);vertical-align:top}th small,td small{display:block}\n"
    ".n{text-align:right}td.words,.band{white-space:normal}td.words{min-width:15em}\n"
    ".long td.words{min-width:24em}.band{color:var(--accent);border-top:1px solid var(--rule)}\n"
    ".ranking{table-layout:fixed;min-width:860px}.ranking th:first-child{width:30%}\n"
    ".ranking th:nth-child(5){width:24%}.ranking th:last-child{width:15%}\n"
    ".meter{height:10px;margin-top:5px;border-radius:2px;background:var(--accent)}\n"
    ".charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(400px,100%),1fr));gap:12px;margin:12px 0}\n"
    "svg{width:100%;box-sizing:border-box;background:var(--paper);border:1px solid var(--rule);"
    "border-radius:8px;break-inside:avoid;align-self:start}\n"
    "circle{stroke:transparent;stroke-width:7}.line:hover>:first-child{stroke-width:3.5}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--page:#0f1318;--paper:#1a1f26;--ink:#e6eaf0;"
    "--faint:#a0aab6;--rule:#303741;--accent:#62b0ee;--warning:#ffa05c}\n";

static const struct {
    const char *id;
    const char *link;
    void (*write)(struct text *out, const struct html_data *data);
} sections[] = {
    {"best", "Best set-up", html_write_best},      {"capacity", "Capacity", html_write_capacity},
    {"warnings", "Warnings", html_write_warnings}, {"charts", "Charts", html_write_charts},
    {"tables", "Tables", html_write_tables},
};

static void write_scope(struct text *out, const struct html_data *data) {
    const struct rows *summary = &data->rows[HTML_SUMMARY];
    size_t runs = (size_t)rows_number(summary, 0, "runs");
    size_t undated = (size_t)rows_number(summary, 0, "undated");
    const char *first = rows_text(summary, 0, "first_day");
    const char *last = rows_text(summary, 0, "last_day");
    text_addf(out, "<p>%zu run%s of %zu set-up%s, on %zu workload%s", runs, html_plural(runs),
              data->setups.count, html_plural(data->setups.count), data->workloads.count,
              html_plural(data->workloads.count));
    if (first) {
        text_add(out, ", measured ");
        html_text(out, first);
        text_add(out, text_equal(first, last) ? "" : " to ");
        html_text(out, text_equal(first, last) ? "" : last);
    }
    if (first && undated) {
        text_addf(out, " (%zu without a date)", undated);
    }
    text_add(out, ".</p>\n");
}

static void write_slo(struct text *out, const struct html_data *data) {
    static const char *const limits[][2] = {
        {"ttft_ms", "TTFT"}, {"tpot_ms", "TPOT"}, {"e2e_ms", "e2e"}};
    const char *joint = " with";
    text_addf(out, "<p>SLO: %g%% of requests succeed", 100 * html_slo(data, "attainment"));
    for (size_t i = 0; i < COUNT(limits); i++) {
        if (!isnan(html_slo(data, limits[i][0]))) {
            text_addf(out, "%s %s under %g ms", joint, limits[i][1], html_slo(data, limits[i][0]));
            joint = " and";
        }
    }
    text_add(out, ".</p>\n");
}

static void write_body(struct text *out, const struct html_data *data) {
    if (!data->setups.count && !rows_count(&data->rows[HTML_HEALTH])) {
        text_add(out, "<p>No runs are selected.</p>\n");
        return;
    }
    write_scope(out, data);
    write_slo(out, data);
    text_add(out, "<nav>");
    for (size_t i = 0; i < COUNT(sections); i++) {
        text_addf(out, "<a href=\"#%s\">%s</a> ", sections[i].id, sections[i].link);
    }
    text_add(out, "</nav>\n");
    for (size_t i = 0; i < COUNT(sections); i++) {
        text_addf(out, "<section id=\"%s\">\n", sections[i].id);
        sections[i].write(out, data);
        text_add(out, "</section>\n");
    }
}

bool html_report(struct text *page, struct store *store, double at_intvty, struct error *error) {
    struct html_data data = {0};
    bool ok = html_data_read(&data, store, at_intvty, error);
    if (ok) {
        text_addf(page, "%s<style>\n%s", head, style);
        chart_style_dark(page);
        text_add(page, "}\n</style></head>\n<body><h1>Benchmark report</h1>\n");
        write_body(page, &data);
        text_add(page, "</body></html>\n");
    }
    html_data_free(&data);
    return ok;
}
