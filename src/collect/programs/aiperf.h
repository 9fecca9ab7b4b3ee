/* A concurrency sweep with NVIDIA's aiperf, on the command line of Dynamo's aiperf sweep script. */
#ifndef BENCHDB_COLLECT_PROGRAMS_AIPERF_H
#define BENCHDB_COLLECT_PROGRAMS_AIPERF_H

#include "collect/attempt.h"
#include "collect/client/workload.h"

struct aiperf_sweep {
    struct workload workload;
    struct number_list concurrencies;
    const char *out;
    const struct strings *more; /* further arguments for aiperf */
};

/* $CONCURRENCIES and $REQUEST_COUNT, as that script reads them: a bad value is a warning, and gives
 * the default. */
void aiperf_default_concurrencies(struct number_list *concurrencies, const struct attempt *attempt);
double aiperf_default_request_count(const struct attempt *attempt);

/* Runs each level into <out>/c<N>, and stops at the first that fails. */
bool aiperf_run(const struct aiperf_sweep *sweep, struct attempt *attempt, struct error *error);

#endif
