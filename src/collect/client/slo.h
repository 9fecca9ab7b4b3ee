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

/* A bit for each enum miss of one request; 0 for a good one. Times are in seconds. Without an e2e
 * it has failed, and with a TTFT of 0 it was empty; a latency that it lacks breaks no limit. */
unsigned slo_misses(const struct slo *slo, double ttft, double tpot, double e2e);

/* Whether a run served the rate that it offered. These are the `pace` of sql/internal/slo.sql. */
enum pace { PACE_BEHIND, PACE_UNSURE, PACE_KEPT };

/* What a run at a rate did. A figure that it lacks is NaN. */
struct served {
    double rate;
    double sent;
    double duration_s;
    double decoding_s; /* the mean e2e less the mean TTFT */
};

enum pace slo_pace(struct served run);

/* So many good requests put the 95% Wilson interval above the attainment. */
double slo_requests_to_show(const struct slo *slo);

/* How long a rate must be kept up for a tenth too much of it to break a limit. */
double slo_seconds_to_show(const struct slo *slo, double output_tokens);

#endif
