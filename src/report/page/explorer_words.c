#include "report/page/explorer_words.h"

#include "analysis/findings.h"
#include "read/json.h"
#include "report/page/chart_style.h"
#include "report/page/fill.h"
#include "report/page/words.h"

static void fill_findings(cJSON *kinds, const struct rows *findings) {
    static const char *const subjects[] = {
        [ABOUT_RUN] = "run", [ABOUT_REPEATS] = "repeats", [ABOUT_GPU_LOG] = "log"};
    for (size_t row = 0; row < rows_count(findings); row++) {
        struct finding_kind kind = finding_kind_of(rows_text(findings, row, "code"));
        if (!json_has(kinds, kind.code)) {
            cJSON *item = fill_object(kinds, kind.code);
            struct text name = {0};
            finding_add_names(&name, kind.code);
            fill_take(item, "name", &name);
            fill_text(item, "why", kind.why);
            fill_text(item, "subject", subjects[kind.subject]);
        }
    }
}

static void fill_colours(cJSON *scheme, bool dark) {
    for (size_t colour = 0; colour < CHART_COLOURS; colour++) {
        fill_text(fill_list(scheme, "lines"), NULL, chart_style_colour(colour, dark));
    }
    fill_text(scheme, "paper", chart_style_colour(CHART_PAPER, dark));
    fill_text(scheme, "grid", chart_style_colour(CHART_GRID, dark));
    fill_text(scheme, "faint", chart_style_colour(CHART_FAINT, dark));
    fill_text(scheme, "ink", chart_style_colour(CHART_INK, dark));
    fill_text(scheme, "warning", chart_style_colour(CHART_WARNING, dark));
}

void explorer_write_words(struct text *out, const struct html_data *data) {
    cJSON *words = fill_object(NULL, NULL);
    fill_findings(fill_object(words, "findings"), &data->rows[HTML_FINDINGS]);
    cJSON *breaches = fill_object(words, "breaches");
    for (const struct html_word *word = html_breaches; word->code; word++) {
        fill_text(breaches, word->code, word->words);
    }
    fill_colours(fill_object(words, "light"), false);
    fill_colours(fill_object(words, "dark"), true);
    for (size_t style = 0; style < CHART_STYLES; style++) {
        fill_text(fill_list(words, "marks"), NULL, chart_style_glyph(style));
    }
    fill_flag(words, "by_cost", data->request->by_cost);
    json_put(words, "demand_rps", json_make_number(data->request->demand_rps));
    json_write(out, words, 0);
    cJSON_Delete(words);
}
