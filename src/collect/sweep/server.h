/* The server under test: one that a plan starts and stops, or one that is already running. */
#ifndef BENCHDB_COLLECT_SWEEP_SERVER_H
#define BENCHDB_COLLECT_SWEEP_SERVER_H

#include "collect/client/endpoint.h"
#include "collect/programs/process.h"
#include "collect/sweep/jobs.h"

struct server {
    char *url;          /* NULL if the plan gives no address at all */
    struct strings env; /* the config's, with its placeholders filled in */
    struct endpoint endpoint;
    struct process process;
    char *log;
};

/* Starts the server of the job's config, if it has one, and waits until it is healthy. Its output
 * goes to server.log in the job's folder. Close it whether or not this succeeds. */
bool server_open(struct server *server, const struct job *job, const struct sweep_plan *plan,
                 struct shard shard, const struct attempt *attempt, struct error *error);
void server_close(struct server *server);

/* Fails, and shows the end of the log, if a server that was started has ended. */
bool server_check(struct server *server, const struct attempt *attempt, struct error *error);

/* The job's placeholders, with {port} and {url}. */
struct placeholders server_blanks(const struct server *server, const struct job *job,
                                  const struct sweep_plan *plan);

#endif
