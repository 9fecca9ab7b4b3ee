/* A server's own count of a request's tokens. */
#ifndef BENCHDB_COLLECT_CLIENT_USAGE_H
#define BENCHDB_COLLECT_CLIENT_USAGE_H

#include <cjson/cJSON.h>

/* What is unknown is NaN. */
struct usage {
    double input;  /* with the cached tokens */
    double output; /* with the reasoning */
    double cached;
    double reasoning;
};

extern const struct usage usage_unknown;

/* Replaces the counts that `object` gives. So many `events` with text have come, which settles
 * whether the reasoning is counted apart if nothing else does. */
void usage_read(struct usage *usage, const cJSON *object, double events);

#endif
