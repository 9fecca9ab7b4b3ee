/* Time, in seconds. */
#ifndef BENCHDB_COLLECT_CLOCK_H
#define BENCHDB_COLLECT_CLOCK_H

#include <time.h>

/* Monotonic: every latency is a difference of two of these. */
double clock_now(void);
double clock_unix(void);

/* Processor time that this process has used. */
double clock_busy(void);

double clock_seconds(struct timespec time);
struct timespec clock_timespec(double seconds);

/* A signal ends it early. */
void clock_sleep(double seconds);

#endif
