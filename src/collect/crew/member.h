/* One of several client processes. It does what its standard input says, until that ends. */
#ifndef BENCHDB_COLLECT_CREW_MEMBER_H
#define BENCHDB_COLLECT_CREW_MEMBER_H

#include "base/error.h"

/* `number` is the client's, from 0, or "slurm" for the one that srun gave this task. */
bool member_serve(const char *number, struct error *error);

#endif
