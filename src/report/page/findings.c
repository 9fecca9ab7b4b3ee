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

void html_fill_findings(cJSON *parent, const struct html_data *data, size_t count) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    for (size_t row = 0; row < count; row++) {
        cJSON *item = fill_object(fill_list(parent, "findings"), NULL);
        char *load = html_load_name(rows, row);
        fill_flag(item, "is_warning", is_warning(rows, row));
        fill_text(item, "code", rows_text(rows, row, "code"));
        fill_text(item, "detail", rows_text(rows, row, "detail"));
        fill_text(item, "setup", setup_name(data, rows_number(rows, row, "series_id")));
        fill_text(item, "path", rows_text(rows, row, "path"));
        fill_text(item, "load", load);
        free(load);
    }
}

void html_fill_warnings(cJSON *section, const struct html_data *data) {
    const struct rows *rows = &data->rows[HTML_FINDINGS];
    size_t count = 0;
    while (count < rows_count(rows) && is_warning(rows, count)) {
        count++;
    }
    if (!count) {
        return;
    }
    fill_format(section, "total", "%zu warning%s", count, html_plural(count));
    for (size_t first = 0; first < count && rows_number(rows, first, "turn") == 1; first++) {
        const char *code = rows_text(rows, first, "code");
        size_t alike = 0;
        for (size_t row = first; row < count; row++) {
            alike += text_equal(rows_text(rows, row, "code"), code);
        }
        cJSON *kind = fill_object(fill_list(section, "kinds"), NULL);
        fill_text(kind, "comma", first ? "," : "");
        fill_format(kind, "count", "%zu", alike);
        fill_text(kind, "code", code);
    }
    html_fill_findings(section, data, count < OPEN_ROWS ? count : OPEN_ROWS);
    if (count > OPEN_ROWS) {
        FILL_NOTE(section, "These are %d of them. The table of findings at the end has more.",
                  OPEN_ROWS);
    }
}
