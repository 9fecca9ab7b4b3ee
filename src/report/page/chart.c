#include "report/page/chart.h"

#include "base/mem.h"
#include "report/page/markup.h"
#include "report/text/display.h"

#include <math.h>

/* In pixels. Text can't be measured here, so LETTER is a generous mean width. */
enum {
    WIDTH = CHART_WIDTH,
    MARGIN = 14,
    LEFT = 78,
    RIGHT = 456,
    PLOT_HEIGHT = 210,
    LINE = 15,
    KEY = 28
};
enum { MOST_LINES = 4 };
static const double LETTER = 6.6;

struct frame {
    struct axis x;
    struct axis y;
    double top; /* of the plot */
};

void chart_add_panel(struct chart *chart, const char *subtitle) {
    LIST_PUSH(chart)->subtitle = mem_strdup(subtitle);
}

void chart_add_line(struct chart *chart, const char *label, size_t style) {
    struct chart_panel *panel = &chart->items[chart->count - 1];
    *LIST_PUSH(panel) = (struct chart_line){.label = mem_strdup(label), .style = style};
}

void chart_add_point(struct chart *chart, struct chart_point point) {
    struct chart_panel *panel = &chart->items[chart->count - 1];
    struct chart_line *line = &panel->items[panel->count - 1];
    *LIST_PUSH(line) = point;
}

bool chart_keeps(size_t index, size_t count, size_t most) {
    return count <= most || !index ||
           index * (most - 1) / (count - 1) != (index - 1) * (most - 1) / (count - 1);
}

static bool is_drawn(const struct chart_point *point) {
    return !isnan(point->x) && isfinite(point->y);
}

static bool has_points(const struct chart_line *line) {
    for (size_t i = 0; i < line->count; i++) {
        if (is_drawn(&line->items[i])) {
            return true;
        }
    }
    return false;
}

static double across(const struct frame *frame, double x) {
    return LEFT + (RIGHT - LEFT) * axis_place(&frame->x, x);
}

static double down(const struct frame *frame, double y) {
    return frame->top + PLOT_HEIGHT * (1 - axis_place(&frame->y, y));
}

void chart_text(struct text *out, double x, double y, const char *attributes, const char *string) {
    text_addf(out, "<text x=\"%.1f\" y=\"%.1f\"%s>", x, y, attributes);
    html_text(out, string);
    text_add(out, "</text>");
}

/* Returns the height of the last line. */
static double draw_wrapped(struct text *out, double x, double y, const char *string) {
    size_t width = (size_t)((WIDTH - MARGIN - x) / LETTER);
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
        y += LINE;
    }
}

static void draw_ticks(struct text *out, const struct frame *frame) {
    struct text grid = {0};
    struct text label = {0};
    chart_style_open(out, CHART_FAINT);
    for (size_t i = 0; i < frame->x.tick_count + frame->y.tick_count; i++) {
        bool on_x = i < frame->x.tick_count;
        double tick = on_x ? frame->x.ticks[i] : frame->y.ticks[i - frame->x.tick_count];
        text_truncate(&label, 0);
        axis_write_tick(&label, tick);
        if (on_x) {
            text_addf(&grid, "M%.1f %.1fv%d", across(frame, tick), frame->top, PLOT_HEIGHT);
            chart_text(out, across(frame, tick), frame->top + PLOT_HEIGHT + 17,
                       " class=\"x\" text-anchor=\"middle\"", label.data);
        } else {
            text_addf(&grid, "M%d %.1fH%d", LEFT, down(frame, tick), RIGHT);
            chart_text(out, LEFT - 7, down(frame, tick) + 4, " class=\"y\" text-anchor=\"end\"",
                       label.data);
        }
    }
    chart_style_open(out, CHART_GRID);
    text_addf(out, "<path d=\"%s\" stroke=\"currentColor\"/></g>", text_string(&grid));
    text_addf(out, "<path d=\"M%d %.1fv%dH%d\" fill=\"none\" stroke=\"currentColor\"/></g>\n", LEFT,
              frame->top, PLOT_HEIGHT, RIGHT);
    text_free(&grid);
    text_free(&label);
}

