/* The lasting changes through time, as a table that needs no script. */
#include "base/mem.h"
#include "base/order.h"
#include "report/page/grid.h"
#include "report/page/sections.h"
#include "report/page/words.h"
#include "report/text/display.h"

enum { MOST_CHANGES = 20 };

struct change {
    size_t row;
    bool is_worse;
    const char *measured_at;
};

/* Regressions first, and of those the latest. */
static int by_urgency(const void *left, const void *right) {
    const struct change *a = left;
    const struct change *b = right;
    int order = b->is_worse - a->is_worse;
    order = order ? order : order_texts(b->measured_at, a->measured_at);
    return order ? order : order_numbers((double)a->row, (double)b->row);
}

/* Adds "old → new" where they differ. */
static void add_step(struct text *out, const char *before, const char *after) {
    if (after && !text_equal(before, after)) {
        text_addf(out, "%s%s → %s", out->length ? "; " : "", before ? before : "none", after);
    }
}

static void fill_change(cJSON *item, const struct rows *rows, size_t row) {
    static const char *const copied[] = {"model", "workload", "verdict"};
    for (size_t i = 0; i < COUNT(copied); i++) {
        fill_text(item, copied[i], rows_text(rows, row, copied[i]));
    }
    const char *metric = rows_text(rows, row, "metric");
    char *load = html_load_name(rows, row, "x");
    char *figure = display_words(metric);
    struct text text = {0};
    fill_format(item, "index", "%zu", row);
    fill_format(item, "day", "%.10s", rows_text(rows, row, "measured_at"));
    fill_format(item, "percent", "%+.1f%%", rows_number(rows, row, "change_pct"));
    fill_text(item, "setup", ranking_setup(rows, row));
    fill_text(item, "load", load);
    fill_text(item, "figure", figure);
    fill_text(item, "unit", html_unit(metric));
    html_number(&text, rows_number(rows, row, "before"));
    text_add(&text, " → ");
    html_number(&text, rows_number(rows, row, "after"));
    fill_take(item, "levels", &text);
    add_step(&text, rows_text(rows, row, "previous_commit_id"), rows_text(rows, row, "commit_id"));
    add_step(&text, rows_text(rows, row, "previous_framework_version"),
             rows_text(rows, row, "framework_version"));
    if (rows_text(rows, row, "settings")) {
        text_join(&text, "; ", rows_text(rows, row, "settings"));
    }
    fill_take(item, "cause", &text);
    free(figure);
    free(load);
}

void html_fill_changes(cJSON *section, const struct rows *changes) {
    size_t count = rows_count(changes);
    struct change *sorted = mem_zeroed(count, sizeof *sorted);
    for (size_t row = 0; row < count; row++) {
        sorted[row] = (struct change){row, text_equal(rows_text(changes, row, "verdict"), "worse"),
                                      rows_text(changes, row, "measured_at")};
    }
    qsort(sorted, count, sizeof *sorted, by_urgency);
    for (size_t i = 0; i < count && i < MOST_CHANGES; i++) {
        fill_change(fill_object(fill_list(section, "items"), NULL), changes, sorted[i].row);
    }
    fill_flag(section, "is_long", count > GRID_ROWS_ON_PAPER);
    if (count > MOST_CHANGES) {
        FILL_NOTE(section, "Left out here: %zu more. \"benchdb history\" lists them all.",
                  count - MOST_CHANGES);
    }
    free(sorted);
}
