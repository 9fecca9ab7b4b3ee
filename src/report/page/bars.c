#include "report/page/bars.h"

#include "base/mem.h"
#include "report/page/chart_parts.h"
#include "report/text/display.h"

#include <math.h>

/* In pixels. */
enum { LEFT = 170, LONGEST = 230, STEP = 18, NAME_LETTERS = 23, GROUP_LETTERS = 66 };

/* Keeps the end of a name that is too long, where names mostly differ. */
static void draw_name(struct text *out, double x, double y, const char *attributes,
                      const char *name, size_t letters) {
    const char *kept = name;
    while (display_width(kept) > letters || (*kept & 0xC0) == 0x80) {
        kept++;
    }
    char *shown = text_format("%s%s", kept == name ? "" : "…", kept);
    chart_text(out, x, y, attributes, shown);
    free(shown);
}

void bars_finish(struct text *out, struct bars *bars, const char *title) {
    struct text body = {0};
    double most = 0;
    double y = 30;
    for (size_t i = 0; i < bars->count; i++) {
        most = fmax(most, bars->items[i].value);
    }
    for (size_t nth = 0; nth < bars->count; nth++) {
        const struct bar *bar = &bars->items[nth];
        if (bar == bars->items || !text_equal(bar->group, bar[-1].group)) {
            y += STEP + 6;
            draw_name(&body, CHART_MARGIN, y, " font-weight=\"600\"", bar->group, GROUP_LETTERS);
        }
        y += STEP;
        double length = bar->value > 0 ? LONGEST * bar->value / most : 0;
        struct text number = {0};
        spell_number(&number, bar->value, spell_decimals(bar->value));
        draw_name(&body, LEFT - 6, y, " text-anchor=\"end\"", bar->name, NAME_LETTERS);
        chart_style_open(&body, bar->style);
        text_addf(&body,
                  "<rect class=\"bar\" x=\"%d\" y=\"%.1f\" width=\"%.1f\" height=\"14\"/></g>",
                  LEFT, y - 11, length);
        chart_text(&body, LEFT + length + 5, y, "", number.data);
        text_add_char(&body, '\n');
        text_free(&number);
    }
    if (bars->count) {
        chart_enclose(out, title, body.data, y + CHART_MARGIN);
    }
    for (size_t i = 0; i < bars->count; i++) {
        free(bars->items[i].group);
    }
    free(bars->items);
    text_free(&body);
}
