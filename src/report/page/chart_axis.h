/* The range and the ticks of one axis. */
#ifndef BENCHDB_REPORT_PAGE_CHART_AXIS_H
#define BENCHDB_REPORT_PAGE_CHART_AXIS_H

#include "base/text.h"

/* A scale that may be logarithmic is so only for positive values that lie far apart. */
enum chart_scale {
    CHART_FROM_ZERO,
    CHART_FITTED,  /* linear, around the values */
    CHART_LATENCY, /* from zero, or logarithmic */
    CHART_LOAD,    /* from zero, or logarithmic with ticks at powers of two */
};

enum { AXIS_MOST_TICKS = 12 };

/* Starts as {0}. */
struct axis {
    double low;
    double high;
    bool has_values;
    bool fractions; /* some value is no whole number */
    bool unlimited; /* some value is INFINITY, which gets a place of its own at the end */
    bool logarithmic;
    double ticks[AXIS_MOST_TICKS];
    size_t tick_count;
};

/* NaN is passed over. */
void axis_include(struct axis *axis, double value);

/* Whether including the value would leave the others enough of the axis. */
bool axis_is_near(const struct axis *axis, double value);

/* After the last value: rounds the range outwards, and chooses the ticks. */
void axis_settle(struct axis *axis, enum chart_scale scale);

/* From 0 at the start of the axis to 1 at its end. */
double axis_place(const struct axis *axis, double value);

void axis_write_tick(struct text *out, double tick);

#endif
