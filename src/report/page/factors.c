/* The design, as a table of its factors. */
#include "base/files.h"
#include "report/page/grid.h"
#include "report/page/sections.h"

enum { MOST_FACTORS = 24 };

void html_fill_factors(cJSON *page, const struct rows *factors) {
    size_t count = rows_count(factors);
    if (!count) {
        return;
    }
    cJSON *section = fill_object(page, "factors");
    for (size_t row = 0; row < count; row++) {
        if (rows_number(factors, row, "need") > MOST_FACTORS) {
            continue;
        }
        cJSON *item = fill_object(fill_list(section, "items"), NULL);
        const char *role = rows_text(factors, row, "role");
        fill_text(item, "name", rows_text(factors, row, "name"));
        fill_text(item, "role", text_equal(role, "setup") ? "set-up" : role);
        fill_text(item, "reason", rows_text(factors, row, "reason"));
        fill_text(item, "examples", rows_text(factors, row, "examples"));
        fill_format(item, "levels", "%.0f", rows_number(factors, row, "levels"));
        fill_flag(item, "is_printed", rows_number(factors, row, "need") <= GRID_ROWS_ON_PAPER);
        if (rows_number(factors, row, "among_studies") == 1) {
            fill_text(item, "folder", path_name(rows_text(factors, row, "study")));
        }
    }
    fill_flag(section, "is_long", count > GRID_ROWS_ON_PAPER);
    if (count > MOST_FACTORS) {
        FILL_NOTE(
            section,
            "Left out here: %zu of %zu, with few values. \"benchdb report factors\" lists them all.",
            count - MOST_FACTORS, count);
    }
}
