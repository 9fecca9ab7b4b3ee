/* What holds for several contests at once, and what to do about it. */
#ifndef BENCHDB_ANALYSIS_ADVICE_H
#define BENCHDB_ANALYSIS_ADVICE_H

#include "analysis/standings.h"

/* Adds a paragraph for each way in which rivals may differ in more than speed. */
void advice_on_rivals(struct strings *paragraphs, const struct standings *standings);

/* Adds at most so many measurements that would tell more, the most telling first. */
void advice_on_runs(struct strings *paragraphs, const struct standings *standings, size_t most);

#endif
