/* What `benchdb brief` says, at the top of the page. */
#include "analysis/brief.h"
#include "base/mem.h"
#include "report/page/sections.h"

enum { MOST_WINNERS = 5 };

/* The section of the page that has more on a part. */
static const char *const sections[BRIEF_PART_COUNT] = {[BRIEF_WINNERS] = "best",
                                                       [BRIEF_CHANGES] = "changes",
                                                       [BRIEF_DESIGN] = "factors",
                                                       [BRIEF_DOUBTS] = "findings"};

static void add_cell(struct text *line, const char *before, const char *text, const char *after) {
    if (text) {
        text_addf(line, "%s%s%s", before, text, after);
    }
}

/* The cards below have the sentences, so a line will do for each. */
static void fill_winner(cJSON *item, const struct rows *lines, size_t row, const char *name) {
    const char *workload = rows_text(lines, row, "workload");
    const char *lead = rows_text(lines, row, "lead");
    struct text line = {0};
    add_cell(&line, "", rows_text(lines, row, "model"), workload ? HTML_DOT : ": ");
    add_cell(&line, "", workload, ": ");
    fill_take(item, "contest", &line);
    fill_text(item, "winner", rows_text(lines, row, name));
    add_cell(&line, ", ", rows_text(lines, row, "figure"), "");
    add_cell(&line, ", ", rows_text(lines, row, "load"), "");
    add_cell(&line, text_equal(lead, "tied") ? ", " : ", lead ", lead, "");
    add_cell(&line, " (", rows_text(lines, row, "remark"), ")");
    fill_take(item, "figures", &line);
}

static void fill_winners(cJSON *section, const struct standings *standings) {
    bool has_rivals = rows_count(&standings->winners);
    struct rows lines =
        standings_pick(has_rivals ? &standings->winners : &standings->solos, MOST_WINNERS);
    size_t told = rows_count(&lines);
    for (size_t row = 0; row < told; row++) {
        fill_winner(fill_object(fill_list(section, "winners"), NULL), &lines, row,
                    has_rivals ? "winner" : "set-up");
    }
    rows_free(&lines);
    if (told < standings->contests) {
        fill_format(section, "others", "%zu", standings->contests - told);
    }
}

bool html_fill_opening(cJSON *page, struct store *store, const struct html_data *data,
                       const struct rows *changes, struct error *error) {
    struct ranking ranking = html_ranking(data);
    struct brief brief;
    bool ok = brief_read(store, &ranking, changes, &brief, error);
    for (size_t part = 0; ok && part < BRIEF_PART_COUNT; part++) {
        if (part == BRIEF_WINNERS || brief.parts[part].count) {
            cJSON *section = fill_object(fill_list(page, "brief"), NULL);
            cJSON *items = fill_list(section, "items");
            fill_text(section, "title", brief_titles[part]);
            bool has_more = part != BRIEF_DESIGN || rows_count(&data->rows[HTML_FACTORS]);
            fill_text(section, "more", has_more ? sections[part] : NULL);
            for (size_t i = 0; i < brief.parts[part].count; i++) {
                fill_text(items, NULL, brief.parts[part].items[i]);
            }
            if (part == BRIEF_WINNERS && brief.is_short) {
                fill_winners(section, &brief.standings);
            }
        }
    }
    fill_flag(page, "are_winners_told", !brief.is_short);
    brief_free(&brief);
    return ok;
}
