/* The kinds of run, and how each is treated. SQL gets them through @kinds(TRAIT). */
#ifndef BENCHDB_MODEL_KINDS_H
#define BENCHDB_MODEL_KINDS_H

#include <stdbool.h>

enum kind_trait {
    /* A client sent requests to a server. The limits of the SLO apply, the load is a rate or a
     * concurrency, and a latency of 0 was not measured. */
    KIND_SERVED = 1 << 0,
    /* The engine got all its prompts at once, so their number may be the load. */
    KIND_ALL_AT_ONCE = 1 << 1,
    /* It times whole batches of audio clips. */
    KIND_OF_CLIPS = 1 << 2,
};

struct kind_info {
    const char *name; /* as in runs.kind */
    unsigned traits;
};

/* Ends with a NULL name. */
extern const struct kind_info run_kinds[];

/* False for NULL, and for a name that is no kind. */
bool kind_has(const char *name, enum kind_trait trait);

#endif
