#include "report/page/chart_axis.h"

#include "base/mem.h"
#include "report/text/display.h"

#include <math.h>

/* The ratio of highest to lowest from which a scale is logarithmic. */
static const double logarithmic_from[] = {[CHART_FROM_ZERO] = INFINITY,
                                          [CHART_FITTED] = INFINITY,
                                          [CHART_LATENCY] = 25,
                                          [CHART_LOAD] = 8};

/* Keeps the arithmetic on a range finite, whatever a file claims. */
static const double largest = 1e100;

void axis_include(struct axis *axis, double value) {
    axis->unlimited |= value == INFINITY;
    if (isfinite(value)) {
        value = fmax(-largest, fmin(value, largest));
        axis->low = axis->has_values ? fmin(axis->low, value) : value;
        axis->high = axis->has_values ? fmax(axis->high, value) : value;
        axis->fractions |= value != trunc(value);
        axis->has_values = true;
    }
}

bool axis_is_near(const struct axis *axis, double value) {
    return value >= axis->low / 2 && value <= axis->high * 2;
}

static void add_tick(struct axis *axis, double tick) {
    if (axis->tick_count < AXIS_MOST_TICKS - 1 && tick >= axis->low && tick <= axis->high) {
        axis->ticks[axis->tick_count++] = tick;
    }
}

static void settle_logarithmic(struct axis *axis, double base) {
    axis->low /= 1.25;
    axis->high *= 1.25;
    int first = (int)floor(log(axis->low) / log(base));
    int last = (int)ceil(log(axis->high) / log(base));
    bool halfway = base == 10 && last - first <= 4;
    int room = base == 2 && axis->high > 1e4 ? 7 : 10; /* for labels side by side */
    for (int power = first; power <= last; power += 1 + (last - first) / room) {
        add_tick(axis, pow(base, power));
        add_tick(axis, halfway ? 3 * pow(base, power) : NAN);
    }
}

static void settle_linear(struct axis *axis, enum chart_scale scale) {
    static const double steps[] = {1, 2, 5, 10};
    double margin = scale == CHART_FITTED ? fmax(0.02 * fabs(axis->high), 1) : 0;
    double low = scale == CHART_FITTED ? fmax(axis->low - margin, 0) : fmin(axis->low, 0);
    double high = axis->high + margin - low > 1 / largest ? axis->high + margin : low + 1;
    double least = fmax((high - low) / 6, axis->fractions ? 0 : 1);
    double step = 0;
    for (size_t i = 0; i < COUNT(steps) && step < least; i++) {
        step = steps[i] * pow(10, floor(log10(least)));
    }
    double first = floor(low / step);
    axis->low = first * step;
    axis->high = ceil(high / step) * step;
    for (int i = 0; i < AXIS_MOST_TICKS; i++) {
        add_tick(axis, (first + i) * step);
    }
}

void axis_settle(struct axis *axis, enum chart_scale scale) {
    axis->logarithmic =
        axis->low > 1 / largest && axis->high / axis->low >= logarithmic_from[scale];
    if (axis->logarithmic) {
        settle_logarithmic(axis, scale == CHART_LOAD ? 2 : 10);
    } else if (axis->has_values) {
        settle_linear(axis, scale);
    }
    if (axis->unlimited) {
        axis->ticks[axis->tick_count++] = INFINITY;
    }
}

double axis_place(const struct axis *axis, double value) {
    if (value == INFINITY) {
        return axis->has_values ? 0.95 : 0.5;
    }
    value = fmax(axis->low, fmin(value, axis->high));
    double share = axis->logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                     : (value - axis->low) / (axis->high - axis->low);
    return share * (axis->unlimited ? 0.8 : 1);
}

void axis_write_tick(struct text *out, double tick) {
    if (tick == INFINITY) {
        text_add(out, "unlimited");
    } else if (fabs(tick) >= 1000 && fabs(tick) < 1e6 && tick == trunc(tick)) {
        spell_number(out, tick, 0);
    } else if (fabs(tick) >= 1e6 && fabs(tick) < 1e9) {
        text_addf(out, "%.3gM", tick / 1e6);
    } else {
        text_addf(out, "%.4g", tick);
    }
}
