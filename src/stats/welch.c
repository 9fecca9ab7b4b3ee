#include "stats/welch.h"

#include <math.h>

struct moments {
    double mean;
    double variance_of_mean;
};

static struct moments log_moments(const double *values, size_t count) {
    double n = (double)count;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        mean += (values[i] > 0 ? log(values[i]) : NAN) / n;
    }
    for (size_t i = 0; i < count; i++) {
        squares += pow(log(values[i]) - mean, 2);
    }
    return (struct moments){mean, squares / (n - 1) / n};
}

/* The regularised incomplete beta function, by its continued fraction, evaluated from the far end.
 */
static double incomplete_beta(double x, double a, double b) {
    enum { TERMS = 300 };
    if (x > (a + 1) / (a + b + 2)) {
        return 1 - incomplete_beta(1 - x, b, a); /* the fraction converges fast only below that */
    }
    double tail = 1;
    for (int m = TERMS; m >= 0; m--) {
        tail = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / tail;
        tail = m ? 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / tail : tail;
    }
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / a / tail;
}

double student_p_value(double t_squared, double freedom) {
    return incomplete_beta(freedom / (freedom + t_squared), freedom / 2, 0.5);
}

struct difference welch_difference(const double *a, size_t a_count, const double *b,
                                   size_t b_count) {
    if (a_count < 2 || b_count < 2) {
        return (struct difference){NAN, NAN, NAN};
    }
    struct moments first = log_moments(a, a_count);
    struct moments second = log_moments(b, b_count);
    double variance = first.variance_of_mean + second.variance_of_mean;
    return (struct difference){second.mean - first.mean, variance,
                               variance * variance /
                                   (pow(first.variance_of_mean, 2) / (double)(a_count - 1) +
                                    pow(second.variance_of_mean, 2) / (double)(b_count - 1))};
}

double welch_p_value(struct difference difference) {
    const double rounding = 1e-12;
    if (isnan(difference.size + difference.variance)) {
        return NAN;
    }
    if (fabs(difference.size) < rounding || difference.variance < rounding * rounding) {
        return fabs(difference.size) < rounding ? 1 : 0;
    }
    return student_p_value(difference.size * difference.size / difference.variance,
                           difference.freedom);
}

double welch_on_logarithms(const double *a, size_t a_count, const double *b, size_t b_count) {
    return welch_p_value(welch_difference(a, a_count, b, b_count));
}
