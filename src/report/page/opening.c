/* What `benchdb brief` says, at the top of the page, and the charts over lengths. */
#include "analysis/brief.h"
#include "base/mem.h"
#include "report/page/picture.h"
#include "report/page/sections.h"

#include <string.h>

enum { MOST_WINNERS = 5, UNFOLDED_CHARTS = 6 };

/* The section of the page that has more on a part. */
static const char *const sections[BRIEF_PART_COUNT] = {
    [BRIEF_WINNERS] = "best", [BRIEF_CHANGES] = "changes", [BRIEF_DOUBTS] = "findings"};

/* The terminal's "c=8" and "batch=8" in the page's words. */
static void add_cell(struct text *line, const char *before, const char *column, const char *text) {
    bool is_load = text_equal(column, "load");
    bool is_concurrency = is_load && text_starts_with(text, "c=");
    if (is_concurrency || (is_load && text_starts_with(text, "batch="))) {
        text_addf(line, is_concurrency ? " with %s at once" : " in batches of %s",
                  strchr(text, '=') + 1);
    } else if (!is_load || !text_equal(text, "?")) {
        text_join(line, text_equal(text, "tied") ? ", " : before, text);
    }
}

/* The cards below have the sentences, so a line will do for each. */
static void add_winners(cJSON *items, const struct rows *lines, const char *name, size_t most) {
    static const char *const before[] = {"", " · ", ": ", ", ", " at ", ", lead ", " (", NULL};
    const char *const columns_shown[] = {"model", "workload", name,    "figure",
                                         "load",  "lead",     "remark"};
    for (size_t row = 0; row < rows_count(lines) && row < most; row++) {
        struct text line = {0};
        for (size_t i = 0; before[i]; i++) {
            if (rows_text(lines, row, columns_shown[i])) {
                add_cell(&line, before[i], columns_shown[i],
                         rows_text(lines, row, columns_shown[i]));
            }
        }
        text_add(&line, rows_text(lines, row, "remark") ? ")" : "");
        fill_take(items, NULL, &line);
    }
}

static void fill_winners(cJSON *items, const struct standings *standings) {
    bool has_rivals = rows_count(&standings->winners);
    add_winners(items, has_rivals ? &standings->winners : &standings->solos,
                has_rivals ? "winner" : "set-up", MOST_WINNERS);
    size_t told = rows_count(has_rivals ? &standings->winners : &standings->solos);
    told = told < MOST_WINNERS ? told : MOST_WINNERS;
    if (told < standings->contests) {
        fill_format(items, NULL, "And %zu more below.", standings->contests - told);
    }
}

/* Takes over the charts. Users' text in them is escaped, so "<svg " starts one and nothing else. */
static void fill_lengths(cJSON *page, struct text *charts) {
    const char *rest = charts->length ? charts->data : NULL;
    for (size_t i = 0; rest && i < UNFOLDED_CHARTS; i++) {
        rest = strstr(rest + 1, "<svg ");
    }
    if (rest) {
        fill_text(page, "folded_length_charts", rest);
        text_truncate(charts, (size_t)(rest - charts->data));
    }
    fill_take(page, "length_charts", charts);
}

bool html_fill_opening(cJSON *page, struct store *store, const struct html_data *data,
                       const struct rows *changes, struct error *error) {
    struct ranking ranking = html_ranking(data);
    struct brief brief;
    struct text charts = {0};
    bool whole = true;
    bool ok = brief_read(store, &ranking, changes, &brief, error) &&
              picture_add_lengths(&charts, store, &whole, error);
    for (size_t part = 0; ok && part < BRIEF_PART_COUNT; part++) {
        if (part == BRIEF_WINNERS || brief.parts[part].count) {
            cJSON *section = fill_object(fill_list(page, "brief"), NULL);
            cJSON *items = fill_list(section, "items");
            fill_text(section, "title", brief_titles[part]);
            fill_text(section, "more", sections[part]);
            for (size_t i = 0; i < brief.parts[part].count; i++) {
                fill_text(items, NULL, brief.parts[part].items[i]);
            }
            if (part == BRIEF_WINNERS && brief.is_short) {
                fill_winners(items, &brief.standings);
            }
        }
    }
    fill_flag(page, "are_winners_told", !brief.is_short);
    fill_lengths(page, &charts);
    fill_flag(page, "has_more_lengths", !whole);
    brief_free(&brief);
    return ok;
}
