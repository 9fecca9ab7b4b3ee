/* Work on several threads. Where no thread can be started, the caller's does it all. */
#ifndef BENCHDB_BASE_PARALLEL_H
#define BENCHDB_BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use, up to 8; or what parallel_limit() has set. */
size_t parallel_jobs(void);
void parallel_limit(size_t jobs);

/* Calls `work` once for each index below `count`, in no set order, and returns when all are done. A
 * thread takes `at_once` indices at a time, so up to that many need none. */
void parallel_for(size_t count, size_t at_once, void (*work)(void *context, size_t index),
                  void *context);

#endif
