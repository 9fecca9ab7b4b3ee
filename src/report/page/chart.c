#include "report/page/chart.h"

#include "base/mem.h"
#include "report/page/chart_parts.h"

#include <math.h>

enum { LEFT = 78, RIGHT = 438, PLOT_HEIGHT = 210 }; /* pixels */
enum { LARGEST_MARK = 2 };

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

static double across(const struct frame *frame, double x) {
    return LEFT + (RIGHT - LEFT) * axis_place(&frame->x, x);
}

static double down(const struct frame *frame, double y) {
    return frame->top + PLOT_HEIGHT * (1 - axis_place(&frame->y, y));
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
               on_x ? frame->top + PLOT_HEIGHT + 35 : CHART_MARGIN + 4,
               on_x ? " class=\"axis\" text-anchor=\"middle\""
                    : " class=\"axis\" text-anchor=\"middle\" transform=\"rotate(-90)\"",
               label);
    free(label);
}

/* A level rule has its name in the margin at its end, a word to a line, where it hides no mark. */
static void draw_rule(struct text *out, const struct frame *frame, const struct chart_side *side,
                      bool on_x) {
    const struct axis *axis = on_x ? &frame->x : &frame->y;
    if (!side->rule || !isfinite(side->rule_at)) {
        return;
    }
    if (side->rule_at < axis->low || side->rule_at > axis->high) {
        char *name = text_format("%s is %s this chart", side->rule,
                                 on_x                         ? "outside"
                                 : side->rule_at > axis->high ? "above"
                                                              : "below");
        chart_text(out, LEFT + 5, frame->top - 5, " class=\"rule\"", name);
        free(name);
        return;
    }
    double x = on_x ? across(frame, side->rule_at) : LEFT;
    double y = on_x ? frame->top : down(frame, side->rule_at);
    text_addf(
        out,
        "<path class=\"rule\" d=\"M%.1f %.1f%c%d\" stroke=\"currentColor\" stroke-dasharray=\"5 4\"/>",
        x, y, on_x ? 'v' : 'h', on_x ? PLOT_HEIGHT : RIGHT - LEFT);
    if (on_x) {
        chart_text(out, fmax(LEFT + 40, fmin(x, RIGHT - 40)), y - 5,
                   " class=\"rule\" text-anchor=\"middle\"", side->rule);
        return;
    }
    struct strings words = strings_split(side->rule, ' ');
    y = fmin(y, frame->top + PLOT_HEIGHT - CHART_LINE_HEIGHT); /* clear of the last tick */
    for (size_t i = 0; i < words.count; i++) {
        chart_text(out, RIGHT + 4, y + 4 + 13 * ((double)i - (double)(words.count - 1) / 2),
                   " class=\"rule\" font-size=\"10\"", words.items[i]);
    }
    strings_free(&words);
}

/* A mark that others would hide grows, so that it shows around them and yet keeps its place. */
static void size_marks(const struct frame *frame, const struct chart_panel *panel) {
    struct {
        struct spot {
            double x;
            double y;
        } * items;
        size_t count;
        size_t capacity;
    } spots = {0};
    for (size_t l = 0; l < panel->count; l++) {
        const struct chart_line *line = &panel->items[l];
        size_t above = spots.count;
        for (size_t p = 0; p < line->count; p++) {
            struct chart_point *at = &line->items[p];
            if (!chart_is_drawn(at)) {
                continue;
            }
            struct spot spot = {across(frame, at->x), down(frame, at->y)};
            at->size = 1;
            for (size_t i = 0; i < above && at->size < LARGEST_MARK; i++) {
                at->size +=
                    0.55 * (hypot(spots.items[i].x - spot.x, spots.items[i].y - spot.y) < 3);
            }
            *LIST_PUSH(&spots) = spot;
        }
    }
    free(spots.items);
}

static void draw_line(struct text *out, const struct frame *frame, const struct chart_line *line) {
    chart_style_open(out, line->style);
    text_add(
        out,
        "<g class=\"line\" stroke=\"currentColor\"><path fill=\"none\" stroke-width=\"1.7\" stroke-linejoin=\"round\" d=\"");
    bool joined = false;
    for (size_t p = 0; p < line->count; p++) {
        const struct chart_point *at = &line->items[p];
        if (!at->aside) {
            bool on_line = chart_is_drawn(at) && isfinite(at->x);
            if (on_line) {
                text_addf(out, "%c%.1f %.1f", joined ? 'L' : 'M', across(frame, at->x),
                          down(frame, at->y));
            }
            joined = on_line;
        }
    }
    text_add(out, "\"/>\n");
    for (size_t p = 0; p < line->count; p++) {
        const struct chart_point *at = &line->items[p];
        if (!chart_is_drawn(at)) {
            continue;
        }
        double x = across(frame, at->x);
        if (at->low < at->high) {
            text_addf(out,
                      "<path class=\"bar\" d=\"M%.1f %.1fh10m-5 0V%.1fm-5 0h10\" fill=\"none\"/>",
                      x - 5, down(frame, at->low), down(frame, at->high));
        }
        chart_draw_mark(out, line->style, x, down(frame, at->y), at);
    }
    text_add(out, "</g></g>");
}

static void draw_panel(struct text *out, const struct chart *chart, const struct chart_panel *panel,
                       struct frame frame) {
    struct text body = {0};
    chart_style_open(&body, CHART_FAINT);
    frame.top = chart_wrap(&body, CHART_MARGIN, 41, panel->subtitle) + 25;
    text_add(&body, "</g>\n");
    draw_ticks(&body, &frame);
    draw_side(&body, &frame, &chart->x, true);
    draw_side(&body, &frame, &chart->y, false);
    size_marks(&frame, panel);
    /* The first line matters most, so it lies on top. */
    for (size_t i = panel->count; i--;) {
        if (chart_has_points(&panel->items[i])) {
            draw_line(&body, &frame, &panel->items[i]);
        }
    }
    draw_rule(&body, &frame, &chart->x, true);
    draw_rule(&body, &frame, &chart->y, false);
    double height = chart_draw_legend(&body, panel, frame.top + PLOT_HEIGHT + 58) + CHART_MARGIN;
    chart_enclose(out, chart->title, body.data, height);
    text_free(&body);
}

static void include_line(struct frame *frame, const struct chart_line *line) {
    for (size_t p = 0; p < line->count; p++) {
        const struct chart_point *at = &line->items[p];
        if (chart_is_drawn(at)) {
            axis_include(&frame->x, at->x);
            axis_include(&frame->y, at->y);
            axis_include(&frame->y, at->low < at->high ? at->low : NAN);
            axis_include(&frame->y, at->low < at->high ? at->high : NAN);
        }
    }
}

static void settle_side(struct axis *axis, const struct chart_side *side) {
    if (side->rule && axis_is_near(axis, side->rule_at)) {
        axis_include(axis, side->rule_at);
    }
    axis_settle(axis, side->scale);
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
            if (chart_has_points(&chart->items[i].items[line])) {
                include_line(&frame, &chart->items[i].items[line]);
                filled[i] = true;
            }
        }
    }
    settle_side(&frame.x, &chart->x);
    settle_side(&frame.y, &chart->y);
    for (size_t i = 0; i < chart->count; i++) {
        if (filled[i]) {
            draw_panel(out, chart, &chart->items[i], frame);
        }
        free_panel(&chart->items[i]);
    }
    free(filled);
    free(chart->items);
}
