#include "report/page/chart_style.h"

#include "base/mem.h"
#include "report/page/markup.h"

/* Okabe and Ito's palette with a wine red for its yellow, then a ramp of rising lightness. */
static const struct {
    const char *light;
    const char *dark;
} colours[] = {
    {"#0072b2", "#4aa3e8"},
    {"#d55e00", "#f07b2e"},
    {"#009e73", "#22bd90"},
    {"#cc79a7", "#dd93bc"},
    {"#e69f00", "#f0d442"},
    {"#333333", "#e8e8e8"},
    {"#56b4e9", "#a5dcf7"},
    {"#882255", "#c2508a"},
    [CHART_RAMP] = {"#1b0c8c", "#6f6cf0"},
    {"#6a00a8", "#a86ae8"},
    {"#b12a90", "#dd6cba"},
    {"#de5f65", "#f58a85"},
    {"#f08a3c", "#fcb35f"},
    {"#dbb014", "#f3ea5c"},
    [CHART_PAPER] = {"#ffffff", "#1a1f26"},
    [CHART_GRID] = {"#e3e6ea", "#303741"},
    [CHART_FAINT] = {"#59636e", "#a0aab6"},
    [CHART_INK] = {"#1f2328", "#e6eaf0"},
};

/* Paths from the middle of the mark. */
static const char *const shapes[CHART_STYLES] = {
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0-5l5 5-5 5-5-5z",
    "m0 5l4.5-8h-9z",
    "m-1.2-4.6h2.4v3.4h3.4v2.4h-3.4v3.4h-2.4v-3.4h-3.4v-2.4h3.4z",
    "m5 0l-8 4.5v-9z",
    "m-5 0l8 4.5v-9z",
};

void chart_style_open(struct text *out, size_t style) {
    text_addf(out, "<g class=\"k%zu\" color=\"%s\" fill=\"currentColor\">", style,
              colours[style].light);
}

void chart_style_mark(struct text *out, size_t style, double x, double y, bool hollow,
                      const char *tip) {
    text_addf(out, "<path d=\"M%.1f %.1f%s\"%s>", x, y, shapes[style % CHART_STYLES],
              hollow ? " fill-opacity=\"0\"" : "");
    html_element(out, "title", tip);
    text_add(out, "</path>");
}

void chart_style_dark(struct text *out) {
    for (size_t style = 0; style < COUNT(colours); style++) {
        text_addf(out, ".k%zu{color:%s}", style, colours[style].dark);
    }
}
