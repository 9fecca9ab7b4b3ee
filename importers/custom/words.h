/* The words that people put into the names of their columns. */
#ifndef BENCHDB_IMPORTERS_CUSTOM_WORDS_H
#define BENCHDB_IMPORTERS_CUSTOM_WORDS_H

#include "stats/summary.h"

#include <stdbool.h>
#include <stdint.h>

/* What a name speaks of, as bits. */
#define W_TTFT (1ULL << 0)
#define W_TPOT (1ULL << 1)
#define W_ITL (1ULL << 2)
#define W_E2E (1ULL << 3)
#define W_LATENCY (1ULL << 4)
#define W_TIME (1ULL << 5)
#define W_WALL (1ULL << 6) /* the time of a whole run */
#define W_TOKENS (1ULL << 7)
#define W_REQUESTS (1ULL << 8)
#define W_INPUT (1ULL << 9)
#define W_OUTPUT (1ULL << 10)
#define W_TOTAL (1ULL << 11)
#define W_PREFILL (1ULL << 12)
#define W_DECODE (1ULL << 13)
#define W_THROUGHPUT (1ULL << 14)
#define W_RATE (1ULL << 15)
#define W_PER_SECOND (1ULL << 16)
#define W_PER_TOKEN (1ULL << 17)
#define W_PER_REQUEST (1ULL << 18)
#define W_SUCCESS (1ULL << 19)
#define W_FAILED (1ULL << 20)
#define W_COUNT (1ULL << 21)
#define W_LENGTH (1ULL << 22)
#define W_ASKED (1ULL << 23)
#define W_ACHIEVED (1ULL << 24)
#define W_MAX (1ULL << 25)
#define W_SYSTEM (1ULL << 26)
#define W_USERS (1ULL << 27)
#define W_BATCH (1ULL << 28)
#define W_START (1ULL << 29)
#define W_PERCENTILE (1ULL << 30)
#define W_UNKNOWN (1ULL << 31)
#define W_MEASURED (1ULL << 32)   /* some other outcome of a run */
#define W_SETTING (1ULL << 33)    /* something that was chosen */
#define W_INCIDENTAL (1ULL << 34) /* where and how it was saved, and remarks */
#define W_NO_RUN (1ULL << 35)     /* a limit, a forecast, a difference, a warm-up */
#define W_SHARE (1ULL << 36)
#define W_PERCENT (1ULL << 37)
#define W_REPEAT (1ULL << 38)
#define W_INDEX (1ULL << 39)
#define W_WARM_UP (1ULL << 40)
#define W_DEVICE (1ULL << 41)
#define W_NAME (1ULL << 42)
#define W_CONTEXT (1ULL << 43)
#define W_IS (1ULL << 44)
/* These two only shade another word. */
#define W_GEN (1ULL << 45)   /* "gen" for output, as local engines say for their decode phase */
#define W_SLOTS (1ULL << 46) /* "parallel", which may be the server's and not the client's */

enum { NO_STATISTIC = -1, OTHER_STATISTIC = STAT_COUNT };

struct wording {
    uint64_t words;
    int statistic;  /* an enum statistic, or one of the above */
    double to_ms;   /* of its unit of time; 0 without one */
    double seconds; /* that a rate is counted over; 0 if it is no rate */
};

/* Takes a name apart, in any letter case and with any separators. */
struct wording wording_of(const char *name);

/* How many ms a unit such as "s" is; 0 for any other text. */
double wording_time_unit(const char *unit);

#endif
