/* A line chart, drawn as SVG. Its panels are small multiples: they share both axes. */
#ifndef BENCHDB_REPORT_PAGE_CHART_H
#define BENCHDB_REPORT_PAGE_CHART_H

#include "report/page/chart_axis.h"
#include "report/page/chart_style.h"

enum { CHART_WIDTH = 480 }; /* pixels */

/* How a mark looks: solid, pale, hollow, or hollow and crossed. */
enum chart_verdict { CHART_MEETS, CHART_LIKELY, CHART_OPEN, CHART_FAILS, CHART_VERDICT_COUNT };

struct chart_point {
    double x;   /* INFINITY for the unlimited load, which the line doesn't run to */
    double y;   /* NaN leaves a gap in the line */
    double low; /* with `high`, a bar; there is none unless low < high */
    double high;
    bool aside;  /* the line passes it by */
    bool warned; /* its mark gets a ring */
    enum chart_verdict verdict;
    char *tip;   /* owned */
    double id;   /* the point that a click on it opens; 0 for none */
    double size; /* set by chart_finish() */
};

struct chart_line {
    char *label;
    size_t style;
    struct chart_point *items;
    size_t count;
    size_t capacity;
};

struct chart_panel {
    char *subtitle;
    struct chart_line *items;
    size_t count;
    size_t capacity;
};

struct chart_side {
    const char *label; /* with the unit */
    enum chart_scale scale;
    const char *rule; /* the name of a dashed line across the chart; NULL for none */
    double rule_at;   /* NaN for none. One that lies far from the data is only named. */
};

struct chart {
    const char *title;
    struct chart_side x;
    struct chart_side y;
    struct chart_panel *items;
    size_t count;
    size_t capacity;
};

/* Each copies its string, and adds to the latest panel or line. */
void chart_add_panel(struct chart *chart, const char *subtitle);
void chart_add_line(struct chart *chart, const char *label, size_t style);
void chart_add_point(struct chart *chart, struct chart_point point);

/* Writes one <svg> for each panel that has a point to draw, and frees what was added. */
void chart_finish(struct text *out, struct chart *chart);

/* Whether item `index` is among at most `most` (2 or more) that are spread evenly over `count`.
 * The first and the last always are. */
bool chart_keeps(size_t index, size_t count, size_t most);

#endif
