/* The frame of the page: its heading, and the values of each section. */
#include "report/page/page.h"

#include "analysis/ranking.h"
#include "base/mem.h"
#include "report/page/chart_style.h"
#include "report/page/explorer.h"
#include "report/page/paths.h"
#include "report/page/script.h"
#include "report/page/sections.h"
#include "report/text/display.h"
#include "store/query/request_counts.h"
#include "store/query/shares.h"

#include <math.h>

static void fill_scope(cJSON *page, const struct html_data *data) {
    const struct rows *summary = &data->rows[HTML_SUMMARY];
    size_t runs = (size_t)rows_number(summary, 0, "runs");
    size_t undated = (size_t)rows_number(summary, 0, "undated");
    const char *first = rows_text(summary, 0, "first_day");
    const char *last = rows_text(summary, 0, "last_day");
    struct text scope = {0};
    text_addf(&scope, "%zu benchmark run%s", runs, html_plural(runs));
    if (first) {
        text_addf(&scope, text_equal(first, last) ? ", measured %s" : ", measured %s to %s", first,
                  last);
    }
    if (first && undated) {
        text_addf(&scope, " (%zu without a date)", undated);
    }
    fill_take(page, "scope", &scope);
}

static void fill_number(cJSON *page, const char *name, double number) {
    if (!isnan(number)) {
        fill_format(page, name, "%.10g", number);
    }
}

/* What the page was asked, and so what its answers rest on. */
static void fill_question(cJSON *page, const struct html_data *data) {
    const struct rows *points = &data->rows[HTML_POINTS];
    struct text slo = {0};
    for (size_t row = 0; row < rows_count(points) && !slo.length; row++) {
        if (rows_number(points, row, "served") == 1) {
            ranking_describe_slo(&slo, &data->rows[HTML_SUMMARY]);
        }
    }
    fill_take(page, "slo", &slo);
    fill_text(page, "filters", data->request->filters);
    fill_flag(page, "by_cost", data->request->by_cost);
    fill_number(page, "e2e_limit", html_slo(data, "e2e_ms"));
    fill_number(page, "demand", data->request->demand_rps);
    fill_number(page, "speed", data->request->at_intvty);
}

static void fill_prices(cJSON *page, const struct rows *prices) {
    struct text list = {0};
    for (size_t row = 0; row < rows_count(prices); row++) {
        text_join(&list, ", ", rows_text(prices, row, "hardware"));
        text_add(&list, " $");
        spell_number(&list, rows_number(prices, row, "usd_per_gpu_hour"), 2);
    }
    fill_take(page, "prices", &list);
}

static void fill_frame(cJSON *page, const struct html_request *request) {
    struct text rules = {0};
    chart_style_rules(&rules, false);
    fill_take(page, "light_colours", &rules);
    chart_style_rules(&rules, true);
    fill_take(page, "dark_colours", &rules);
    fill_text(page, "heading",
              request->title && *request->title ? request->title : "Benchmark report");
    fill_text(page, "version", BENCHDB_VERSION);
    fill_text(page, "script", page_script.text);
    fill_text(page, "script_hash", page_script.hash);
    fill_text(page, "licence", page_script.licence);
}

static void shorten_paths(const struct html_data *data, const struct explorer *explorer) {
    struct html_paths paths = {0};
    html_paths_add(&paths, &data->rows[HTML_FINDINGS]);
    for (size_t i = 0; i < EXPLORER_SOURCE_COUNT; i++) {
        html_paths_add(&paths, &explorer->rows[i]);
    }
    html_paths_shorten(&paths);
}

static void write_page(struct text *out, cJSON *page, const struct html_data *data,
                       const struct explorer *explorer) {
    fill_frame(page, data->request);
    fill_question(page, data);
    fill_prices(page, &explorer->rows[EXPLORER_PRICES]);
    if (data->setups.count) {
        fill_scope(page, data);
        html_fill_workloads(fill_object(page, "workloads"), data);
        html_fill_lengths(page, data);
        html_fill_factors(page, &data->rows[HTML_FACTORS]);
        html_fill_findings(fill_object(page, "findings"), data);
    }
    if (rows_count(&explorer->history.changes)) {
        html_fill_changes(fill_object(page, "changes"), &explorer->history.changes);
    }
    if (data->setups.count || rows_count(&explorer->rows[EXPLORER_GPU_LOGS])) {
        explorer_fill(fill_object(page, "explorer"), explorer, data);
    }
    fill_template(out, "page.html", page);
}

bool html_report(struct text *page, struct store *store, const struct html_request *request,
                 struct error *error) {
    struct html_data data = {.request = request};
    struct explorer explorer = {0};
    cJSON *values = fill_object(NULL, NULL);
    bool ok = store_count_requests(store, error);
    store_share_ranking(store);
    ok = ok && html_data_read(&data, store, error) && explorer_read(&explorer, store, error) &&
         (!data.setups.count ||
          html_fill_opening(values, store, &data, &explorer.history.changes, error));
    if (ok) {
        shorten_paths(&data, &explorer);
        write_page(page, values, &data, &explorer);
    }
    cJSON_Delete(values);
    explorer_free(&explorer);
    html_data_free(&data);
    return ok;
}
