#include "report/page/chart_style.h"

#include "base/mem.h"

/* Okabe and Ito's palette with a wine red for its yellow, then four more. */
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
    {"#7b3fc4", "#b48af0"},
    {"#8c6d31", "#c9a665"},
    {"#6b9e00", "#a4d13a"},
    {"#808b96", "#8b949e"},
    [CHART_PAPER] = {"#ffffff", "#1a1f26"},
    [CHART_GRID] = {"#e3e6ea", "#303741"},
    [CHART_FAINT] = {"#59636e", "#a0aab6"},
    [CHART_INK] = {"#1f2328", "#e6eaf0"},
    [CHART_WARNING] = {"#c4161c", "#ff7b72"},
};

static const struct shape {
    const char *glyph;
    const char *path;
} shapes[CHART_LINES] = {
    {"●", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z"},
    {"■", "m-3.5-3.5h7v7h-7z"},
    {"▲", "m0-5l4.5 8h-9z"},
    {"◆", "m0-5l5 5-5 5-5-5z"},
    {"▼", "m0 5l4.5-8h-9z"},
    {"✚", "m-1.2-4.6h2.4v3.4h3.4v2.4h-3.4v3.4h-2.4v-3.4h-3.4v-2.4h3.4z"},
    {"►", "m5 0l-8 4.5v-9z"},
    {"◄", "m-5 0l8 4.5v-9z"},
};

static size_t colour_of(size_t style) {
    return style < CHART_STYLES ? style % CHART_COLOURS : style;
}

/* Each time that a colour comes round, it has the next shape. */
static const struct shape *shape_of(size_t style) {
    return &shapes[(style % CHART_COLOURS + style / CHART_COLOURS) % CHART_LINES];
}

const char *chart_style_colour(size_t style, bool dark) {
    return dark ? colours[colour_of(style)].dark : colours[colour_of(style)].light;
}

const char *chart_style_glyph(size_t style) {
    return shape_of(style)->glyph;
}

const char *chart_style_shape(size_t style) {
    return shape_of(style)->path;
}

void chart_style_open(struct text *out, size_t style) {
    text_addf(out, "<g class=\"k%zu\" color=\"%s\" fill=\"currentColor\">", colour_of(style),
              chart_style_colour(style, false));
}

void chart_style_rules(struct text *out, bool dark) {
    for (size_t style = 0; style < COUNT(colours); style++) {
        if (colours[style].light) {
            text_addf(out, ".k%zu{color:%s}", style, chart_style_colour(style, dark));
        }
    }
}