static void draw_side(struct text *out, const struct frame *frame, const struct chart_side *side,
                      bool on_x) {
    const struct axis *axis = on_x ? &frame->x : &frame->y;
    char *label = text_format("%s%s", side->label, axis->logarithmic ? ", log scale" : "");
    chart_text(out, on_x ? (LEFT + RIGHT) / 2.0 : -frame->top - PLOT_HEIGHT / 2.0,
               on_x ? frame->top + PLOT_HEIGHT + 35 : MARGIN + 4,
               on_x ? " class=\"axis\" text-anchor=\"middle\""
                    : " class=\"axis\" text-anchor=\"middle\" transform=\"rotate(-90)\"",
               label);
    free(label);
    if (!side->rule || !isfinite(side->rule_at)) {
        return;
    }
    double x = on_x ? across(frame, side->rule_at) : LEFT;
    double y = on_x ? frame->top : down(frame, side->rule_at);
    text_addf(
        out,
        "<path class=\"rule\" d=\"M%.1f %.1f%c%d\" stroke=\"currentColor\" stroke-dasharray=\"5 4\"/>",
        x, y, on_x ? 'v' : 'h', on_x ? PLOT_HEIGHT : RIGHT - LEFT);
    /* Its name stands above the plot, where no line crosses it. */
    char *name = text_format("%s%s", on_x ? "" : "- - ", side->rule);
    chart_text(out, on_x ? fmax(LEFT + 40, fmin(x, RIGHT - 40)) : RIGHT, frame->top - 6,
               on_x ? " text-anchor=\"middle\"" : " text-anchor=\"end\"", name);
    free(name);
}

static void draw_line(struct text *out, const struct frame *frame, const struct chart_line *line,
                      bool dense) {
    chart_style_open(out, line->style);
    text_add(
        out,
        "<g class=\"line\" stroke=\"currentColor\"><path fill=\"none\" stroke-width=\"1.7\" stroke-linejoin=\"round\" d=\"");
    bool joined = false;
    for (const struct chart_point *at = line->items; at < line->items + line->count; at++) {
        if (!at->hollow) {
            bool on_line = is_drawn(at) && isfinite(at->x);
            if (on_line) {
                text_addf(out, "%c%.1f %.1f", joined ? 'L' : 'M', across(frame, at->x),
                          down(frame, at->y));
            }
            joined = on_line;
        }
    }
    text_add(out, "\"/>\n");
    for (const struct chart_point *at = line->items; at < line->items + line->count; at++) {
        if (!is_drawn(at) || !at->tip) {
            continue;
        }
        double x = across(frame, at->x);
        if (at->low < at->high) {
            text_addf(out,
                      "<path class=\"bar\" d=\"M%.1f %.1fh10m-5 0V%.1fm-5 0h10\" fill=\"none\"/>",
                      x - 5, down(frame, at->low), down(frame, at->high));
        }
        if (dense) {
            text_addf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"1.6\">", x, down(frame, at->y));
            html_element(out, "title", at->tip);
            text_add(out, "</circle>");
        } else {
            chart_style_mark(out, line->style, x, down(frame, at->y), at->hollow, at->tip);
        }
        text_add_char(out, '\n');
    }
    text_add(out, "</g></g>");
}

/* Entries flow like words. Returns the height of the last line. */
static double draw_legend(struct text *out, const struct chart_panel *panel, bool dense, double y) {
    double x = MARGIN;
    const char *previous = NULL;
    for (size_t i = 0; i < panel->count; i++) {
        const struct chart_line *line = &panel->items[i];
        if (!has_points(line) || text_equal(line->label, previous)) {
            continue;
        }
        previous = line->label;
        double width = KEY + LETTER * (double)display_width(line->label);
        if (x > MARGIN && x + width > WIDTH - MARGIN) {
            x = MARGIN;
            y += LINE + 2;
        }
        chart_style_open(out, line->style);
        text_addf(out, "<path d=\"M%.1f %.1fh22\" stroke=\"currentColor\" stroke-width=\"%d\"/>", x,
                  y - 4, dense ? 4 : 2);
        if (!dense) {
            chart_style_mark(out, line->style, x + 11, y - 4, false, NULL);
        }
        text_add(out, "</g>");
        y = draw_wrapped(out, x + KEY, y, line->label);
        x += width + 10;
    }
    return y;
}

