/* A batch-size sweep with transcribe.cpp's transcribe-batch-bench. */
#ifndef BENCHDB_COLLECT_PROGRAMS_BATCH_H
#define BENCHDB_COLLECT_PROGRAMS_BATCH_H

#include "collect/attempt.h"

/* What is NULL is left to the program. */
struct batch_sweep {
    const char *program;
    const char *model;
    const char *clip;
    const char *out;
    const char *backend;
    const char *batch_sizes;
    const char *iters;
    const char *threads;
};

/* Writes <out>/<model>_<clip>[_t<threads>]_batch_<backend>.json, and adds "model" to its rows. */
bool batch_run(const struct batch_sweep *sweep, struct attempt *attempt, struct error *error);

#endif
