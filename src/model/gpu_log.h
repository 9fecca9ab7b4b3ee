/* A GPU log on its way from an importer to the store. Unknown numbers are NaN. */
#ifndef BENCHDB_MODEL_GPU_LOG_H
#define BENCHDB_MODEL_GPU_LOG_H

#include "model/key.h"
#include "read/timestamp.h"

enum gpu_field {
    GPU_INDEX,
    GPU_TEMPERATURE_C,
    GPU_POWER_W,
    GPU_SM_MHZ,
    GPU_UTILIZATION_PCT,
    GPU_MEMORY_MIB,
    GPU_THROTTLE_REASONS,
    GPU_FIELD_COUNT,
};

enum { GPU_MOST_INDEXES = 4096 };

struct gpu_sample {
    struct timestamp time;
    double values[GPU_FIELD_COUNT];
    bool counted;
};

struct gpu_log {
    struct gpu_sample *items;
    size_t count;
    size_t capacity;
    struct strings names; /* of the GPU models in it */
    struct strings ids;   /* of its GPUs, by index; NULL where an index is free */
};

/* Appends a sample of which nothing is known yet. */
struct gpu_sample *gpu_log_add(struct gpu_log *log);
void gpu_log_name(struct gpu_log *log, const char *name);

/* The index of the GPU with this UUID or bus id. It is `wanted` where that is known and free; GPU 0
 * of a second host gets another. Without an id, it is `wanted`. */
double gpu_log_index(struct gpu_log *log, const char *id, double wanted);

/* Sets `counted`, which is false for idle GPUs and outside the window. The window, in Unix seconds,
 * applies only if it is known and the log covers it. */
void gpu_log_mark(struct gpu_log *log, double start_s, double end_s);

void gpu_log_key(const struct gpu_log *log, char key[KEY_TEXT_SIZE]);
void gpu_log_free(struct gpu_log *log);

#endif
