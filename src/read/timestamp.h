/* Dates and times, as tools and spreadsheets spell them. */
#ifndef BENCHDB_READ_TIMESTAMP_H
#define BENCHDB_READ_TIMESTAMP_H

#include <stdbool.h>

struct timestamp {
    double seconds; /* since 1970; a time without a zone is taken as UTC. NaN if unknown */
    bool zoned;
};

/* Which way round 01/02/2026 is meant. */
enum date_order { DATE_ORDER_UNKNOWN, DAY_FIRST, MONTH_FIRST };

enum timestamp_status { TIMESTAMP_INVALID, TIMESTAMP_AMBIGUOUS, TIMESTAMP_VALID };

/* Reads ISO 8601, 2026/10/16 18:00:00.000, 20261016-180000, 16.10.2026 18:00, 10/16/26 6:00 PM,
 * 16-Oct-2026, and Unix seconds. `*order` settles a date that could be either way round, and a date
 * that can be only one way sets it. */
enum timestamp_status timestamp_parse(const char *text, enum date_order *order,
                                      struct timestamp *time);

enum { TIMESTAMP_TEXT_SIZE = 40 };

/* ISO 8601, with a Z if it is zoned, and as many decimals as it needs: 0, 3 or 6. Returns `text`,
 * or NULL if the time is unknown. */
const char *timestamp_format(struct timestamp time, char text[TIMESTAMP_TEXT_SIZE]);

#endif