void chart_enclose(struct text *out, const char *title, const char *body, double height) {
    text_addf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %.0f\" font-family=\"system-ui,Helvetica,Arial,sans-serif\" font-size=\"11.5\" role=\"img\" aria-label=\"",
        WIDTH, height);
    html_text(out, title);
    text_add(out, "\">\n");
    chart_style_open(out, CHART_PAPER);
    text_addf(out, "<rect width=\"%d\" height=\"%.0f\" rx=\"8\"/></g>\n", WIDTH, height);
    chart_style_open(out, CHART_INK);
    chart_text(out, MARGIN, 24, " font-size=\"14\" font-weight=\"600\"", title);
    text_addf(out, "%s</g></svg>\n", body);
}

static void draw_panel(struct text *out, const struct chart *chart, const struct chart_panel *panel,
                       struct frame frame) {
    struct text body = {0};
    chart_style_open(&body, CHART_FAINT);
    frame.top = draw_wrapped(&body, MARGIN, 41, panel->subtitle) + 25;
    text_add(&body, "</g>\n");
    draw_ticks(&body, &frame);
    draw_side(&body, &frame, &chart->x, true);
    draw_side(&body, &frame, &chart->y, false);
    /* The first line matters most, so it lies on top. */
    for (size_t i = panel->count; i--;) {
        if (has_points(&panel->items[i])) {
            draw_line(&body, &frame, &panel->items[i], chart->dense);
        }
    }
    double height = draw_legend(&body, panel, chart->dense, frame.top + PLOT_HEIGHT + 58) + MARGIN;
    chart_enclose(out, chart->title, body.data, height);
    text_free(&body);
}

static void include_line(struct frame *frame, const struct chart_line *line) {
    for (const struct chart_point *at = line->items; at < line->items + line->count; at++) {
        if (is_drawn(at)) {
            axis_include(&frame->x, at->x);
            axis_include(&frame->y, at->y);
            axis_include(&frame->y, at->low < at->high ? at->low : NAN);
            axis_include(&frame->y, at->low < at->high ? at->high : NAN);
        }
    }
}

static void free_panel(struct chart_panel *panel) {
    for (size_t i = 0; i < panel->count; i++) {
        for (size_t point = 0; point < panel->items[i].count; point++) {
            free(panel->items[i].items[point].tip);
        }
        free(panel->items[i].items);
        free(panel->items[i].label);
    }
    free(panel->items);
    free(panel->subtitle);
}

void chart_finish(struct text *out, struct chart *chart) {
    struct frame frame = {0};
    bool *filled = mem_zeroed(chart->count, sizeof *filled);
    for (size_t i = 0; i < chart->count; i++) {
        for (size_t line = 0; line < chart->items[i].count; line++) {
            if (has_points(&chart->items[i].items[line])) {
                include_line(&frame, &chart->items[i].items[line]);
                filled[i] = true;
            }
        }
    }
    axis_include(&frame.x, chart->x.rule ? chart->x.rule_at : NAN);
    axis_include(&frame.y, chart->y.rule ? chart->y.rule_at : NAN);
    axis_settle(&frame.x, chart->x.scale);
    axis_settle(&frame.y, chart->y.scale);
    for (size_t i = 0; i < chart->count; i++) {
        if (filled[i]) {
            draw_panel(out, chart, &chart->items[i], frame);
        }
        free_panel(&chart->items[i]);
    }
    free(filled);
    free(chart->items);
}
