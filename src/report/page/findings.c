/* The third answer: which runs to distrust. */
#include "base/mem.h"
#include "report/page/sections.h"

enum { OPEN_ROWS = 8 };

static const char *setup_name(const struct html_data *data, double series_id) {
    for (size_t i = 0; i < data->setups.count; i++) {
        if (data->setups.items[i].series_id == series_id) {
            return data->setups.items[i].name;
        }
    }
    return NULL;
}

static bool is_warning(const struct rows *findings, size_t row) {
    return text_equal(rows_text(findings, row, "severity"), "warning");
}

void html_write_findings(struct text *out, const struct html_data *data, size_t count) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    text_add(out, "<div class=\"card scroll\"><table><thead><tr><th>finding</th><th>detail</th>"
                  "<th>set-up and file</th><th class=\"n\">load</th></tr></thead>\n");
    for (size_t row = 0; row < count; row++) {
        char *load = html_load_name(rows, row);
        text_add(out, "<tr>");
        html_element(out, is_warning(rows, row) ? "td class=\"warning\"" : "td",
                     rows_text(rows, row, "code"));
        html_element(out, "td class=\"words\"", rows_text(rows, row, "detail"));
        text_add(out, "<td class=\"words\">");
        html_text(out, setup_name(data, rows_number(rows, row, "series_id")));
        html_element(out, "small", rows_text(rows, row, "path"));
        text_add(out, "</td>");
        html_element(out, "td class=\"n\"", load);
        text_add(out, "</tr>\n");
        free(load);
    }
    text_add(out, "</table></div>\n");
}

void html_write_warnings(struct text *out, const struct html_data *data) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    size_t count = 0;
    while (count < rows_count(rows) && is_warning(rows, count)) {
        count++;
    }
    text_add(out, "<h2>Warnings</h2>\n");
    if (!count) {
        text_add(out, "<p>No check raised a warning.</p>\n");
        return;
    }
    text_addf(out, "<p>%zu warning%s:", count, html_plural(count));
    for (size_t first = 0; first < count && rows_number(rows, first, "turn") == 1; first++) {
        const char *code = rows_text(rows, first, "code");
        size_t alike = 0;
        for (size_t row = first; row < count; row++) {
            alike += text_equal(rows_text(rows, row, "code"), code);
        }
        text_addf(out, "%s %zu ", first ? "," : "", alike);
        html_element(out, "span class=\"warning\"", code);
    }
    text_add(out, ". Runs that worked still count in the figures on this page.</p>\n");
    html_write_findings(out, data, count < OPEN_ROWS ? count : OPEN_ROWS);
    if (count > OPEN_ROWS) {
        html_note(out, "These are %d of them. The table of findings at the end has more.",
                  OPEN_ROWS);
    }
}
