/* Turns SIGINT, SIGTERM and SIGHUP into a flag that every wait looks at, so that a sweep unwinds
 * and stops what it started. */
#ifndef BENCHDB_COLLECT_INTERRUPT_H
#define BENCHDB_COLLECT_INTERRUPT_H

#include "base/error.h"

/* Also ignores SIGPIPE: a closed socket or standard error must not leave a server running. */
void interrupt_catch(void);
void interrupt_release(void);

/* How many such signals have come. */
int interrupt_count(void);

/* False, with an error, once one has. */
bool interrupt_check(struct error *error);

#endif
