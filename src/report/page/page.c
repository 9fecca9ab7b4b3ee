/* The frame of the page: its heading, and the values of each section. */
#include "report/page/page.h"

#include "analysis/ranking.h"
#include "base/mem.h"
#include "report/page/chart_style.h"
#include "report/page/sections.h"

#include <math.h>

static const struct {
    const char *name;
    void (*fill)(cJSON *section, const struct html_data *data);
} sections[] = {
    {"best", html_fill_best},         {"capacity", html_fill_capacity},
    {"warnings", html_fill_warnings}, {"charts", html_fill_charts},
    {"tables", html_fill_tables},
};

static void fill_scope(cJSON *page, const struct html_data *data) {
    const struct rows *summary = &data->rows[HTML_SUMMARY];
    size_t runs = (size_t)rows_number(summary, 0, "runs");
    size_t undated = (size_t)rows_number(summary, 0, "undated");
    const char *first = rows_text(summary, 0, "first_day");
    const char *last = rows_text(summary, 0, "last_day");
    struct text scope = {0};
    text_addf(&scope, "%zu run%s of %zu set-up%s, on %zu workload%s", runs, html_plural(runs),
              data->setups.count, html_plural(data->setups.count), data->workloads.count,
              html_plural(data->workloads.count));
    if (first) {
        text_addf(&scope, text_equal(first, last) ? ", measured %s" : ", measured %s to %s", first,
                  last);
    }
    if (first && undated) {
        text_addf(&scope, " (%zu without a date)", undated);
    }
    fill_take(page, "scope", &scope);
}

static void fill_slo(cJSON *page, const struct html_data *data) {
    struct text slo = {0};
    ranking_describe_slo(&slo, &data->rows[HTML_SUMMARY]);
    fill_take(page, "slo", &slo);
}

static void write_page(struct text *out, const struct html_data *data) {
    cJSON *page = fill_object(NULL, NULL);
    struct text dark = {0};
    chart_style_dark(&dark);
    fill_take(page, "dark_charts", &dark);
    fill_text(page, "version", BENCHDB_VERSION);
    if (data->setups.count || rows_count(&data->rows[HTML_HEALTH])) {
        fill_scope(page, data);
        fill_slo(page, data);
        for (size_t i = 0; i < COUNT(sections); i++) {
            sections[i].fill(fill_object(page, sections[i].name), data);
        }
    }
    fill_template(out, "page.html", page);
    cJSON_Delete(page);
}

bool html_report(struct text *page, struct store *store, const struct html_request *request,
                 struct error *error) {
    struct html_data data = {0};
    bool ok = html_data_read(&data, store, request->at_intvty, error);
    if (ok) {
        write_page(page, &data);
    }
    html_data_free(&data);
    return ok;
}
