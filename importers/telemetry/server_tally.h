/* Makes one figure for each common name out of the series of all engines and servers. */
#ifndef BENCHDB_IMPORTERS_TELEMETRY_SERVER_TALLY_H
#define BENCHDB_IMPORTERS_TELEMETRY_SERVER_TALLY_H

#include "model/run.h"

/* Starts as {0}. */
struct tally {
    struct tallied_server *items;
    size_t count;
    size_t capacity;
};

/* The server at that address, which is valid until the next call; NULL if there are too many. */
struct tallied_server *tally_server(struct tally *tally, const char *address);

/* Adds one series to the server's current scrape. `labels` may be NULL. */
void tally_add(struct tallied_server *server, const char *name, const cJSON *labels, double value);

enum scrape_kind {
    SCRAPE_BEFORE, /* of the run: its counters are where the run's start from */
    SCRAPE_DURING,
    SCRAPE_SUMMARY, /* of the run: its counters are the run's own gains */
};

/* Ends the server's current scrape. */
void tally_settle(struct tallied_server *server, enum scrape_kind kind);

/* Gives the run a sample of each metric, as all servers now stand. `time_s` may be NaN. */
void tally_sample(const struct tally *tally, double time_s, struct run *run);

/* The same for series that sum up a whole run, and that weren't settled. */
void tally_sample_summary(struct tally *tally, struct run *run);

void tally_free(struct tally *tally);

#endif
