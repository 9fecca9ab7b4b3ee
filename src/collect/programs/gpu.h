/* nvidia-smi: a log of the GPUs during a run, and the wait for them to cool. Both look only at
 * $CUDA_VISIBLE_DEVICES, taken from `env` (which may be NULL) or else from benchdb's own. */
#ifndef BENCHDB_COLLECT_PROGRAMS_GPU_H
#define BENCHDB_COLLECT_PROGRAMS_GPU_H

#include "base/files.h"
#include "collect/programs/process.h"

/* What is known of whether this machine's GPUs work for the server under test. A tunnel to another
 * machine looks like a server on this one. */
struct gpu_owner {
    enum { GPUS_OWN, GPUS_FOREIGN, GPUS_UNPROVEN } tie;
    unsigned port; /* where the server listens */
    bool told;     /* that a log was dropped */
};

/* `urls` are a deployment's servers, and may be none. With `started`, benchdb runs the first. */
struct gpu_owner gpu_owner_of(const struct strings *urls, bool started);

struct sampler {
    struct process process;
    struct output output;
    char *path;
    struct gpu_owner *owner;
    const struct strings *env;
};

/* Samples into a temporary file. Does nothing where there is no nvidia-smi, or for foreign GPUs.
 * `owner` is NULL for a program that uses them itself. It and `env` must outlive the sampler. */
bool gpu_sampling_start(struct sampler *sampler, const char *path, struct gpu_owner *owner,
                        const struct strings *env, struct attempt *attempt, struct error *error);

/* With `keep`, the samples replace the file at the path; if there are none, or nothing ties
 * them to the server, an earlier run's file is removed. Otherwise that file is left alone. Releases
 * `sampler`. */
bool gpu_sampling_finish(struct sampler *sampler, bool keep, struct attempt *attempt,
                         struct error *error);

/* Waits until every GPU is at or under `celsius`. Running out of time, or having no thermometer, is
 * only a note. False when interrupted. */
bool gpu_cool(double celsius, double timeout_s, const struct strings *env,
              const struct attempt *attempt, struct error *error);

#endif
