/* The limits that a good request stays under, as the warehouse's table `slo` has them. */
#ifndef BENCHDB_COLLECT_CLIENT_SLO_H
#define BENCHDB_COLLECT_CLIENT_SLO_H

#include <stdbool.h>

/* A limit of NaN is none. */
struct slo {
    double ttft_ms;
    double tpot_ms;
    double e2e_ms;
    double attainment; /* the share of requests that must be good */
};

enum miss { MISS_ERROR, MISS_TTFT, MISS_TPOT, MISS_E2E, MISS_COUNT };

/* A bit for each enum miss of one request; 0 for a good one. Times are in seconds. Without a TTFT
 * it has failed, or was empty; a TPOT that is unknown breaks no limit. */
unsigned slo_misses(const struct slo *slo, double ttft, double tpot, double e2e);

/* So many good requests put the 95% Wilson interval above the attainment. */
double slo_requests_to_show(const struct slo *slo);

/* How long a rate must be kept up for a tenth too much of it to break a limit. */
double slo_seconds_to_show(const struct slo *slo, double output_tokens);

#endif
