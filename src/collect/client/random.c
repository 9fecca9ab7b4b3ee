#include "collect/client/random.h"

#include "collect/clock.h"

#include <math.h>
#include <unistd.h>

uint64_t random_fresh_seed(void) {
    uint64_t state = (uint64_t)getpid();
    state = random_next(&state) ^ (uint64_t)(clock_unix() * 1e6);
    return random_next(&state);
}

uint64_t random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Over 0, and up to 1. */
static double uniform(uint64_t *state) {
    return (double)((random_next(state) >> 11) + 1) * 0x1p-53;
}

double random_exponential(uint64_t *state) {
    return -log(uniform(state));
}

double random_normal(uint64_t *state) {
    double radius = sqrt(2 * random_exponential(state));
    return radius * cos(2 * M_PI * uniform(state));
}

/* Marsaglia and Tsang's method. */
double random_gamma(uint64_t *state, double shape) {
    if (shape == 1) {
        return random_exponential(state);
    }
    if (shape < 1) {
        double larger = random_gamma(state, shape + 1) * (shape + 1);
        return larger * pow(uniform(state), 1 / shape) / shape;
    }
    double d = shape - 1.0 / 3;
    for (;;) {
        double x = random_normal(state);
        double v = pow(1 + x / sqrt(9 * d), 3);
        if (v > 0 && log(uniform(state)) < x * x / 2 + d - d * v + d * log(v)) {
            return d * v / shape;
        }
    }
}
