/* One run of a `collect` command: how it tells the user what happens, and what it has finished. */
#ifndef BENCHDB_COLLECT_ATTEMPT_H
#define BENCHDB_COLLECT_ATTEMPT_H

#include "base/text.h"

#include <cjson/cJSON.h>

struct attempt {
    void (*on_note)(const char *line);
    void (*on_output)(const char *line); /* what a started program printed */
    void (*on_progress)(const char *label, size_t done, size_t total);
    void (*on_result)(const char *name, const cJSON *record);
    bool log_gpu;            /* cleared once nvidia-smi turns out not to work */
    struct strings finished; /* the paths to import */
};

PRINTF_LIKE(2, 3) void attempt_note(const struct attempt *attempt, const char *format, ...);

#endif
