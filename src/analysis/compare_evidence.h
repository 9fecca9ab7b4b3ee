/* What a comparison can say beyond the repeats' medians: of a single pair of runs, of tools that
 * measure differently, and of the servers' settings. */
#ifndef BENCHDB_ANALYSIS_COMPARE_EVIDENCE_H
#define BENCHDB_ANALYSIS_COMPARE_EVIDENCE_H

#include "analysis/compare_sides.h"
#include "model/columns.h"

/* The p-value for a latency's statistic, from two sides' requests, which have the columns ttft_ms,
 * tpot_ms and e2e_ms. NaN for any other metric, or with too few requests. */
double evidence_of_requests(const char *metric, const struct rows *base,
                            const struct rows *candidate);

/* The p-value for the ratio of two runs, from the deviation that their tool gives for each one's
 * repetitions, as a share of the mean. NaN if either is. */
double evidence_of_spreads(double ratio, double base, double candidate);

/* Whether two single runs are further apart than runs of one set-up ordinarily are. */
bool evidence_is_beyond_noise(const char *metric, double before, double after);

/* How the two tools differ in what they mean by the metric; NULL if they don't, or are the same. */
const char *evidence_of_tools(const char *metric, const char *base, const char *candidate);

/* Fills `differences` with name, base and candidate for each setting that differs. `documents` are
 * the rows of benchdb_settings, by run_id. Returns the text of a side that has none, or NULL. */
const char *evidence_of_settings(struct rows *differences, const struct rows *documents,
                                 const struct rows *repeats, const struct side *base,
                                 const struct side *candidate);

#endif
