#include "report/page/chart_parts.h"

#include "base/mem.h"
#include "report/page/markup.h"
#include "report/text/display.h"

#include <math.h>

enum { KEY = 28 /* pixels before a legend's label */, MOST_LINES = 4 /* of a wrapped text */ };

static const struct {
    const char *attributes;
    const char *legend;
} looks[CHART_VERDICT_COUNT] = {
    [CHART_MEETS] = {"", NULL},
    [CHART_LIKELY] = {" class=\"likely\" fill-opacity=\"0.35\"", "likely meets the SLO"},
    [CHART_OPEN] = {" class=\"hollow\" fill=\"#ffffff\"", "not proven either way"},
    [CHART_FAILS] = {" class=\"hollow failing\" fill=\"#ffffff\"", "fails the SLO"},
};

bool chart_is_drawn(const struct chart_point *point) {
    return !isnan(point->x) && isfinite(point->y);
}

bool chart_has_points(const struct chart_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        if (chart_is_drawn(&line->items[i])) {
            return true;
        }
    }
    return false;
}

void chart_text(struct text *out, double x, double y, const char *attributes, const char *string) {
    text_addf(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    html_text(out, string);
    text_add(out, "</text>");
}

/* Text can't be measured here, so this goes by a wide font, DejaVu Sans. */
static double mean_letter(const char *string) {
    double sum = 0;
    for (const char *at = string; *at; at++) {
        sum += strchr(" .,:;/()-'fijlrtIJ", *at) ? 4.4
               : strchr("mwMW=+~#%@<>", *at)     ? 11
               : *at >= 'A' && *at <= 'Z'        ? 8.4
                                                 : 7.2;
    }
    return *string ? sum / (double)strlen(string) : 1;
}

double chart_wrap(struct text *out, double x, double y, const char *string) {
    size_t width = (size_t)((CHART_WIDTH - CHART_MARGIN - x) / mean_letter(string));
    for (int line = 1;; line++) {
        size_t length = display_fit(string, width);
        char *part = text_format("%.*s%s", (int)length, string,
                                 string[length] && line == MOST_LINES ? "…" : "");
        chart_text(out, x, y, "", part);
        free(part);
        string += length;
        if (!*string || line == MOST_LINES) {
            return y;
        }
        y += CHART_LINE_HEIGHT;
    }
}

static void draw_ring(struct text *out, double x, double y, double size) {
    chart_style_open(out, CHART_WARNING);
    text_addf(
        out,
        "<circle class=\"ring\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"none\" stroke=\"currentColor\" stroke-width=\"1.5\"/></g>",
        x, y, 4 + 4 * size);
}

void chart_draw_mark(struct text *out, size_t style, double x, double y,
                     const struct chart_point *point) {
    if (point->warned) {
        draw_ring(out, x, y, point->size);
    }
    text_addf(out, "<path d=\"M%.1f %.1f%s\"%s", x, y, chart_style_shape(style),
              looks[point->verdict].attributes);
    if (point->size > 1) {
        text_addf(out, " transform=\"matrix(%g 0 0 %g %.1f %.1f)\" stroke-width=\"%.2f\"",
                  point->size, point->size, x * (1 - point->size), y * (1 - point->size),
                  1 / point->size);
    }
    if (point->id > 0) {
        text_addf(out, " data-point=\"%.0f\"", point->id);
    }
    text_add(out, ">");
    html_element(out, "title", point->tip);
    text_add(out, "</path>\n");
    if (point->verdict == CHART_FAILS) {
        text_addf(
            out,
            "<path d=\"M%.1f %.1fl11 11m0-11l-11 11\" stroke-width=\"1.2\" pointer-events=\"none\"/>",
            x - 5.5, y - 5.5);
    }
}

/* Where the next entry of a legend goes. Entries flow like words. */
struct legend {
    double x;
    double y;
};

static void draw_entry(struct text *out, struct legend *legend, const char *label, size_t style,
                       const struct chart_point *key) {
    double width = KEY + mean_letter(label) * (double)display_width(label);
    if (legend->x > CHART_MARGIN && legend->x + width > CHART_WIDTH - CHART_MARGIN) {
        *legend = (struct legend){CHART_MARGIN, legend->y + CHART_LINE_HEIGHT + 2};
    }
    chart_style_open(out, style);
    text_add(out, "<g stroke=\"currentColor\">");
    if (style < CHART_STYLES) {
        text_addf(out, "<path d=\"M%.1f %.1fh22\" stroke-width=\"2\"/>", legend->x, legend->y - 4);
    }
    chart_draw_mark(out, style < CHART_STYLES ? style : 0, legend->x + 11, legend->y - 4, key);
    text_add(out, "</g></g>");
    legend->y = chart_wrap(out, legend->x + KEY, legend->y, label);
    legend->x += width + 10;
}

double chart_draw_legend(struct text *out, const struct chart_panel *panel, double y) {
    struct legend legend = {CHART_MARGIN, y};
    bool seen[CHART_VERDICT_COUNT] = {0};
    struct chart_point ringed = {.size = 0.8};
    for (size_t l = 0; l < panel->count; l++) {
        const struct chart_line *line = &panel->items[l];
        for (size_t p = 0; p < line->count; p++) {
            const struct chart_point *at = &line->items[p];
            seen[at->verdict] |= chart_is_drawn(at);
            ringed.warned |= chart_is_drawn(at) && at->warned;
        }
        if (chart_has_points(line)) {
            draw_entry(out, &legend, line->label, line->style, &(struct chart_point){0});
        }
    }
    for (enum chart_verdict verdict = CHART_LIKELY; verdict < CHART_VERDICT_COUNT; verdict++) {
        if (seen[verdict]) {
            draw_entry(out, &legend, looks[verdict].legend, CHART_FAINT,
                       &(struct chart_point){.verdict = verdict});
        }
    }
    if (ringed.warned) {
        draw_entry(out, &legend, "has a warning", CHART_FAINT, &ringed);
    }
    return legend.y;
}

void chart_enclose(struct text *out, const char *title, const char *body, double height) {
    text_addf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %.0f\" font-family=\"system-ui,Helvetica,Arial,sans-serif\" font-size=\"11.5\" role=\"img\" aria-label=\"",
        CHART_WIDTH, height);
    html_text(out, title);
    text_add(out, "\">\n");
    chart_style_open(out, CHART_PAPER);
    text_addf(out, "<rect width=\"%d\" height=\"%.0f\" rx=\"8\"/></g>\n", CHART_WIDTH, height);
    chart_style_open(out, CHART_INK);
    chart_text(out, CHART_MARGIN, 24, " font-size=\"14\" font-weight=\"600\"", title);
    text_addf(out, "%s</g></svg>\n", body);
}
