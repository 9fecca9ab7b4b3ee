/* The second part of the summary: which runs to distrust, by the kind of finding. */
#include "analysis/findings.h"
#include "base/mem.h"
#include "report/page/sections.h"
#include "report/page/words.h"

enum { MOST_WARNINGS = 30, MOST_NOTES = 5, FEW = 6 }; /* of one kind; a few are shown unfolded */

static void fill_finding(cJSON *item, const struct html_data *data, size_t row,
                         enum finding_subject subject) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    double series_id = rows_number(rows, row, "series_id");
    for (size_t i = 0; i < data->setups.count; i++) {
        if (data->setups.items[i].series_id == series_id) {
            fill_text(item, "setup", data->setups.items[i].name);
            fill_text(item, "workload", data->setups.items[i].workload);
        }
    }
    char *load = html_load_name(rows, row, "x");
    fill_format(item, "point", "%.0f", rows_number(rows, row, "point_id"));
    fill_text(item, "load", load);
    fill_text(item, "detail", rows_text(rows, row, "detail"));
    fill_text(item, "path",
              subject == ABOUT_REPEATS
                  ? NULL
                  : rows_text(rows, row, subject == ABOUT_GPU_LOG ? "log_path" : "path"));
    free(load);
}

static void fill_kind(cJSON *item, const struct html_data *data, struct html_span span,
                      size_t most) {
    const char *code = rows_text(&data->rows[HTML_FINDINGS], span.first, "code");
    struct finding_kind kind = finding_kind_of(code);
    size_t count = span.end - span.first;
    struct text name = {0};
    finding_add_names(&name, code);
    fill_take(item, "name", &name);
    fill_text(item, "why", kind.why);
    fill_format(item, "count", "%zu %s%s", count, kind.subject == ABOUT_REPEATS ? "point" : "run",
                html_plural(count));
    for (size_t row = span.first; row < span.end && row < span.first + most; row++) {
        fill_finding(fill_object(fill_list(item, "items"), NULL), data, row, kind.subject);
    }
    if (count > most) {
        FILL_NOTE(item, "Left out here: %zu more. \"benchdb report checks\" lists them all.",
                  count - most);
    }
}

void html_fill_findings(cJSON *section, const struct html_data *data) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    size_t warnings = 0;
    for (struct html_span span = {0}; span.first < rows_count(rows); span.first = span.end) {
        while (span.end < rows_count(rows) &&
               text_equal(rows_text(rows, span.end, "code"), rows_text(rows, span.first, "code"))) {
            span.end++;
        }
        bool warns = text_equal(rows_text(rows, span.first, "severity"), "warning");
        cJSON *item = fill_object(fill_list(section, warns ? "warnings" : "remarks"), NULL);
        fill_kind(item, data, span, warns ? MOST_WARNINGS : MOST_NOTES);
        fill_flag(item, "is_warning", warns);
        warnings = warns ? span.end : warnings;
    }
    fill_flag(section, "are_few", warnings <= FEW);
    fill_flag(section, "has_remarks", warnings < rows_count(rows));
    if (warnings) {
        fill_format(section, "total", "%zu warning%s", warnings, html_plural(warnings));
    }
}
