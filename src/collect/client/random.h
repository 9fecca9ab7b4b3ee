/* SplitMix64: the same numbers from the same seed, on every machine. */
#ifndef BENCHDB_COLLECT_CLIENT_RANDOM_H
#define BENCHDB_COLLECT_CLIENT_RANDOM_H

#include <stdint.h>

/* A seed that no earlier or concurrent process has had. */
uint64_t random_fresh_seed(void);

uint64_t random_next(uint64_t *state);

/* With mean 1. */
double random_exponential(uint64_t *state);

/* With mean 0 and deviation 1. */
double random_normal(uint64_t *state);

/* With mean 1 and variance 1 / shape. A shape of 1 is random_exponential(). */
double random_gamma(uint64_t *state, double shape);

#endif
