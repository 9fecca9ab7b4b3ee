#include "collect/clock.h"

#include <math.h>

double clock_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double read_clock(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? clock_seconds(time) : NAN;
}

double clock_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double clock_unix(void) {
    return read_clock(CLOCK_REALTIME);
}

double clock_busy(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

struct timespec clock_timespec(double seconds) {
    return (struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
}

void clock_sleep(double seconds) {
    struct timespec span = clock_timespec(seconds);
    (void)nanosleep(&span, NULL);
}
