/* What `benchdb brief` says, at the top of the page, and the charts over lengths. */
#include "analysis/brief.h"
#include "base/mem.h"
#include "report/page/picture.h"
#include "report/page/sections.h"

enum { MOST_WINNERS = 5 };

/* The cards below have the sentences, so a line will do for each. */
static void add_winners(cJSON *items, const struct rows *lines, const char *name, size_t most) {
    static const char *const before[] = {"", " · ", ": ", ", ", " (", NULL};
    const char *const columns_shown[] = {"model", "workload", name, "figure", "remark"};
    for (size_t row = 0; row < rows_count(lines) && row < most; row++) {
        struct text line = {0};
        for (size_t i = 0; before[i]; i++) {
            if (rows_text(lines, row, columns_shown[i])) {
                text_join(&line, before[i], rows_text(lines, row, columns_shown[i]));
            }
        }
        text_add(&line, rows_text(lines, row, "remark") ? ")" : "");
        fill_take(items, NULL, &line);
    }
}

static void fill_winners(cJSON *items, const struct standings *standings) {
    char *overall = standings_tell(standings);
    if (overall) {
        fill_text(items, NULL, overall);
    }
    free(overall);
    bool has_rivals = rows_count(&standings->winners);
    add_winners(items, has_rivals ? &standings->winners : &standings->solos,
                has_rivals ? "winner" : "set-up", MOST_WINNERS);
    size_t told = rows_count(has_rivals ? &standings->winners : &standings->solos);
    told = told < MOST_WINNERS ? told : MOST_WINNERS;
    if (told < standings->contests) {
        fill_format(items, NULL, "And %zu more below.", standings->contests - told);
    }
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
            if (part == BRIEF_WINNERS) {
                fill_winners(items, &brief.standings);
            }
            for (size_t i = 0; part != BRIEF_WINNERS && i < brief.parts[part].count; i++) {
                fill_text(items, NULL, brief.parts[part].items[i]);
            }
        }
    }
    fill_take(page, "length_charts", &charts);
    fill_flag(page, "has_more_lengths", !whole);
    brief_free(&brief);
    return ok;
}
