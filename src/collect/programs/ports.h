/* Which process serves a port of this machine, as /proc shows it. */
#ifndef BENCHDB_COLLECT_PROGRAMS_PORTS_H
#define BENCHDB_COLLECT_PROGRAMS_PORTS_H

#include <stdbool.h>

/* Whether the process, or one that it descends from, listens on that TCP port. False if /proc
 * doesn't tell, as for another user's process or one in a container. */
bool port_is_served_by(unsigned port, long process);

#endif
