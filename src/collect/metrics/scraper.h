/* Samples a deployment's Prometheus metrics during a run. It has a thread of its own, so that no
 * token waits for a scrape. */
#ifndef BENCHDB_COLLECT_METRICS_SCRAPER_H
#define BENCHDB_COLLECT_METRICS_SCRAPER_H

#include "collect/attempt.h"
#include "collect/client/endpoint.h"

struct scraper;

/* Finds out which of the `urls` have metrics, or else which of the `servers` do; both must outlive
 * it. The key and the headers go only to an address of one of those servers. Never NULL. */
struct scraper *scraper_open(const struct strings *urls, const struct strings *servers,
                             struct access access, const struct attempt *attempt);

/* Each of these takes NULL, and does nothing without any metrics. */
void scraper_close(struct scraper *scraper);

/* The first scrape is taken before this returns, and the last before scraper_stop() does. */
bool scraper_start(struct scraper *scraper, struct error *error);
void scraper_stop(struct scraper *scraper);

/* The scrapes since the last start, a line each, in the layout of aiperf's; NULL without any. */
const struct text *scraper_lines(const struct scraper *scraper);

#endif
