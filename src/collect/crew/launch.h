/* Starts the processes of several clients: here, or through srun. */
#ifndef BENCHDB_COLLECT_CREW_LAUNCH_H
#define BENCHDB_COLLECT_CREW_LAUNCH_H

#include "collect/programs/process.h"

/* Starts as {0}. */
struct launched {
    struct child {
        struct process process;
        int input; /* to write to */
    } * children;  /* one for each client, or srun for all */
    size_t count;
    int output; /* to read what any of them writes; 0 if there is none */
};

/* `slurm_options` is NULL for this machine. Close them whether or not this succeeds. */
bool launch_clients(struct launched *launched, size_t clients, const struct strings *slurm_options,
                    struct error *error);

/* Ends their input, and gives them so long to leave before they are stopped. */
void launch_close(struct launched *launched, double patience_s);

#endif
