/* A bar chart, drawn as SVG. Its bars lie flat, so that long names can be read. */
#ifndef BENCHDB_REPORT_PAGE_BARS_H
#define BENCHDB_REPORT_PAGE_BARS_H

#include "base/text.h"

struct bars {
    struct bar {
        char *group; /* owned; neighbours of one group share a heading */
        const char *name;
        size_t style;
        double value;
    } * items;
    size_t count;
    size_t capacity;
};

/* Writes one <svg>, unless there is no bar, and frees the bars. */
void bars_finish(struct text *out, struct bars *bars, const char *title);

#endif
