/* nvidia-smi: a log of the GPUs during a run, and the wait for them to cool. Both look only at
 * $CUDA_VISIBLE_DEVICES, taken from `env` (which may be NULL) or else from benchdb's own. */
#ifndef BENCHDB_COLLECT_PROGRAMS_GPU_H
#define BENCHDB_COLLECT_PROGRAMS_GPU_H

#include "base/files.h"
#include "collect/programs/process.h"

struct sampler {
    struct process process;
    struct output output;
    char *path;
};

/* Samples into a temporary file. Does nothing where there is no nvidia-smi, or where the server at
 * `url` (which may be NULL) is another machine, whose GPUs these are not. */
bool gpu_sampling_start(struct sampler *sampler, const char *path, const char *url,
                        const struct strings *env, struct attempt *attempt, struct error *error);

/* With `keep`, the samples replace the file at the path; if there are none, an earlier run's file
 * is removed. Otherwise that file is left alone. Releases `sampler`. */
bool gpu_sampling_finish(struct sampler *sampler, bool keep, struct attempt *attempt,
                         struct error *error);

/* Waits until every GPU is at or under `celsius`. Running out of time, or having no thermometer, is
 * only a note. False when interrupted. */
bool gpu_cool(double celsius, double timeout_s, const struct strings *env,
              const struct attempt *attempt, struct error *error);

#endif
