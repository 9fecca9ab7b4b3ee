/* Several client processes that send one load. Each goes through the whole schedule and sends its
 * share, so together they send what one client would. A run has the requests of all, or it fails.
 */
#ifndef BENCHDB_COLLECT_CREW_CREW_H
#define BENCHDB_COLLECT_CREW_CREW_H

#include "collect/client/client.h"

/* All of it is borrowed. */
struct muster {
    const struct workload *workload; /* which says how many */
    const struct dataset *dataset;   /* NULL for random prompts */
    bool replays;
    const struct strings *slurm_options; /* NULL: they run on this machine */
    const struct attempt *attempt;
};

struct crew;

/* Starts them, and waits until all are there. NULL on failure. */
struct crew *crew_open(struct muster muster, struct error *error);

/* Takes NULL. */
void crew_close(struct crew *crew);

/* As client_send() for the whole load. `client` has made the trial requests, and sends nothing
 * more. After a failure the crew can only be closed. */
bool crew_send(struct crew *crew, const struct client *client, const struct order *order,
               struct gate gate, struct load_outcome *outcome, struct error *error);

#endif
